import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { useChannel } from "../../chat/messaging/useChannel";
import { featureActions } from "../../chat/roster/menus";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { showMenu } from "./popups";
import { text } from "./text";

interface ChannelBarProps {
  bot?: Bot;
  channelId?: string;
  name: string;
  detail: ReactNode;
  toggle: ReactNode;
  /** Drawn ahead of the name. */
  children: ReactNode;
}

/** The header of a conversation. Its menu has what features offer for the Channel's roster row. */
export function ChannelBar({ bot, channelId, name, detail, toggle, children }: ChannelBarProps) {
  const t = useText(text);
  const actions = featureActions({ bot, channel: useChannel(channelId).channel });
  return (
    <header className="bar">
      {children}
      <div className="grow">
        <h1 className="truncate">{name}</h1>
        <p className="truncate hint">{detail}</p>
      </div>
      {actions.flat().length > 0 && (
        <IconButton
          icon={Ellipsis}
          label={t.more}
          aria-haspopup="menu"
          onClick={(event) => showMenu(event, t.more, actions)}
        />
      )}
      {toggle}
    </header>
  );
}
