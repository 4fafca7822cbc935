import { Hand } from "lucide-react";
import { channelAddress } from "../../app/layout/route";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useHostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Revealed } from "../../core/ui/Exact";
import { Section } from "../../core/ui/Section";
import { text } from "./text";

/** The cards that still need an answer, however far up the conversation they are. */
export function WaitingEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const host = useHostWords();
  const decisions = useRead("decisionsPending", { slug: bot.slug }).data?.decisions;
  if (!decisions?.length) return null;
  return (
    <Section title={t.status.pending}>
      <ul className="list">
        {decisions.map(({ channelId, messageId, summary }) => (
          <li key={messageId} className="item" data-tone="warning">
            <Hand />
            <a className="grow clamp" href={channelAddress(channelId, messageId)}>
              <Revealed value={host(summary)} />
            </a>
          </li>
        ))}
      </ul>
    </Section>
  );
}
