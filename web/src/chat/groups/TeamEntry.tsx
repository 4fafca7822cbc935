import "./groups.css";
import { channelAddress } from "../../app/layout/route";
import { useRead } from "../../core/api/queries";
import type { Bot, Channel } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { GroupAvatar } from "./GroupAvatar";
import { text } from "./text";

/** Where else a Bot talks: its Groups, and its DMs with other Bots, which the roster does not list. */
export default function TeamEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const listed = useRead("channels", {}).data?.channels ?? [];
  const { data, error, refetch } = useRead("channels", { botDmsOf: slug });
  if (!data) return <Loading error={error} retry={refetch} />;
  const channels = [
    ...listed.filter(({ type, members }) => type === "group" && members.includes(slug)),
    ...data.channels,
  ];
  if (channels.length === 0) return <p className="hint">{t.noConversations}</p>;
  return (
    <ul className="list members">
      {channels.map((channel) => (
        <ChannelItem key={channel.id} channel={channel} />
      ))}
    </ul>
  );
}

function ChannelItem({ channel }: { channel: Channel }) {
  const t = useText(text);
  return (
    <li className="item">
      <GroupAvatar channel={channel} size={30} />
      <div className="grow">
        <p className="truncate">
          <a href={channelAddress(channel.id)}>{channel.name}</a>
        </p>
        <p className="truncate hint">
          {channel.type === "group" ? t.memberCount(channel.members.length) : t.readOnlyKinds["bot-dm"]}
        </p>
      </div>
    </li>
  );
}
