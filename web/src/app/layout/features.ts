/** What each folder adds to the app. A folder's `feature.ts` is found by its name, so adding one edits nothing else. */
import type { LucideIcon } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import type { Bot, Card, Channel, Message } from "../../core/api/types";
import type { Language } from "../../core/i18n/language";
import type { BotSettingsTab } from "./route";

export interface MessageProps {
  message: Omit<Message, "revision">;
  channelId: string;
}

export interface CardProps<Kind extends Card["kind"] = Card["kind"]> extends MessageProps {
  card: Extract<Card, { kind: Kind }>;
}

/** A row of the roster: a Bot with its DM, which may not exist yet, or a Group. */
export interface RowTarget {
  bot?: Bot;
  channel?: Channel;
}

interface Labelled {
  order: number;
  icon: LucideIcon;
  title: Record<Language, string>;
}

/** Each `order` places a part among those of all features, smallest first. Any component may be `lazy`. */
export interface Feature {
  /** An entry draws its own `Section`, unless it is `folded` under a title. Then it is mounted only once unfolded. */
  sidebar?: { order: number; folded?: Record<Language, string>; Entry: ComponentType<{ bot: Bot }> }[];
  /** What is set up for one Bot, on a tab of its settings page. What is happening now belongs in the `sidebar`. */
  botSettings?: {
    order: number;
    tab: BotSettingsTab;
    title: Record<Language, string>;
    Entry: ComponentType<{ bot: Bot }>;
  }[];
  groupSidebar?: { order: number; Entry: ComponentType<{ channel: Channel }> }[];
  settings?: (Labelled & {
    id: string;
    group: "models" | "you" | "tools" | "work" | "profile";
    Content: ComponentType;
  })[];
  /** A page at `#/name`, beside the roster. It draws its own `.bar`, starting with `menu`, the narrow screen's button. */
  pages?: { name: string; title: Record<Language, string>; Page: ComponentType<{ menu: ReactNode }> }[];
  /** Links to such pages, above or below the roster's rows. `useBadge` is a hook that gives a count. */
  rosterLinks?: (Labelled & { place: "top" | "foot"; page: string; useBadge?(): number | undefined })[];
  /** Items of a roster row's menu. Each opens a dialog, or else just runs. */
  rowActions?: (Labelled & {
    danger?: boolean;
    applies(target: RowTarget): boolean;
    Dialog?: ComponentType<RowTarget & { onClose(): void }>;
    run?(target: RowTarget): Promise<unknown>;
  })[];
  /** More ways to make a Bot, in the roster's New menu. `onCreated` opens the Bot and closes the dialog. */
  botSources?: (Labelled & { Dialog: ComponentType<{ onCreated(bot: { slug: string }): void; onClose(): void }> })[];
  /** Drawn under each committed message, so one should read nothing for a message that does not concern it. */
  messageFooters?: ComponentType<MessageProps>[];
  /** Buttons beside Reply and Copy, on each committed message. */
  messageActions?: ComponentType<MessageProps>[];
  /** Drawn in place of the composer while the DM's Bot is archived or cold. */
  closedBot?: ComponentType<{ bot: Bot }>;
  /** Drawn across the top of the window. */
  banners?: ComponentType[];
  /** Mounted once, for as long as the signed-in app is. */
  overlays?: ComponentType[];
  /** Buttons in the roster's header. */
  rosterActions?: ComponentType[];
  /** Buttons in the header of a Session's page. */
  sessionActions?: ComponentType<{ slug: string; sessionId: string }>[];
  cards?: { [Kind in Card["kind"]]?: ComponentType<CardProps<Kind>> };
}

const modules = import.meta.glob<{ feature: Feature }>("/src/**/feature.ts", { eager: true });

// Read on use: features import parts of the shell, so they may not have finished loading when this module does.
const features = () => Object.values(modules).map((module) => module.feature);
const inOrder = <Part extends { order: number }>(parts: Part[]) => parts.sort((a, b) => a.order - b.order);

/** Each entry gets an id, under which a browser remembers how it is folded and placed. */
function named<Entry extends { order: number }>(prefix: string, of: (feature: Feature) => Entry[] | undefined) {
  return inOrder(
    Object.entries(modules).flatMap(([path, { feature }]) =>
      (of(feature) ?? []).map((entry, index) => ({ ...entry, id: `${prefix}${path.split("/").at(-2)}.${index}` })),
    ),
  );
}

export const sidebarEntries = () => named("", (feature) => feature.sidebar);
export const botSettings = () => inOrder(features().flatMap((feature) => feature.botSettings ?? []));
export const groupSidebarEntries = () => named("group.", (feature) => feature.groupSidebar);
export const pageNamed = (name?: string) =>
  features()
    .flatMap((feature) => feature.pages ?? [])
    .find((page) => page.name === name);
export const rosterLinks = () => inOrder(features().flatMap((feature) => feature.rosterLinks ?? []));
export const rowActions = () => inOrder(features().flatMap((feature) => feature.rowActions ?? []));
export const botSources = () => inOrder(features().flatMap((feature) => feature.botSources ?? []));
export const messageFooters = () => features().flatMap((feature) => feature.messageFooters ?? []);
export const messageActions = () => features().flatMap((feature) => feature.messageActions ?? []);
export const closedBotView = () => features().find((feature) => feature.closedBot)?.closedBot;
export const banners = () => features().flatMap((feature) => feature.banners ?? []);
export const settingsSections = () => inOrder(features().flatMap((feature) => feature.settings ?? []));
export const overlays = () => features().flatMap((feature) => feature.overlays ?? []);
export const rosterActions = () => features().flatMap((feature) => feature.rosterActions ?? []);
export const sessionActions = () => features().flatMap((feature) => feature.sessionActions ?? []);
export const cardFor = (kind: Card["kind"]) =>
  features().find((feature) => feature.cards?.[kind])?.cards?.[kind] as ComponentType<CardProps> | undefined;
