"""Pages of a list that a model reads: bounded in size, with cursors that fit only the query that made them."""

from collections.abc import Sequence
from typing import TypeVar

from botharness.core.errors import InvalidInput
from botharness.core.ids import derived_id
from botharness.core.records import to_json

T = TypeVar("T")

#: Of a whole result, as JSON.
BUDGET = 12_000
#: What surrounds the list: its name, a cursor and a note.
_FRAME = 300


class Cursors:
    def __init__(self, *query: str | int | None) -> None:
        self._seal = derived_id(*query)[:6]

    def at(self, position: str | int) -> str:
        return f"{self._seal}.{position}"

    def position(self, cursor: str | None) -> str | None:
        if not cursor:
            return None
        seal, _, position = cursor.partition(".")
        if seal != self._seal or not position:
            raise self._foreign()
        return position

    def number(self, cursor: str | None) -> int | None:
        position = self.position(cursor)
        if position and not (position.isdecimal() and len(position) < 18):
            raise self._foreign()
        return int(position) if position else None

    def _foreign(self) -> InvalidInput:
        return InvalidInput("That cursor belongs to another query. Keep the other arguments the same, or start again.")


def clamp(limit: int, most: int) -> int:
    return max(1, min(limit, most))


def size(value: object) -> int:
    """In UTF-16 code units."""
    return len(to_json(value).encode("utf-16-le")) // 2


def room_for_entries(room: int) -> int:
    return min(room, BUDGET) - _FRAME


def fitting(entries: Sequence[T], room: int) -> list[T]:
    """As many as fit, and always the first."""
    left, page = room_for_entries(room), list[T]()
    for entry in entries:
        left -= size(entry) + 1
        if page and left < 0:
            break
        page.append(entry)
    return page
