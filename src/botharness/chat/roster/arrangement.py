"""Where each Channel stands in the roster. Nothing here touches a Channel, or the database.

A Channel is in one section, or else loose. Pinning or hiding it leaves that place as it is, ready for its return.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NewType

import msgspec

from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import NotFound

SectionId = NewType("SectionId", str)
SortMode = Literal["recent", "name", "manual"]

#: The two scopes that are not sections.
PINNED, LOOSE = "pinned", "loose"


class RosterSection(msgspec.Struct, rename="camel"):
    id: SectionId
    name: str
    channel_ids: list[str]


class Arrangement(msgspec.Struct, rename="camel"):
    pins: list[str]
    hidden: list[str]
    #: In the order in which `topOrder` has them.
    sections: list[RosterSection]
    #: Every section and every loose Channel, by id.
    top_order: list[str]
    sort_mode: SortMode
    #: The scopes that do not follow `sortMode`: `pinned`, `loose`, or a section's id.
    sort_modes: dict[str, SortMode]

    @classmethod
    def empty(cls) -> "Arrangement":
        return cls(pins=[], hidden=[], sections=[], top_order=[], sort_mode="recent", sort_modes={PINNED: "manual"})

    def fit(self, channel_ids: Sequence[ChannelId]) -> None:
        """Forgets the Channels that are gone, and puts new ones ahead of the other loose ones."""
        known = set(channel_ids)
        self.pins, self.hidden = _only(self.pins, known), _only(self.hidden, known)
        for section in self.sections:
            section.channel_ids = _only(section.channel_ids, known)
        self.top_order = _only(self.top_order, known | self._section_ids())
        placed = set(self.top_order).union(*(section.channel_ids for section in self.sections))
        first_loose = next((i for i, each in enumerate(self.top_order) if each in known), len(self.top_order))
        self.top_order[first_loose:first_loose] = _without(channel_ids, placed)

    def section(self, section_id: str) -> RosterSection:
        for section in self.sections:
            if section.id == section_id:
                return section
        raise NotFound(
            "There is no section {section_id!r}. It may have been removed in another window.", section_id=section_id
        )

    def add_section(self, section_id: SectionId, name: str) -> RosterSection:
        # Not at the very end, where hundreds of loose Channels would put it out of sight.
        place = self.top_order.index(self.sections[-1].id) + 1 if self.sections else 0
        self.top_order.insert(place, section_id)
        self.sections.append(RosterSection(section_id, name, []))
        return self.sections[-1]

    def remove_section(self, section_id: SectionId) -> bool:
        if section_id not in self._section_ids():
            return False
        section, place = self.section(section_id), self.top_order.index(section_id)
        self.top_order[place : place + 1] = section.channel_ids
        self.sections.remove(section)
        self.sort_modes.pop(section_id, None)
        return True

    def assign(self, channel_ids: Sequence[str], section_id: SectionId | None, index: int | None = None) -> None:
        """Puts Channels at `index` of a section or of the top order, or else last."""
        destination = self.top_order if section_id is None else self.section(section_id).channel_ids
        for members in (self.top_order, *(section.channel_ids for section in self.sections)):
            members[:] = _without(members, channel_ids)
        place = len(destination) if index is None else index
        destination[place:place] = dict.fromkeys(channel_ids)

    def pin(self, channel_ids: Sequence[str]) -> None:
        self.pins = list(dict.fromkeys([*self.pins, *channel_ids]))

    def unpin(self, channel_ids: Sequence[str]) -> None:
        self.pins = _without(self.pins, channel_ids)

    def hide(self, channel_ids: Sequence[str]) -> None:
        self.hidden = list(dict.fromkeys([*self.hidden, *channel_ids]))

    def unhide(self, channel_ids: Sequence[str]) -> None:
        self.hidden = _without(self.hidden, channel_ids)

    def reorder(self, scope: str, order: Iterable[str]) -> None:
        """What `order` leaves out keeps its place, so a window need know nothing of hidden or newer Channels."""
        members = self._members(scope)
        named = dict.fromkeys(_only(order, set(members)))
        rest = iter(named)
        members[:] = [next(rest) if each in named else each for each in members]
        by_id: dict[str, RosterSection] = {section.id: section for section in self.sections}
        self.sections = [by_id[each] for each in _only(self.top_order, by_id)]

    def reorder_sections(self, order: Iterable[str]) -> None:
        self.reorder(LOOSE, _only(order, self._section_ids()))

    def sort(self, scope: str | None, mode: SortMode | None) -> None:
        if scope is None:
            self.sort_mode = mode or "recent"
            self.sort_modes.pop(LOOSE, None)
            return
        self._members(scope)
        if mode:
            self.sort_modes[scope] = mode
        else:
            self.sort_modes.pop(scope, None)

    def _members(self, scope: str) -> list[str]:
        return self.pins if scope == PINNED else self.top_order if scope == LOOSE else self.section(scope).channel_ids

    def _section_ids(self) -> set[str]:
        return {section.id for section in self.sections}


def _only(ids: Iterable[str], wanted: Collection[str]) -> list[str]:
    return [each for each in ids if each in wanted]


def _without(ids: Iterable[str], unwanted: Iterable[str]) -> list[str]:
    dropped = set(unwanted)
    return [each for each in ids if each not in dropped]
