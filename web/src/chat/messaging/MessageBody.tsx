import "./timeline/message.css";
import { Info, MessageCircle, UserRound } from "lucide-react";
import type { MessageProps } from "../../app/layout/features";
import { Avatar } from "../../bots/identity/Avatar";
import type { Author } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { MessageFiles } from "../attachments/MessageFiles";
import { CardView } from "./cards/CardView";
import { writesMarkdown } from "./excerpt";
import { RichText } from "./markdown/RichText";
import { MentionChip, MentionedText } from "./mentions/MentionChip";

interface MessageBodyProps extends MessageProps {
  committed?: boolean;
}

/** What a message says: its card or its text, and its files. It needs no timeline around it. */
export function MessageBody({ message, channelId, committed = true }: MessageBodyProps) {
  const { author, body, card, mentions, attachments = [] } = message;
  const insets = mentions?.map((mention) => ({
    start: mention.start,
    end: mention.end,
    text: `${mention.channelId ? "#" : "@"}${mention.label}`,
    node: <MentionChip mention={mention} channelId={channelId} />,
  }));
  return (
    <div className="message-body">
      {card ? (
        <CardView card={card} message={message} channelId={channelId} />
      ) : writesMarkdown(author) ? (
        <RichText source={body} insets={insets} />
      ) : author.kind === "system" ? (
        <p className="plain-text">
          <HostWords>{body}</HostWords>
        </p>
      ) : (
        <p className="plain-text" dir="auto">
          <MentionedText body={body} mentions={mentions} channelId={channelId} />
        </p>
      )}
      {attachments.length > 0 && (
        <MessageFiles attachments={attachments} channelId={channelId} messageId={message.id} committed={committed} />
      )}
    </div>
  );
}

export function AuthorAvatar({ author }: { author: Author }) {
  if (author.kind === "bot") return <Avatar slug={author.slug} />;
  return (
    <span className="icon-avatar">
      {author.kind === "system" ? <Info /> : author.kind === "human" ? <UserRound /> : <MessageCircle />}
    </span>
  );
}
