import { BotIcon, UserRound } from "lucide-react";
import { usePages } from "../../../core/api/pages";
import { useRead } from "../../../core/api/queries";
import type { Bot, Value } from "../../../core/api/types";
import { formats } from "../../../core/i18n/formats";
import { useText } from "../../../core/i18n/language";
import { Dialog } from "../../../core/ui/Dialog";
import { ShowMore } from "../../../core/ui/ShowMore";
import { useChannel } from "../../messaging/useChannel";
import { useSummary } from "./policy";
import { text } from "./text";

const PAGE = 50;

/** Who changed a Bot's attention, to what, and when. */
export function HistoryDialog({ bot, onClose }: { bot: Bot; onClose(): void }) {
  const t = useText(text);
  const pages = usePages("botAttentionHistory", { slug: bot.slug, limit: PAGE }, ({ changes }) =>
    changes.length < PAGE ? undefined : { before: changes.at(-1)?.revision },
  );
  const changes = pages.data?.pages.flatMap((page) => page.changes);
  return (
    <Dialog title={t.historyOf(bot.displayName)} onClose={onClose}>
      {changes?.length === 0 && <p className="hint">{t.noChanges}</p>}
      <ul className="list">
        {changes?.map((change) => (
          <Change key={change.revision} bot={bot} change={change} />
        ))}
      </ul>
      <ShowMore pages={pages} />
    </Dialog>
  );
}

function Change({ bot, change }: { bot: Bot; change: Value<"botAttentionHistory">["changes"][number] }) {
  const { sourceClass, channelId, wake, changedBy, changedAt } = change;
  const t = useText(text);
  const format = useText(formats);
  const summary = useSummary();
  const { channel } = useChannel(channelId);
  const source = useRead("botSourcePolicies", { slug: bot.slug }).data?.sources.find(
    (it) => it.sourceClass === sourceClass,
  );
  return (
    <li className="item">
      {changedBy === "bot" ? <BotIcon /> : <UserRound />}
      <div className="grow">
        <p>
          <strong>{channel?.name ?? (source && t.sources[source.sourceClass])}</strong> →{" "}
          {wake ? summary(wake, source?.hasDelivery) : t.reset}
        </p>
        <p className="hint">
          {t.setBy(changedBy === "bot" ? bot.displayName : t.byYou)} ·{" "}
          <time dateTime={changedAt}>{format.full(changedAt)}</time>
        </p>
      </div>
    </li>
  );
}
