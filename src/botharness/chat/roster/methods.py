from typing import Annotated, Literal, assert_never

from msgspec import Meta

from botharness.chat.messaging.records import ChannelId
from botharness.chat.roster import store
from botharness.chat.roster.arrangement import LOOSE, PINNED, Arrangement, RosterSection, SectionId, SortMode
from botharness.core.errors import InvalidInput
from botharness.core.ids import new_id
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.text import require_name
from botharness.core.transaction import Reader, Transaction

SectionName = Annotated[str, Meta(max_length=80)]


class OneSection(Record, frozen=True):
    section: RosterSection


class SectionRemoved(Record, frozen=True):
    removed: bool


@method
def roster_get(db: Reader, /) -> Arrangement:
    """How the Human has arranged Groups and DMs. A Bot's DM is `dm-<slug>`, even before it is first opened."""
    return store.get(db)


@method
def roster_batch(
    tx: Transaction,
    /,
    action: Literal["pin", "unpin", "hide", "unhide", "move"],
    channel_ids: Annotated[list[ChannelId], Meta(min_length=1)],
    section_id: SectionId | None = None,
    order: list[str] | None = None,
) -> Arrangement:
    """Changes all of the Channels, or none. `move` unpins them and puts them in a section, or with none, loose.

    With `pin` or `move`, `order` is the new order of the destination, which is sorted by hand from then on.
    """
    if section_id is not None and action != "move":
        raise InvalidInput("`sectionId` goes only with `move`.")
    if order is not None and action not in ("pin", "move"):
        raise InvalidInput("`order` goes only with `pin` or `move`.")
    with store.editing(tx, channel_ids) as roster:
        match action:
            case "pin":
                roster.pin(channel_ids)
            case "unpin":
                roster.unpin(channel_ids)
            case "hide":
                roster.hide(channel_ids)
            case "unhide":
                roster.unhide(channel_ids)
            case "move":
                roster.assign(channel_ids, section_id)
                roster.unpin(channel_ids)
            case _:
                assert_never(action)
        if order is not None:
            scope = PINNED if action == "pin" else section_id or LOOSE
            roster.reorder(scope, order)
            roster.sort(scope, "manual")
    return roster


@method
def roster_sort(tx: Transaction, /, mode: SortMode | None, scope: str | None = None) -> Arrangement:
    """Sorts a scope: `pinned`, `loose` or a section's id. A null `mode` makes it follow the default again.

    With no `scope`, sets that default, which the loose Channels then follow.
    """
    with store.editing(tx) as roster:
        roster.sort(scope, mode)
    return roster


@method
def pins_set(tx: Transaction, /, pins: list[ChannelId]) -> Arrangement:
    """Replaces the pins."""
    with store.editing(tx, pins) as roster:
        roster.pins = list(dict.fromkeys(pins))
    return roster


@method
def hidden_set(tx: Transaction, /, hidden: list[ChannelId]) -> Arrangement:
    """Replaces the hidden Channels. Hiding changes only the roster: messages arrive, and Bots work, as before."""
    with store.editing(tx, hidden) as roster:
        roster.hidden = list(dict.fromkeys(hidden))
    return roster


@method
def channel_assign(
    tx: Transaction,
    /,
    channel_id: ChannelId,
    section_id: SectionId | None = None,
    index: Annotated[int, Meta(ge=0)] | None = None,
) -> Arrangement:
    """Puts a Channel in a section, or with none, loose: at `index`, or else last. A pin stays."""
    with store.editing(tx, [channel_id]) as roster:
        roster.assign([channel_id], section_id, index)
    return roster


@method
def top_reorder(tx: Transaction, /, order: list[str]) -> Arrangement:
    """Orders sections and loose Channels, by hand from now on. Unknown ids are ignored; those left out stay put."""
    with store.editing(tx) as roster:
        roster.reorder(LOOSE, order)
        roster.sort(LOOSE, "manual")
    return roster


@method
def section_reorder(tx: Transaction, /, order: list[SectionId]) -> Arrangement:
    """Orders the sections among themselves. Unknown ids are ignored; those left out stay put."""
    with store.editing(tx) as roster:
        roster.reorder_sections(order)
    return roster


@method
def section_create(tx: Transaction, /, name: SectionName, channel_ids: list[ChannelId] | None = None) -> OneSection:
    """Adds a section after the others, and moves `channelIds` into it."""
    with store.editing(tx, channel_ids or ()) as roster:
        section = roster.add_section(SectionId(f"section-{new_id()}"), require_name(name, Sentence("section")))
        roster.assign(channel_ids or (), section.id)
        roster.unpin(channel_ids or ())
    return OneSection(section)


@method
def section_rename(tx: Transaction, /, section_id: SectionId, name: SectionName) -> OneSection:
    """Renames a section."""
    with store.editing(tx) as roster:
        section = roster.section(section_id)
        section.name = require_name(name, Sentence("section"))
    return OneSection(section)


@method
def section_remove(tx: Transaction, /, section_id: SectionId) -> SectionRemoved:
    """Removes a section, if it is there. Its Channels become loose, where it stood."""
    with store.editing(tx) as roster:
        return SectionRemoved(roster.remove_section(section_id))
