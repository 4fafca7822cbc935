import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import { defineText, useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";

const text = defineText(
  {
    label: "Daily spending limit for all Bots together, in US dollars",
    hint: "At the limit, Bots pause until midnight and keep their messages. A Bot with its own cap is counted apart. Leave it empty for no limit.",
    change: "Change",
  },
  {
    label: "所有 Bot 合计的每日花费上限（美元）",
    hint: "达到上限后，Bot 会暂停到午夜，消息会保留。有单独上限的 Bot 另行计算。留空表示不设上限。",
    change: "更改",
  },
);

/** The cap that is shared by the Bots that have none of their own. */
export default function DefaultCap({ onSaved }: { onSaved?(): void }) {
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
        const onSuccess = () =>
          refetch()
            .then(() => setTyped(undefined))
            .then(onSaved);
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
