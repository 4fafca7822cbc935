import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useDeferredValue, useEffect, useMemo, useRef } from "react";
import { Avatar, LiveAvatar } from "../../bots/identity/Avatar";
import { Beginning, Conversation } from "../../chat/messaging/Conversation";
import { Composer, type ComposerHandle } from "../../chat/messaging/composer/Composer";
import { useChannel } from "../../chat/messaging/useChannel";
import { dmId } from "../../chat/roster/entries";
import { queryFor, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading, Spinner } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { useStore } from "../../core/ui/store";
import { Obstacles } from "../../views/activity/Obstacles";
import { StatusLine } from "../../views/activity/StatusLine";
import { WorkingRow } from "../../views/activity/WorkingRow";
import { ChannelBar } from "./ChannelBar";
import { closedBotView, sidebarEntries } from "./features";
import { route, type Target } from "./route";
import { text } from "./text";
import { useDetails } from "./useDetails";

const SessionPage = lazy(() => import("../../engine/sessions/trajectory/SessionPage"), Spinner);
const BotSettingsPage = lazy(() => import("../settings/BotSettingsPage"), Spinner);
const Starters = lazy(() => import("./Starters"));

export function DmPage({ bot, menu }: { bot: Bot; menu: ReactNode }) {
  const { slug } = bot;
  const entries = useMemo(
    () => sidebarEntries().map(({ Entry, ...entry }) => ({ ...entry, content: <Entry bot={bot} /> })),
    [bot],
  );
  const { toggle, details } = useDetails(entries);

  const listed = useQuery({
    ...queryFor("channels", {}),
    select: ({ channels }) => channels.some(({ id }) => id === dmId(slug)),
  });
  const { mutate: createDm, data: created, error } = useWrite("channelDm");
  const channelId = listed.data || created ? dmId(slug) : undefined;
  useEffect(() => {
    if (!channelId) createDm({ slug });
  }, [channelId, createDm, slug]);

  // Deferred, so that the conversation stays until the next page's code is here, with no spinner in between.
  const { sessionId, settings, target } = useDeferredValue(useStore(route));
  return (
    <>
      <main className="column-main">
        {sessionId ? (
          <SessionPage key={sessionId} bot={bot} sessionId={sessionId} channelId={channelId} toggle={toggle} />
        ) : settings ? (
          <BotSettingsPage bot={bot} tab={settings} toggle={toggle} />
        ) : (
          <>
            <ChannelBar
              bot={bot}
              channelId={channelId}
              name={bot.displayName}
              detail={<StatusLine bot={bot} />}
              toggle={toggle}
            >
              {menu}
              <LiveAvatar bot={bot} size={32} />
            </ChannelBar>
            {channelId ? (
              <Dm bot={bot} channelId={channelId} target={target} />
            ) : (
              <Loading error={error} retry={() => createDm({ slug })} />
            )}
          </>
        )}
      </main>
      {details}
    </>
  );
}

function Dm({ bot, channelId, target }: { bot: Bot; channelId: string; target?: Target }) {
  const t = useText(text);
  const Closed = (bot.standing === "archived" || bot.standing === "cold") && closedBotView();
  const isEmpty = !useChannel(channelId).channel?.revision;
  const composer = useRef<ComposerHandle>(null);
  return (
    <Conversation
      channelId={channelId}
      target={target}
      beginning={
        <>
          <Beginning avatar={<Avatar slug={bot.slug} size={56} />} name={bot.displayName}>
            {t.beginning(bot.displayName)}
          </Beginning>
          {isEmpty && !Closed && <Starters bot={bot} onPick={(words) => composer.current?.add(words)} />}
        </>
      }
      end={<WorkingRow bot={bot} />}
      foot={(composing) =>
        Closed ? (
          <Closed key={bot.slug} bot={bot} />
        ) : (
          <>
            <Obstacles bot={bot} />
            <Composer {...composing} ref={composer} name={bot.displayName} slug={bot.slug} />
          </>
        )
      }
    />
  );
}
