import { Bell, Check, Ellipsis, Pencil, Plus, UserMinus, UserRound, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { attempt, showDialog, showMenu } from "../../app/layout/popups";
import { dmAddress } from "../../app/layout/route";
import { LiveAvatar } from "../../bots/identity/Avatar";
import { useBot } from "../../bots/identity/useBot";
import { call } from "../../core/api/client";
import { useRead } from "../../core/api/queries";
import type { Channel } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Confirm } from "../../core/ui/Confirm";
import { Problem } from "../../core/ui/Feedback";
import { Section } from "../../core/ui/Section";
import { StatusLine } from "../../views/activity/StatusLine";
import { useBotName, useHumanName } from "../messaging/authors";
import { GroupPolicyDialog } from "./attention/PolicyDialog";
import { type Policy, useSummary } from "./attention/policy";
import { InviteDialog } from "./InviteDialog";
import NicknameDialog from "./NicknameDialog";
import { text } from "./text";

export default function MembersEntry({ channel }: { channel: Channel }) {
  const t = useText(text);
  const channelId = channel.id;
  const [inviting, setInviting] = useState(false);
  const group = useRead("channelGroup", { channelId });
  const policies = useRead("channelGroupWake", { channelId }).data?.members;
  const yourName = useHumanName(channelId);
  const { invites = [], joinRequests = [] } = group.data ?? {};
  const decide = (requestId: string, accept: boolean) =>
    attempt(() => call("channelGroupJoinDecide", { channelId, requestId, accept }));
  return (
    <Section
      title={t.members}
      action={<IconButton icon={Plus} label={t.inviteBots} onClick={() => setInviting(true)} />}
    >
      <Problem error={group.error} retry={group.refetch} />
      <ul className="list members">
        {joinRequests.map(({ id, botSlug }) => (
          <BotItem key={id} slug={botSlug} detail={t.asksToJoin} tone="warning">
            {(name) => (
              <>
                <IconButton icon={Check} label={t.letIn(name)} onClick={() => decide(id, true)} />
                <IconButton icon={X} label={t.decline(name)} onClick={() => decide(id, false)} />
              </>
            )}
          </BotItem>
        ))}
        <li className="item">
          <span className="icon-avatar">
            <UserRound />
          </span>
          <div className="grow">
            <p className="truncate">{yourName ?? t.you}</p>
            <p className="hint">{yourName ? t.you : t.human}</p>
          </div>
          <IconButton
            icon={Pencil}
            label={t.nickname}
            onClick={() => showDialog((close) => <NicknameDialog channel={channel} onClose={close} />)}
          />
        </li>
        {channel.members.map((slug) => (
          <Member
            key={slug}
            slug={slug}
            channel={channel}
            policy={policies?.find(({ botSlug }) => botSlug === slug)?.policy}
          />
        ))}
        {invites.map(({ id, botSlug }) => (
          <BotItem key={id} slug={botSlug} detail={t.invited}>
            {(name) => (
              <IconButton
                icon={X}
                label={t.cancelInvite(name)}
                onClick={() => attempt(() => call("channelGroupInviteCancel", { channelId, inviteId: id }))}
              />
            )}
          </BotItem>
        ))}
      </ul>
      {inviting && (
        <InviteDialog
          channel={channel}
          invited={invites.map(({ botSlug }) => botSlug)}
          onClose={() => setInviting(false)}
        />
      )}
    </Section>
  );
}

function Member({ slug, channel, policy }: { slug: string; channel: Channel; policy?: Policy }) {
  const t = useText(text);
  const name = useBotName(slug);
  const summary = useSummary();
  const editAttention = () =>
    showDialog(
      (close) => policy && <GroupPolicyDialog slug={slug} channel={channel} policy={policy} onClose={close} />,
    );
  const remove = () =>
    showDialog((close) => (
      <Confirm
        title={t.removeTitle(name, channel.name)}
        detail={t.removeDetail}
        action={t.remove}
        run={() => call("channelGroupMemberRemove", { channelId: channel.id, slug })}
        onClose={close}
      />
    ));
  const menu = [
    [{ icon: Bell, label: t.attentionHere, run: editAttention }],
    [{ icon: UserMinus, label: t.removeMember, danger: true, run: remove }],
  ];
  return (
    <BotItem slug={slug} detail={policy && summary(policy)}>
      {() => (
        <IconButton
          icon={Ellipsis}
          label={t.actionsFor(name)}
          aria-haspopup="menu"
          onClick={(event) => showMenu(event, name, menu)}
        />
      )}
    </BotItem>
  );
}

interface BotItemProps {
  slug: string;
  detail?: string;
  tone?: "warning";
  /** Its buttons. */
  children(name: string): ReactNode;
}

function BotItem({ slug, detail, tone, children }: BotItemProps) {
  const bot = useBot(slug);
  if (!bot) return null;
  const status = <StatusLine bot={bot} />;
  // No policy wakes a Bot that is paused or archived, so its standing is shown in the policy's place.
  const isAway = bot.standing !== "active" && !tone;
  return (
    <li className="item" data-tone={tone}>
      <LiveAvatar bot={bot} size={30} />
      <div className="grow">
        <p className="truncate">
          <a href={dmAddress(slug)}>{bot.displayName}</a>
          {!isAway && <span className="visually-hidden">{status}</span>}
        </p>
        <p className="hint">
          <span className="item-state">{isAway ? status : detail}</span>
        </p>
      </div>
      {children(bot.displayName)}
    </li>
  );
}
