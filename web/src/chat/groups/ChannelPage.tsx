import "./groups.css";
import { Eye } from "lucide-react";
import { type ComponentProps, type ReactNode, useMemo } from "react";
import { ChannelBar } from "../../app/layout/ChannelBar";
import { groupSidebarEntries } from "../../app/layout/features";
import { route } from "../../app/layout/route";
import { useDetails } from "../../app/layout/useDetails";
import { useRead } from "../../core/api/queries";
import type { Channel } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Notice } from "../../core/ui/Feedback";
import { useStore } from "../../core/ui/store";
import { GroupWorking } from "../../views/activity/GroupWorking";
import { Beginning, Conversation } from "../messaging/Conversation";
import { Composer } from "../messaging/composer/Composer";
import { GroupAvatar } from "./GroupAvatar";
import { text } from "./text";

/** A Group, or a Channel that the Human can only read: a DM between Bots, an outside chat, a disbanded Group. */
export default function ChannelPage({ channel, menu }: { channel: Channel; menu: ReactNode }) {
  const t = useText(text);
  const { id, name, type, members, readOnly } = channel;
  const { target } = useStore(route);
  const entries = useMemo(
    () =>
      channel.readOnly
        ? []
        : groupSidebarEntries().map(({ Entry, ...entry }) => ({ ...entry, content: <Entry channel={channel} /> })),
    [channel],
  );
  const { toggle, details } = useDetails(entries);
  const kind = type === "bot-dm" || type === "outside" ? type : "group";
  return (
    <>
      <main className="column-main">
        <ChannelBar
          channelId={id}
          name={name}
          detail={readOnly ? t.readOnlyKinds[kind] : t.memberCount(members.length)}
          toggle={toggle}
        >
          {menu}
          <GroupAvatar channel={channel} size={32} />
        </ChannelBar>
        <Conversation
          channelId={id}
          target={target}
          readOnly={readOnly}
          beginning={
            <Beginning avatar={<GroupAvatar channel={channel} size={56} />} name={name}>
              {readOnly ? t.beginningOfRecord : t.beginning}
            </Beginning>
          }
          end={readOnly ? <div className="group-end" /> : <GroupWorking slugs={members} />}
          foot={(composing) =>
            readOnly ? (
              <Notice tone="info" icon={Eye}>
                {t.readOnly[kind]}
              </Notice>
            ) : (
              <GroupComposer {...composing} channel={channel} />
            )
          }
        />
      </main>
      {details}
    </>
  );
}

function GroupComposer({
  channel,
  ...composing
}: { channel: Channel } & Omit<ComponentProps<typeof Composer>, "name">) {
  const active = useRead("channelGroup", { channelId: channel.id }).data?.activeMembers.length ?? 0;
  return <Composer {...composing} name={channel.name} group={{ members: channel.members, active }} />;
}
