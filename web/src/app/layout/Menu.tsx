import "./menu.css";
import * as Radix from "@radix-ui/react-dropdown-menu";
import { Check, ChevronRight } from "lucide-react";
import { Fragment, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { watchMedia } from "../../core/ui/browser";
import type { MenuGroups, MenuItem, OpenMenu } from "./popups";

const submenusFit = watchMedia("(width >= 720px)");

interface MenuProps extends OpenMenu {
  onClose(): void;
  onChoose(run: () => unknown): void;
}

/** One menu serves every row, so a long list pays for none. An unseen trigger stands where it was asked for. */
export default function Menu({ label, groups, opener, at, onClose, onChoose }: MenuProps) {
  const chosen = useRef<MenuItem>(undefined);
  const [shown, setShown] = useState(groups);
  function choose(item: MenuItem, event: Event) {
    if (item.groups) {
      // With no room beside the menu, a submenu takes its place.
      event.preventDefault();
      setShown(item.groups);
    } else chosen.current = item;
  }
  // The item runs once the focus is back, so that a dialog that it opens knows where to return it.
  function finish(event: Event) {
    event.preventDefault();
    opener.focus();
    if (chosen.current?.run) onChoose(chosen.current.run);
  }
  return createPortal(
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Trigger asChild>
        <span aria-hidden style={{ position: "fixed", ...at }} />
      </Radix.Trigger>
      <Radix.Content
        className="menu"
        aria-label={label}
        aria-labelledby={undefined}
        // Beside the pointer, a tall menu can slide up to fit.
        side={at.width ? "bottom" : "right"}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        loop
        onCloseAutoFocus={finish}
        onContextMenu={(event) => event.preventDefault()}
      >
        <Groups groups={shown} choose={choose} />
      </Radix.Content>
    </Radix.Root>,
    document.body,
  );
}

type Choose = (item: MenuItem, event: Event) => void;

function Groups({ groups, choose }: { groups: MenuGroups; choose: Choose }) {
  return groups
    .map((group) => group.filter((item) => !!item))
    .filter((group) => group.length > 0)
    .map((group, index) => (
      <Fragment key={index}>
        {index > 0 && <Radix.Separator className="menu-line" />}
        {group.map((item, place) => (
          <Item key={place} item={item} choose={choose} />
        ))}
      </Fragment>
    ));
}

function Item({ item, choose }: { item: MenuItem; choose: Choose }) {
  const { icon: Icon, label, checked, groups } = item;
  const face = (
    <>
      {checked ? <Check /> : Icon ? <Icon /> : <span className="lucide" />}
      <span className="grow truncate">{label}</span>
      {groups && <ChevronRight />}
    </>
  );
  if (groups && submenusFit.get()) {
    return (
      <Radix.Sub>
        <Radix.SubTrigger className="menu-item">{face}</Radix.SubTrigger>
        <Radix.Portal>
          <Radix.SubContent className="menu" alignOffset={-5} collisionPadding={8}>
            <Groups groups={groups} choose={choose} />
          </Radix.SubContent>
        </Radix.Portal>
      </Radix.Sub>
    );
  }
  return (
    <Radix.Item
      className="menu-item"
      role={checked === undefined ? "menuitem" : "menuitemradio"}
      aria-checked={checked}
      data-danger={item.danger}
      disabled={item.disabled}
      onSelect={(event) => choose(item, event)}
    >
      {face}
      {item.shortcut && <kbd aria-hidden>{item.shortcut}</kbd>}
    </Radix.Item>
  );
}
