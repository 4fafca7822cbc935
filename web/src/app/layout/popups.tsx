/** The one menu, dialog and failure notice that any part of the app may raise from an event handler. */
import { CircleAlert, type LucideIcon, X } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { ErrorText, Notice } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { createStore, useStore } from "../../core/ui/store";
import { text } from "../../core/ui/text";

const Menu = lazy(() => import("./Menu"));

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  /** Makes it one of a set of exclusive choices. */
  checked?: boolean;
  shortcut?: string;
  /** A promise that fails is shown as a notice. */
  run?(): unknown;
  /** Makes it a submenu. */
  groups?: MenuGroups;
}

/** Lines divide the groups. What is false is left out. */
export type MenuGroups = (MenuItem | false | undefined)[][];

export interface OpenMenu {
  label: string;
  groups: MenuGroups;
  opener: HTMLElement;
  at: { left: number; top: number; width?: number; height?: number };
}

const menu = createStore<OpenMenu | undefined>(undefined);
const dialog = createStore<ReactNode>(undefined);
const failure = createStore<Error | undefined>(undefined);

/** Opens a menu under a clicked button, or at the pointer for a right click. */
export function showMenu(event: MouseEvent<HTMLElement>, label: string, groups: MenuGroups): void {
  event.preventDefault();
  const opener = event.currentTarget;
  const { left, top, width, height } = opener.getBoundingClientRect();
  const at = event.button === 2 ? { left: event.clientX, top: event.clientY } : { left, top, width, height };
  if (groups.flat().some(Boolean)) menu.set({ label, groups, opener, at });
}

export function showDialog(render: (close: () => void) => ReactNode): void {
  dialog.set(render(() => dialog.set(undefined)));
}

/** For a change that has no form of its own to show its failure in. */
export async function attempt(change: () => unknown): Promise<void> {
  failure.set(undefined);
  try {
    await change();
  } catch (error) {
    failure.set(error as Error);
  }
}

export function Popups() {
  const t = useText(text);
  const open = useStore(menu);
  const error = useStore(failure);
  const dismiss = <IconButton icon={X} label={t.close} onClick={() => failure.set(undefined)} />;
  return (
    <>
      {useStore(dialog)}
      {open && <Menu {...open} onClose={() => menu.set(undefined)} onChoose={attempt} />}
      {error && (
        <div className="toast">
          <Notice tone="danger" icon={CircleAlert} action={dismiss}>
            <ErrorText error={error} />
          </Notice>
        </div>
      )}
    </>
  );
}
