import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";
import { figures } from "./figures";
import { text } from "./text";
import { useFreshRead } from "./useFreshRead";

export function CapForm({ slug, onSaved }: { slug: string; onSaved?(): void }) {
  const t = useText(text);
  const f = useText(figures);
  const { data, error, refetch } = useFreshRead("spendCap", { slug });
  const unpriced = useRead("unpricedModels", { slug }).data?.models ?? [];
  const saving = useWrite("spendCapSet");
  const sharing = useWrite("spendCapShare");
  const hasSharedCap = !!useRead("defaultSpendCap", {}).data?.dollars;
  const [typed, setTyped] = useState<string>();
  if (!data) return <Loading error={error} retry={refetch} />;
  const { cap } = data;
  const spent = f.dollars(cap?.spentToday ?? 0);
  const standing = cap?.isDefault ? t.shares(f.dollars(cap.dollars), spent) : t.spentToday(spent);
  const onSuccess = () =>
    refetch()
      .then(() => setTyped(undefined))
      .then(onSaved);
  const save = (dollars: number | null) => saving.mutate({ slug, dollars }, { onSuccess });
  return (
    <form
      className="form usage-cap"
      onSubmit={(event) => {
        event.preventDefault();
        save(Number(typed));
      }}
    >
      <Field label={t.cap} hint={cap ? `${standing} ${t.capHint}` : t.capHint}>
        {(control) => (
          <div className="inline">
            <input
              {...control}
              className="input"
              type="number"
              required
              min={0.01}
              max={1_000_000}
              step={0.01}
              placeholder={cap?.isDefault ? t.sharedCap : t.noCap}
              value={typed ?? (cap && !cap.isDefault ? cap.dollars : "")}
              onChange={({ target }) => setTyped(target.value)}
            />
            <Button type="submit" variant="primary" disabled={typed === undefined} busy={saving.isPending}>
              {t.setCap}
            </Button>
            {cap && <Button onClick={() => save(null)}>{cap.isDefault ? t.noCap : t.removeCap}</Button>}
            {hasSharedCap && !cap?.isDefault && (
              <Button onClick={() => sharing.mutate({ slug }, { onSuccess })}>{t.useShared}</Button>
            )}
          </div>
        )}
      </Field>
      {unpriced.length > 0 && (
        <Notice tone="warning" icon={TriangleAlert}>
          {t.cannotCap(unpriced.join(", "))}
        </Notice>
      )}
      <Problem error={saving.error ?? sharing.error} />
    </form>
  );
}
