import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { text } from "./text";

export default function WebEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("webAccess", { slug });
  const set = useWrite("webAccessSet");
  return (
    <>
      {data ? (
        <Switch
          label={t.free}
          hint={data.free ? t.risk : t.asks}
          checked={data.free}
          onChange={(free) => set.mutate({ slug, free })}
        />
      ) : (
        <Loading error={error} retry={refetch} />
      )}
      <Problem error={set.error} />
    </>
  );
}
