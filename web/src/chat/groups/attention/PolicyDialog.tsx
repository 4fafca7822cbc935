import "../groups.css";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { call } from "../../../core/api/client";
import type { Channel } from "../../../core/api/types";
import { formats } from "../../../core/i18n/formats";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { Choice } from "../../../core/ui/Choice";
import { Dialog, DialogActions } from "../../../core/ui/Dialog";
import { Problem } from "../../../core/ui/Feedback";
import { TextField } from "../../../core/ui/Field";
import { useBotName } from "../../messaging/authors";
import type { Policy, Rule, Source } from "./policy";
import { text } from "./text";

const GROUP_WAKES: Source["wakes"] = ["immediate", "digest", "mentions", "silent"];

export function SourcePolicyDialog({ slug, source, onClose }: { slug: string; source: Source; onClose(): void }) {
  const t = useText(text);
  const { sourceClass } = source;
  const save = (rule?: Rule) =>
    rule
      ? call("botSourcePolicySet", { slug, sourceClass, ...rule })
      : call("botSourcePolicyReset", { slug, sourceClass });
  return (
    <PolicyDialog
      {...source}
      slug={slug}
      title={t.sources[sourceClass]}
      resetLabel={t.useBuiltIn}
      save={save}
      onClose={onClose}
    />
  );
}

export function GroupPolicyDialog(props: { slug: string; channel: Channel; policy: Policy; onClose(): void }) {
  const { slug, channel } = props;
  const t = useText(text);
  function save(rule?: Rule) {
    const { wake, count, intervalSeconds } = rule ?? {};
    const mode = wake === "immediate" || wake === "conditional" ? "all" : (wake ?? null);
    return call("channelGroupWakeSet", { channelId: channel.id, slug, mode, count, intervalSeconds });
  }
  const title = t.inGroup(useBotName(slug), channel.name);
  return (
    <PolicyDialog
      {...props}
      title={title}
      wakes={GROUP_WAKES}
      hasDelivery={false}
      resetLabel={t.useUsual}
      save={save}
    />
  );
}

interface PolicyDialogProps extends Pick<Source, "policy" | "wakes" | "hasDelivery"> {
  slug: string;
  title: string;
  resetLabel: string;
  /** With no rule, resets. */
  save(rule?: Rule): Promise<unknown>;
  onClose(): void;
}

function PolicyDialog({ slug, title, policy, wakes, hasDelivery, resetLabel, save, onClose }: PolicyDialogProps) {
  const t = useText(text);
  const format = useText(formats);
  const name = useBotName(slug);
  const [wake, setWake] = useState(policy.wake);
  const [delivery, setDelivery] = useState(policy.delivery);
  const [count, setCount] = useState(String(policy.count));
  const [seconds, setSeconds] = useState(String(policy.intervalSeconds));
  const saving = useMutation({ mutationFn: save, onSuccess: onClose });

  function submit(event: FormEvent) {
    event.preventDefault();
    const digest = wake === "digest" && { count: Number(count), intervalSeconds: Number(seconds) };
    saving.mutate({ wake, ...digest, ...(hasDelivery && { delivery }) });
  }

  const number = (label: string, max: number, value: string, set: (typed: string) => void) => (
    <TextField label={label} type="number" required min={1} max={max} value={value} onChange={set} />
  );
  return (
    <Dialog title={title} onClose={onClose}>
      <form className="form policy-form" onSubmit={submit}>
        {hasDelivery ? (
          <Choice
            label={t.whenBusy}
            value={delivery}
            options={(["steer", "turn"] as const).map((value) => ({
              value,
              label: t.deliveries[value],
              detail: t.deliveryDetails[value],
            }))}
            onChange={(value) => setDelivery(value)}
          />
        ) : (
          <Choice
            label={t.whenToWake}
            value={wake}
            options={wakes.map((value) => ({ value, label: t.wakes[value], detail: t.wakeDetails[value] }))}
            onChange={(value) => setWake(value)}
          />
        )}
        {wake === "digest" && (
          <div className="inline">
            {number(t.afterMessages, 100, count, setCount)}
            {number(t.afterSeconds, 3600, seconds, setSeconds)}
          </div>
        )}
        <p className="hint">
          {t.fromNowOn}{" "}
          {policy.changedAt &&
            t.lastChanged(policy.changedBy === "bot" ? name : t.byYou, format.full(policy.changedAt))}
        </p>
        <Problem error={saving.error} />
        <DialogActions>
          {!policy.inherited && <Button onClick={() => saving.mutate(undefined)}>{resetLabel}</Button>}
          <Button type="submit" variant="primary" busy={saving.isPending}>
            {t.save}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
