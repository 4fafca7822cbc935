import {
  ArrowDown,
  ArrowDownUp,
  ArrowUp,
  BotIcon,
  Eye,
  EyeOff,
  FolderInput,
  FolderPlus,
  Pencil,
  Pin,
  PinOff,
  SquareCheck,
  Trash2,
  Users,
} from "lucide-react";
import { botSources, type RowTarget, rowActions } from "../../app/layout/features";
import { type MenuGroups, type MenuItem, showDialog } from "../../app/layout/popups";
import { dmAddress } from "../../app/layout/route";
import { call } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import { language } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { type Arranged, type Entry, LOOSE, membersOf, PINNED, type Section, sortOf } from "./arrange";
import { ARCHIVED, type Item, isMovable } from "./layout";
import { batch, sort, step } from "./moves";
import { text } from "./text";
import type { Selection } from "./useSelection";

const CreateBotDialog = lazy(async () => ({
  default: (await import("../../bots/identity/BotDialogs")).CreateBotDialog,
}));
const NewGroupDialog = lazy(() => import("../groups/NewGroupDialog"));
const HiddenDialog = lazy(() => import("./HiddenDialog"));
const SectionDialog = lazy(() => import("./SectionDialog"));

const words = () => text[language.get()];

export function newMenu(): MenuGroups {
  const t = words();
  const sources = [{ icon: BotIcon, title: undefined, Dialog: CreateBotDialog }, ...botSources()];
  return [
    sources.map(({ icon, title, Dialog }) => ({
      icon,
      label: title?.[language.get()] ?? t.newBot,
      run: () =>
        showDialog((close) => {
          async function open({ slug }: { slug: string }) {
            await refresh("list");
            location.assign(dmAddress(slug));
            close();
          }
          return <Dialog onCreated={open} onClose={close} />;
        }),
    })),
    [
      { icon: Users, label: t.newGroup, run: () => showDialog((close) => <NewGroupDialog onClose={close} />) },
      newSection(),
    ],
  ];
}

export function viewMenu(roster: Arranged): MenuGroups {
  const label = words().hiddenCount(roster.hidden.length);
  return [
    sortChoices(roster),
    [{ icon: Eye, label, run: () => showDialog((close) => <HiddenDialog onClose={close} />) }],
  ];
}

export function itemMenu(roster: Arranged, item: Item, selection: Selection): MenuGroups {
  if (item.kind === "line" || item.id === ARCHIVED) return [];
  if (item.kind === "heading") return [steps(roster, item), ...sectionMenu(roster, item.section)];
  if (selection.has(item.id) && selection.entries.length > 1)
    return placeMenu(roster, selection.entries, selection.clear);
  if (item.entry.bot?.standing === "archived") return featureActions(item.entry);
  const t = words();
  return [
    ...placeMenu(roster, [item.entry], selection.clear),
    [
      ...steps(roster, item),
      item.scope === PINNED && { icon: ArrowDownUp, label: t.sortPins, groups: [sortChoices(roster, PINNED)] },
      item.kind !== "icon" && { icon: SquareCheck, label: t.select, run: () => selection.toggle(item.id) },
    ],
    ...featureActions(item.entry),
  ];
}

/** What can be done to several rows at once. */
export function placeMenu({ arrangement }: Arranged, entries: Entry[], done: () => void): MenuGroups {
  const t = words();
  const channelIds = entries.map(({ id }) => id);
  const change = (action: "pin" | "unpin" | "hide" | "unhide" | "move", sectionId?: string) => () =>
    batch({ action, channelIds, sectionId }).then(done);
  const anyIn = (ids: string[]) => channelIds.some((id) => ids.includes(id));
  if (anyIn(arrangement.hidden)) return [[{ icon: Eye, label: t.show, run: change("unhide") }]];
  const destinations = [
    arrangement.sections.map(({ id, name }) => ({ label: name, run: change("move", id) })),
    [
      arrangement.sections.some((section) => anyIn(section.channelIds)) && { label: t.noSection, run: change("move") },
      newSection(channelIds, done),
    ],
  ];
  return [
    [
      channelIds.some((id) => !arrangement.pins.includes(id)) && { icon: Pin, label: t.pin, run: change("pin") },
      anyIn(arrangement.pins) && { icon: PinOff, label: t.unpin, run: change("unpin") },
      { icon: FolderInput, label: t.moveTo, groups: destinations },
      { icon: EyeOff, label: t.hide, run: change("hide") },
    ],
  ];
}

/** What other features offer for a Bot or a Group. */
export function featureActions({ bot, channel }: RowTarget): MenuGroups {
  const target = { bot, channel };
  const items = rowActions()
    .filter(({ applies }) => applies(target))
    .map(({ icon, title, danger, Dialog, run }) => ({
      icon,
      danger,
      label: title[language.get()],
      run: () => (Dialog ? showDialog((close) => <Dialog {...target} onClose={close} />) : run?.(target)),
    }));
  return [items.filter(({ danger }) => !danger), items.filter(({ danger }) => danger)];
}

function sectionMenu(roster: Arranged, section: Section): MenuGroups {
  const t = words();
  return [
    [
      { icon: ArrowDownUp, label: t.sort, groups: [sortChoices(roster, section.id)] },
      {
        icon: Pencil,
        label: t.rename,
        run: () => showDialog((close) => <SectionDialog section={section} onClose={close} />),
      },
      { icon: Trash2, label: t.removeSection, run: () => call("sectionRemove", { sectionId: section.id }) },
    ],
  ];
}

function newSection(channelIds?: string[], done?: () => void): MenuItem {
  return {
    icon: FolderPlus,
    label: words().newSection,
    run: () => showDialog((close) => <SectionDialog channelIds={channelIds} onSaved={done} onClose={close} />),
  };
}

function steps(roster: Arranged, item: Item): MenuItem[] {
  if (!isMovable(item)) return [];
  const t = words();
  const members = membersOf(roster, item.scope);
  const move = (by: number) => ({
    disabled: !members[members.indexOf(item.id) + by],
    run: () => step(item.id, item.scope, by),
  });
  return [
    { icon: ArrowUp, label: t.moveUp, shortcut: "Alt ↑", ...move(-1) },
    { icon: ArrowDown, label: t.moveDown, shortcut: "Alt ↓", ...move(1) },
  ];
}

/** With no `scope`, the default, which is the loose rows' order too. */
function sortChoices({ arrangement }: Arranged, scope?: string): MenuItem[] {
  const chosen = scope ? (arrangement.sortModes[scope] ?? null) : sortOf(arrangement, LOOSE);
  return [...(scope ? [null] : []), ...(["recent", "name", "manual"] as const)].map((mode) => ({
    label: words().sortModes[mode ?? "inherit"],
    checked: mode === chosen,
    run: () => sort({ scope, mode }),
  }));
}
