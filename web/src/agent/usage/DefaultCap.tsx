import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import { defineText, useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";

const text = defineText(
  {
    label: "Daily spending limit for each Bot, in US dollars",
    hint: "A Bot that reaches it pauses until midnight, and keeps its messages. Leave it empty for no limit.",
    change: "Change",
  },
  {
    label: "每个 Bot 的每日花费上限（美元）",
    hint: "达到上限的 Bot 会暂停到午夜，消息会保留。留空表示不设上限。",
    change: "更改",
  },
);

/** The cap of every Bot that has none of its own. */
export default function DefaultCap() {
  const t = useText(text);
  const { data, error, refetch } = useRead("defaultSpendCap", {});
  const saving = useWrite("defaultSpendCapSet");
  const [typed, setTyped] = useState<string>();
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        const onSuccess = () => refetch().then(() => setTyped(undefined));
        saving.mutate({ dollars: typed ? Number(typed) : null }, { onSuccess });
      }}
    >
      <Field label={t.label} hint={t.hint}>
        {(control) => (
          <div className="inline">
            <input
              {...control}
              className="input"
              type="number"
              min={0.01}
              max={1_000_000}
              step={0.01}
              value={typed ?? data.dollars ?? ""}
              onChange={({ target }) => setTyped(target.value)}
            />
            <Button type="submit" disabled={typed === undefined} busy={saving.isPending}>
              {t.change}
            </Button>
          </div>
        )}
      </Field>
      <Problem error={saving.error} />
    </form>
  );
}
