"""The rows of the Human Inbox, and how they are paged."""

from typing import Literal, NamedTuple

import msgspec

from botharness.agent.decisions.actions import Action, ActionKind
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, timeline
from botharness.chat.messaging.records import ChannelId, Message
from botharness.core.clock import Timestamp
from botharness.core.errors import InvalidInput
from botharness.core.records import Record
from botharness.core.transaction import Reader


class AttentionItem(Record, frozen=True):
    id: str
    kind: ActionKind | Literal["mention", "reply", "unread"]
    at: Timestamp
    channel_id: ChannelId | None = None
    #: A waiting card, whole. For a mention, a reply or a Channel's latest unread message, only the start of it.
    message: Message | None = None
    action: Action | None = None
    #: How many of the messages that it stands for are unread.
    unread: int = 0


class AttentionPage(Record, frozen=True):
    items: list[AttentionItem]
    #: Set if there are more. Pass it as `cursor`.
    next_cursor: str | None = None


class Wanted(msgspec.Struct, frozen=True):
    """One page of a view."""

    slug: Slug | None
    channel_id: ChannelId | None
    newest_first: bool
    cursor: str | None
    limit: int

    @property
    def beyond(self) -> str:
        """How, in SQL, a row of this page compares with the cursor."""
        return "<" if self.newest_first else ">"

    @property
    def direction(self) -> str:
        return "DESC" if self.newest_first else "ASC"


class Place(NamedTuple):
    """Where an action sorts. As a cursor it holds still while others come and go."""

    at: Timestamp
    id: str

    @classmethod
    def of(cls, action: Action) -> "Place":
        return cls(action.at, action.id)


def place_at(wanted: Wanted) -> Place:
    if wanted.cursor is None:
        return Place("9" if wanted.newest_first else "", "")
    at, found, item_id = wanted.cursor.partition(" ")
    if not found:
        raise _bad_cursor()
    return Place(at, item_id)


def seq_at(wanted: Wanted) -> int:
    if (cursor := wanted.cursor) is None:
        return 2**62 if wanted.newest_first else 0
    if not (cursor.isascii() and cursor.isdecimal() and len(cursor) < 18):
        raise _bad_cursor()
    return int(cursor)


def among(oldest_first: list[Action], wanted: Wanted) -> list[Action]:
    """An action that has no Channel counts as in its Bot's DM."""
    start = place_at(wanted)
    return [
        each
        for each in (reversed(oldest_first) if wanted.newest_first else oldest_first)
        if wanted.slug in (None, each.slug)
        and wanted.channel_id in (None, each.channel_id or channels.dm_id(each.slug))
        and (Place.of(each) < start if wanted.newest_first else Place.of(each) > start)
    ]


def of_actions(db: Reader, actions: list[Action], limit: int) -> AttentionPage:
    """`actions` goes past `limit` if there are more."""
    items = [
        AttentionItem(each.id, each.kind, each.at, each.channel_id, _open_card(db, each), each)
        for each in actions[:limit]
    ]
    return AttentionPage(items, " ".join(Place.of(actions[limit - 1])) if len(actions) > limit else None)


def _open_card(db: Reader, action: Action) -> Message | None:
    if action.id.startswith("card:") and action.channel_id and action.message_id and action.outcome is None:
        return timeline.find(db, action.channel_id, action.message_id)
    return None


def _bad_cursor() -> InvalidInput:
    return InvalidInput("`cursor` must be the `nextCursor` of an earlier page of the same view.")
