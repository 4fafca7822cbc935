import { useQuery } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { queryClient, queryFor, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";
import { text } from "./text";

export default function LimitSection() {
  const t = useText(text);
  const query = queryFor("assignmentLimit", {});
  // Another window may have changed it since Settings was last open.
  const { data, error, refetch } = useQuery({ ...query, gcTime: 0 });
  const save = useWrite("assignmentLimitSet");
  const [typed, setTyped] = useState<string>();
  if (!data) return <Loading error={error} retry={refetch} />;

  function submit(event: FormEvent) {
    event.preventDefault();
    if (typed === undefined) return;
    save.mutate(
      { limit: Number(typed) },
      {
        onSuccess(saved) {
          queryClient.setQueryData(query.queryKey, saved);
          setTyped(undefined);
        },
      },
    );
  }

  return (
    <form className="form" onSubmit={submit}>
      <Field label={t.limit} hint={t.limitHint}>
        {(control) => (
          <div className="inline">
            <input
              {...control}
              className="input"
              style={{ width: 96 }}
              type="number"
              required
              min={1}
              max={32}
              value={typed ?? data.limit}
              onChange={(event) => setTyped(event.target.value)}
            />
            <Button type="submit" variant="primary" disabled={typed === undefined} busy={save.isPending}>
              {t.save}
            </Button>
          </div>
        )}
      </Field>
      <p role="status">{t.inUse(data.inUse, data.limit)}</p>
      <Problem error={save.error} />
    </form>
  );
}
