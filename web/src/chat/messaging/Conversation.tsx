import { type ReactNode, useEffect, useState } from "react";
import type { Target } from "../../app/layout/route";
import { Loading } from "../../core/ui/Feedback";
import { useStore } from "../../core/ui/store";
import { type Sender, senderFor } from "./composer/sender";
import { Feed } from "./timeline/feed";
import { Timeline } from "./timeline/Timeline";

interface ConversationProps {
  channelId: string;
  /** Each new object jumps to that message once. */
  target?: Target;
  /** The Human can neither write here, nor has a read position. */
  readOnly?: boolean;
  /** Drawn above the Channel's first message. */
  beginning: ReactNode;
  /** Drawn below its last. */
  end: ReactNode;
  /** Draws the composer, or what stands in its place. */
  foot(composing: { sender: Sender; onSend(): void }): ReactNode;
}

/** The timeline and composer of a Channel. It stays with the Channel that it was first given. */
export function Conversation({ channelId, target, readOnly = false, beginning, end, foot }: ConversationProps) {
  const [feed] = useState(() => new Feed(channelId));
  const { window, failure } = useStore(feed.state);
  const sender = senderFor(channelId);
  useEffect(() => feed.start(), [feed]);
  useEffect(() => sender.confirm(window?.entries ?? []), [sender, window]);
  const loaded = window !== undefined;
  useEffect(() => {
    if (loaded && target) feed.jump(target.messageId, target.words);
  }, [feed, loaded, target]);
  return (
    <>
      {window ? (
        <Timeline feed={feed} sender={sender} window={window} readOnly={readOnly} beginning={beginning} end={end} />
      ) : (
        <Loading {...failure} />
      )}
      <div className="conversation-foot">{foot({ sender, onSend: () => feed.jump() })}</div>
    </>
  );
}

export function Beginning({ avatar, name, children }: { avatar: ReactNode; name: string; children: ReactNode }) {
  return (
    <div className="beginning">
      {avatar}
      <h2>{name}</h2>
      <p>{children}</p>
    </div>
  );
}
