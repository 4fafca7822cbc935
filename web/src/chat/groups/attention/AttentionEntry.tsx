import { History, Pencil } from "lucide-react";
import { showDialog } from "../../../app/layout/popups";
import { useRead } from "../../../core/api/queries";
import type { Bot } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { IconButton } from "../../../core/ui/Button";
import { Loading } from "../../../core/ui/Feedback";
import { SectionAction } from "../../../core/ui/Section";
import { HistoryDialog } from "./HistoryDialog";
import { SourcePolicyDialog } from "./PolicyDialog";
import { useSummary } from "./policy";
import { text } from "./text";

/** When each kind of message wakes a Bot. */
export default function AttentionEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const history = (
    <IconButton
      icon={History}
      label={t.history}
      onClick={() => showDialog((close) => <HistoryDialog bot={bot} onClose={close} />)}
    />
  );
  return (
    <>
      <SectionAction>{history}</SectionAction>
      <Sources bot={bot} />
    </>
  );
}

function Sources({ bot: { slug, displayName } }: { bot: Bot }) {
  const t = useText(text);
  const summary = useSummary();
  const { data, error, refetch } = useRead("botSourcePolicies", { slug });
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <ul className="list">
      {data.sources.map((source) => {
        const { sourceClass, policy, hasDelivery, recentWakes } = source;
        const details = [
          summary(policy, hasDelivery),
          !policy.inherited && t.setBy(policy.changedBy === "bot" ? displayName : t.byYou),
          recentWakes > 0 && t.recentWakes(recentWakes),
        ];
        return (
          <li key={sourceClass} className="item">
            <div className="grow">
              <p>{t.sources[sourceClass]}</p>
              <p className="hint">{details.filter(Boolean).join(" · ")}</p>
            </div>
            <IconButton
              icon={Pencil}
              label={t.change(t.sources[sourceClass])}
              onClick={() => showDialog((close) => <SourcePolicyDialog slug={slug} source={source} onClose={close} />)}
            />
          </li>
        );
      })}
    </ul>
  );
}
