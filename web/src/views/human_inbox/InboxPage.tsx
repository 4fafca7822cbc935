import { AtSign, Bell, BellOff, CircleCheck, History, MailCheck } from "lucide-react";
import type { ReactNode } from "react";
import { attempt } from "../../app/layout/popups";
import { pageAddress, route } from "../../app/layout/route";
import { pushing } from "../../app/push/state";
import { openSettings } from "../../app/settings/preferences";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { touchOnly } from "../../core/ui/browser";
import { createSavedStore, useStore } from "../../core/ui/store";
import { ItemList } from "./ItemList";
import type { View } from "./items";
import { MarkAllRead } from "./MarkAllRead";
import { INBOX, notifying } from "./shared";
import { text } from "./text";

const VIEWS = { actions: CircleCheck, mentions: AtSign, unread: MailCheck, handled: History };
const NAMES = Object.keys(VIEWS) as View[];

const ORDERS = ["newest", "oldest"] as const;

const orders = createSavedStore<Record<View, (typeof ORDERS)[number]>>("inboxOrders", {
  actions: "oldest",
  mentions: "newest",
  unread: "newest",
  handled: "newest",
});

export default function InboxPage({ menu }: { menu: ReactNode }) {
  const t = useText(text);
  const { query } = useStore(route);
  const view = NAMES.find((name) => name === query.get("view")) ?? "actions";
  const slug = query.get("bot") || undefined;
  const channelId = query.get("channel") || undefined;
  const order = useStore(orders)[view];
  const status = useRead("humanAttentionStatus", {}).data;
  const bots = useRead("list", {}).data?.bots ?? [];
  const groups = useRead("channels", {}).data?.channels.filter(({ type }) => type === "group") ?? [];
  const Icon = VIEWS[view];
  const empty = (
    <div className="placeholder">
      <Icon />
      <h2>{t.empty[view][0]}</h2>
      <p>{t.empty[view][1]}</p>
    </div>
  );
  return (
    <>
      <header className="bar">
        {menu}
        <h1 className="grow truncate">{useText(INBOX)}</h1>
        <MarkAllRead />
        <NotificationSwitch />
      </header>
      <div className="center-tabs">
        <nav aria-label={t.viewsLabel}>
          {NAMES.map((name) => {
            const count = name !== "handled" && !slug && !channelId && status?.[name];
            return (
              <a
                key={name}
                href={pageAddress("inbox", { ...Object.fromEntries(query), view: name })}
                aria-current={name === view && "page"}
              >
                {t.views[name]} {count ? <span className="tag">{count > 99 ? "99+" : count}</span> : null}
              </a>
            );
          })}
        </nav>
        <div className="center-filters">
          <select
            className="input"
            aria-label={t.filter}
            value={slug ? `bot=${slug}` : channelId ? `channel=${channelId}` : ""}
            onChange={({ target }) =>
              location.assign(pageAddress("inbox", { view, ...Object.fromEntries(new URLSearchParams(target.value)) }))
            }
          >
            <option value="">{t.everything}</option>
            <optgroup label={t.filterBots}>
              {bots.map((bot) => (
                <option key={bot.slug} value={`bot=${bot.slug}`}>
                  {bot.displayName}
                </option>
              ))}
            </optgroup>
            {groups.length > 0 && (
              <optgroup label={t.filterGroups}>
                {groups.map(({ id, name }) => (
                  <option key={id} value={`channel=${id}`}>
                    {name}
                  </option>
                ))}
              </optgroup>
            )}
          </select>
          <select
            className="input"
            aria-label={t.order}
            value={order}
            onChange={({ target }) => orders.set({ ...orders.get(), [view]: target.value })}
          >
            {ORDERS.map((each) => (
              <option key={each} value={each}>
                {t.orders[each]}
              </option>
            ))}
          </select>
        </div>
      </div>
      <div className="center-scroll">
        <div className="center-inbox">
          <ItemList
            key={`${view} ${slug} ${channelId} ${order}`}
            view={view}
            slug={slug}
            channelId={channelId}
            order={order}
            empty={empty}
          />
        </div>
      </div>
    </>
  );
}

function NotificationSwitch() {
  const t = useText(text);
  const on = useStore(notifying);
  const isPushed = useStore(pushing);
  // A phone shows only pushed notifications, and elsewhere those take the place of the page's own.
  if (useStore(touchOnly) || isPushed) {
    const open = () => openSettings.set("notifications");
    return <IconButton icon={isPushed ? Bell : BellOff} label={t.notificationSettings} onClick={open} />;
  }
  async function flip() {
    // The API is absent on plain HTTP to another machine.
    if (!on && !("Notification" in window && (await Notification.requestPermission()) === "granted"))
      throw new Error(t.notificationsRefused);
    notifying.set(!on);
  }
  return (
    <IconButton icon={on ? Bell : BellOff} label={t.notifications} aria-pressed={on} onClick={() => attempt(flip)} />
  );
}
