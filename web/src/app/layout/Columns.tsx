import { useQuery } from "@tanstack/react-query";
import { Menu, SearchX } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useBot } from "../../bots/identity/useBot";
import { useChannel } from "../../chat/messaging/useChannel";
import { byRecency, unreadIn } from "../../chat/roster/arrange";
import { addressOf, dmId, useRoster } from "../../chat/roster/entries";
import { Roster } from "../../chat/roster/Roster";
import { Refused } from "../../core/api/client";
import { queryFor, refreshAll, useWrite } from "../../core/api/queries";
import { language, useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { watchMedia } from "../../core/ui/browser";
import { Dialog } from "../../core/ui/Dialog";
import { Loading, Placeholder, Spinner } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { useStore } from "../../core/ui/store";
import { openSettings } from "../settings/preferences";
import { DmPage } from "./DmPage";
import { overlays, pageNamed } from "./features";
import { Popups } from "./popups";
import { route } from "./route";
import { text } from "./text";

const SettingsDialog = lazy(() => import("../settings/SettingsDialog"));
const ChannelPage = lazy(() => import("../../chat/groups/ChannelPage"), Spinner);

const rosterFits = watchMedia("(width >= 720px)");

/** Only whether it has been read: a message must not redraw the whole app. */
const useLoaded = (method: "list" | "channels" | "rosterGet") =>
  useQuery({ ...queryFor(method, {}), select: () => true });

/** The roster, and beside it the page that the address names. */
export function Columns() {
  const t = useText(text);
  const reads = [useLoaded("list"), useLoaded("channels"), useLoaded("rosterGet")];
  const { slug, channelId } = useStore(route);
  const openId = slug ? dmId(slug) : channelId;
  const docked = useStore(rosterFits);
  const [drawerOpen, setDrawerOpen] = useState(false);
  useEffect(() => route.subscribe(() => setDrawerOpen(false)), []);

  if (!reads.every(({ data }) => data))
    return <Loading error={reads.find(({ error }) => error)?.error} retry={refreshAll} />;
  const roster = <Roster openId={openId} docked={docked} />;
  return (
    <div className="columns">
      {docked && <div className="column-left">{roster}</div>}
      {!docked && drawerOpen && (
        <Dialog title={t.roster} shape="left" onClose={() => setDrawerOpen(false)}>
          {roster}
        </Dialog>
      )}
      <OpenPage menu={!docked && <DrawerButton openId={openId} onClick={() => setDrawerOpen(true)} />} />
      <Title openId={openId} />
      <Settings />
      <Popups />
      {overlays().map((Overlay, index) => (
        <Overlay key={index} />
      ))}
    </div>
  );
}

const Settings = () => useStore(openSettings) && <SettingsDialog />;

function OpenPage({ menu }: { menu: ReactNode }) {
  const { slug, channelId, page: name } = useStore(route);
  const { channel, error } = useChannel(channelId);
  const bot = useBot(slug ?? channel?.botSlug ?? undefined);
  const page = pageNamed(name);
  if (bot && (slug || channel?.type === "dm")) return <DmPage key={bot.slug} bot={bot} menu={menu} />;
  if (channel) return <ChannelPage key={channel.id} channel={channel} menu={menu} />;
  const missing = slug || (error instanceof Refused && error.code === "not-found");
  return (
    <main className="column-main">
      {page ? (
        <page.Page menu={menu} />
      ) : (
        <>
          <header className="bar">{menu}</header>
          {channelId && !missing ? <Loading error={error} retry={refreshAll} /> : <Home missing={!!missing} />}
        </>
      )}
    </main>
  );
}

/** Goes on to the latest conversation, unless the address named one. A Profile with no Bot gets its default one. */
function Home({ missing }: { missing: boolean }) {
  const t = useText(text);
  const { mutate, error } = useWrite("openBot");
  const { shown = [], hidden = [], archived = [] } = useRoster() ?? {};
  const latest = shown.toSorted(byRecency)[0] ?? hidden[0] ?? archived[0];
  const address = latest && addressOf(latest);
  useEffect(() => {
    if (!address) {
      // The address may name a Bot of another Profile that once ran on this port.
      location.replace("#/");
      mutate({});
    } else if (!missing) location.replace(address);
  }, [address, missing, mutate]);
  if (!address || !missing) return <Loading error={error} retry={() => mutate({})} />;
  return (
    <Placeholder icon={SearchX} title={t.missing}>
      <p>{t.missingDetail}</p>
    </Placeholder>
  );
}

function DrawerButton({ openId, onClick }: { openId?: string; onClick(): void }) {
  const t = useText(text);
  const unread = useRoster()?.shown.some(({ id, channel }) => id !== openId && channel?.unread);
  return <IconButton icon={Menu} label={t.roster} data-unread={unread} onClick={onClick} />;
}

function Title({ openId }: { openId?: string }) {
  const { shown = [], hidden = [], archived = [] } = useRoster() ?? {};
  const page = pageNamed(useStore(route).page);
  const spoken = useStore(language);
  const name = page?.title[spoken] ?? [...shown, ...hidden, ...archived].find(({ id }) => id === openId)?.name;
  const unread = unreadIn(shown);
  const title = `${unread ? `(${unread}) ` : ""}${name ? `${name} · ` : ""}BotHarness`;
  useEffect(() => {
    document.title = title;
  }, [title]);
  return null;
}
