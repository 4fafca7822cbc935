import "./im.css";
import { useMoment } from "../agent/schedules/moments";
import { useRead } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Dialog } from "../core/ui/Dialog";
import { Loading } from "../core/ui/Feedback";
import { usePlatformName } from "./model";
import { text } from "./text";

export default function SourceDialog(props: { title: string; messageId: string; onClose(): void }) {
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <Source messageId={props.messageId} />
    </Dialog>
  );
}

function Source({ messageId }: { messageId: string }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const moment = useMoment();
  const { data, error, refetch } = useRead("imMessage", { messageId });
  if (!data) return <Loading error={error} retry={refetch} />;
  const { source } = data;
  if (!source) return <p>{t.sourceGone}</p>;
  const facts = [
    [t.source.chat, `${source.chat} (${source.chatId})`],
    [t.source.sender, `${source.sender} (${source.senderId})${source.fromGuest ? ` · ${t.person.guests}` : ""}`],
    [t.source.account, `${source.account} · ${platformName(source.platform)}`],
    [t.source.at, moment(source.sentAt)],
    [t.source.repliesTo, source.repliesTo],
    [t.source.message, source.platformMessageId],
    [t.source.thread, source.threadId],
    [t.source.files, source.files.join(", ")],
    [t.source.revision, source.supersededBy && t.superseded],
  ];
  return (
    <dl className="im-facts">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt className="hint">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
