import { ChevronRight, Ellipsis } from "lucide-react";
import { type MouseEvent, type SyntheticEvent, useId, useState } from "react";
import { createPortal } from "react-dom";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { type Entry, unreadIn } from "./arrange";
import { addressOf } from "./entries";
import { Counts, EntryAvatar, Summary, Unread } from "./faces";
import { ARCHIVED, HIDDEN, type Item } from "./layout";
import { setFolded } from "./preferences";
import { text } from "./text";

/** The preview's greatest height, so that it can be kept on the screen. */
const PREVIEW_HEIGHT = 110;

interface ItemViewProps {
  item: Item;
  open: boolean;
  selected: boolean;
  tabIndex: number;
  onClick(event: MouseEvent): void;
  onMenu(event: MouseEvent<HTMLElement>, name: string): void;
}

export function ItemView(props: ItemViewProps) {
  const { item, tabIndex, onMenu } = props;
  const t = useText(text);
  if (item.kind === "line") return null;
  const name = item.kind !== "heading" ? item.entry.name : item.id === ARCHIVED ? t.archived : item.section.name;
  const openMenu = (event: MouseEvent<HTMLElement>) => onMenu(event, name);
  return (
    <>
      {item.kind === "heading" ? (
        <button
          type="button"
          className="roster-heading"
          aria-expanded={!item.folded}
          tabIndex={tabIndex}
          onClick={() => setFolded(item.id, !item.folded)}
          onContextMenu={openMenu}
        >
          <ChevronRight />
          <span className="grow truncate">{name}</span>
          {item.folded && <Unread count={unreadIn(item.section.entries)} />}
        </button>
      ) : (
        <EntryLink {...props} entry={item.entry} />
      )}
      {item.kind !== "icon" && item.id !== ARCHIVED && (
        <IconButton
          icon={Ellipsis}
          label={t.actionsFor(name)}
          aria-haspopup="menu"
          tabIndex={tabIndex}
          onClick={openMenu}
        />
      )}
    </>
  );
}

function EntryLink({
  item: { kind, scope },
  entry,
  open,
  selected,
  tabIndex,
  onClick,
  onMenu,
}: ItemViewProps & { entry: Entry }) {
  const { name, bot, channel } = entry;
  const t = useText(text);
  const previewId = useId();
  const [preview, setPreview] = useState<{ top: number; left: number }>();
  function showPreview({ currentTarget }: SyntheticEvent) {
    const { top, right } = currentTarget.getBoundingClientRect();
    if (kind === "icon") setPreview({ top: Math.min(top - 6, innerHeight - PREVIEW_HEIGHT), left: right + 14 });
  }
  const hidePreview = () => setPreview(undefined);
  return (
    <>
      <a
        className="roster-entry"
        href={addressOf(entry)}
        tabIndex={tabIndex}
        title={kind === "pin" ? name : undefined}
        aria-current={open && "page"}
        aria-describedby={preview && previewId}
        data-unread={!!channel?.unread}
        onClick={onClick}
        onContextMenu={(event) => onMenu(event, name)}
        onPointerEnter={showPreview}
        onPointerLeave={hidePreview}
        onFocus={showPreview}
        onBlur={hidePreview}
        onKeyDown={({ key }) => key === "Escape" && hidePreview()}
      >
        <EntryAvatar bot={bot} channel={channel} size={kind === "pin" ? 42 : 36} />
        {kind === "row" ? (
          <Summary name={name} bot={bot} channel={channel} hidden={scope === HIDDEN} />
        ) : (
          <>
            <strong className={kind === "pin" ? "truncate" : "visually-hidden"}>{name}</strong>
            <Counts bot={bot} channel={channel} />
          </>
        )}
        {selected && <span className="visually-hidden">{t.selected}</span>}
      </a>
      {preview &&
        kind === "icon" &&
        createPortal(
          <div id={previewId} className="roster-peek" role="tooltip" style={preview}>
            <Summary name={name} bot={bot} channel={channel} />
          </div>,
          document.body,
        )}
    </>
  );
}
