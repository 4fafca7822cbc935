/** Desktop notifications, for what comes while the person is looking elsewhere. Loaded only once they are on. */

import { excerpt } from "../../chat/messaging/excerpt";
import { call } from "../../core/api/client";
import { queryClient, queryFor } from "../../core/api/queries";
import { language } from "../../core/i18n/language";
import { type Item, keyOf, sourceAddress } from "./items";
import { text } from "./text";

const MOST_AT_ONCE = 3;

/** The ids that were listed last time. Undefined before the first look, which announces nothing. */
let known: Set<string> | undefined;
let looking: Promise<void> | undefined;
let again = false;

/** Looks for what is new. However many changes come during one look, they share the next. */
export function announce(): void {
  again = looking !== undefined;
  looking ??= look()
    .catch(() => undefined)
    .then(() => {
      looking = undefined;
      if (again) announce();
    });
}

async function look(): Promise<void> {
  const views = ["actions", "mentions", "unread"] as const;
  const pages = await Promise.all(views.map((view) => call("humanAttention", { view, limit: 100 })));
  const items = pages.flatMap((page) => page.items);
  const before = known;
  known = new Set(items.map(({ id }) => id));
  if (!before || document.hasFocus() || Notification.permission !== "granted") return;

  const { bots } = await queryClient.ensureQueryData(queryFor("list", {}));
  const { channels } = await queryClient.ensureQueryData(queryFor("channels", {}));
  const groupOf = (item: Item) => channels.find(({ id, type }) => id === item.channelId && type === "group")?.name;
  // A Group's ordinary talk is not worth an interruption, and a card is announced as an action.
  const matters = (item: Item) =>
    item.action || (item.unread && (item.kind !== "unread" || !(groupOf(item) || item.message?.card)));
  for (const item of items.filter((each) => !before.has(each.id) && matters(each)).slice(0, MOST_AT_ONCE)) {
    const { action, message } = item;
    const slug = action?.slug ?? (message?.author.kind === "bot" ? message.author.slug : undefined);
    const name = bots.find((bot) => bot.slug === slug)?.displayName ?? "BotHarness";
    // A command may hold a secret, and a notification may be read on a locked screen.
    const body = item.kind === "approval" ? undefined : (action?.summary ?? (message && excerpt(message)));
    // The tag makes one notification of those that several tabs raise.
    const shown = new Notification(text[language.get()].title(item.kind, name, groupOf(item), false), {
      body: body?.slice(0, 200),
      tag: keyOf(item),
    });
    shown.onclick = () => {
      window.focus();
      location.assign(sourceAddress(item));
      shown.close();
    };
  }
}
