import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { showDialog } from "../../app/layout/popups";
import { useRead, useWrite } from "../../core/api/queries";
import type { Args, Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { SectionAction } from "../../core/ui/Section";
import { Switch } from "../../core/ui/Switch";
import { text } from "./text";

const AuditDialog = lazy(() => import("./AuditDialog"));

/** One Bot's Browser or Computer. */
export type Whose = Args<"handStatus">;

interface DeviceEntryProps {
  bot: Bot;
  hand: Whose["hand"];
  title: string;
  /** What Access allows. Shown while it is off. */
  hint: string;
  /** Mounted only with Access. */
  children?: ReactNode;
}

export function DeviceEntry({ bot: { slug }, hand, title, hint, children }: DeviceEntryProps) {
  const t = useText(text);
  const showAudit = () =>
    showDialog((close) => <AuditDialog slug={slug} hand={hand} title={t.audit(title)} onClose={close} />);
  return (
    <>
      <SectionAction>
        <IconButton icon={ScrollText} label={t.audit(title)} onClick={showAudit} />
      </SectionAction>
      <Access slug={slug} hand={hand} label={t.access(title)} hint={hint}>
        {children}
      </Access>
    </>
  );
}

function Access({ slug, hand, label, hint, children }: Whose & { label: string; hint: string; children: ReactNode }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("handStatus", { slug, hand });
  const set = useWrite("handAccessSet");
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <>
      <Switch
        label={label}
        hint={data.access ? t.inDetails : hint}
        checked={data.access}
        onChange={(access) => set.mutate({ slug, hand, access })}
      />
      <Problem error={set.error} />
      {data.access && children}
    </>
  );
}
