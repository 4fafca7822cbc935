"""The rows of invitations and join requests."""

from typing import Literal

from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.messaging import admissions
from botharness.chat.messaging.records import HUMAN_ID, BotAuthor, ChannelId, EventId, HumanAuthor
from botharness.core.clock import Timestamp
from botharness.core.events import Event
from botharness.core.ids import new_id
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction

Actor = HumanAuthor | BotAuthor
Kind = Literal["invite", "join"]
State = Literal["pending", "accepted", "declined", "cancelled"]

_SELECT = "SELECT id, kind, channel_id, bot_slug, state, created_at, invited_by FROM group_requests"


class GroupRequest(Record, frozen=True):
    id: str
    kind: Kind
    channel_id: ChannelId
    bot_slug: Slug
    state: State
    created_at: Timestamp
    #: Absent from the Human's invitation.
    invited_by: Slug | None = None


class RequestChanged(Event, frozen=True):
    request_id: str
    channel_id: ChannelId
    slug: Slug


def slug_of(actor: Actor) -> Slug | None:
    return actor.slug if isinstance(actor, BotAuthor) else None


def add(tx: Transaction, kind: Kind, channel_id: ChannelId, slug: Slug, invited_by: Slug | None = None) -> GroupRequest:
    request = GroupRequest(new_id(), kind, channel_id, slug, "pending", tx.now, invited_by)
    sql = (
        "INSERT INTO group_requests (id, kind, channel_id, bot_slug, invited_by, created_at) VALUES (?, ?, ?, ?, ?, ?)"
    )
    tx.execute(sql, (request.id, kind, channel_id, slug, invited_by, tx.now))
    _announce(tx, request)
    return request


def note_asked(tx: Transaction, request: GroupRequest, event_id: EventId) -> None:
    tx.execute("UPDATE group_requests SET asked_in = ? WHERE id = ?", (event_id, request.id))


def settle(tx: Transaction, request: GroupRequest, state: State, by: Actor | None) -> None:
    """A Bot that has not yet seen the question is no longer woken for it."""
    sql = "UPDATE group_requests SET state = ?, decided_at = ?, decided_by = ? WHERE id = ? RETURNING asked_in"
    asked_in = tx.value(sql, (state, tx.now, (slug_of(by) or HUMAN_ID) if by else None, request.id))
    sql = "SELECT bot_slug FROM admissions JOIN source_events ON seq = event_seq WHERE id = ?"
    for slug in tx.column(sql, (asked_in,)):
        admissions.withdraw(tx, slug, asked_in, f"It was already {state}.")
    _announce(tx, request)


def find(db: Reader, kind: Kind, request_id: str) -> GroupRequest | None:
    row = db.row(f"{_SELECT} WHERE id = ? AND kind = ?", (request_id, kind))
    return GroupRequest(*row) if row else None


def pending(
    db: Reader, *, kind: Kind | None = None, channel_id: ChannelId | None = None, slug: Slug | None = None
) -> list[GroupRequest]:
    sql = f"""
        {_SELECT} INDEXED BY group_requests_open WHERE state = 'pending' AND kind = coalesce(?, kind)
        AND channel_id = coalesce(?, channel_id) AND bot_slug = coalesce(?, bot_slug) ORDER BY rowid"""
    return [GroupRequest(*row) for row in db.rows(sql, (kind, channel_id, slug))]


def _announce(tx: Transaction, request: GroupRequest) -> None:
    tx.emit(RequestChanged(request.id, request.channel_id, request.bot_slug))
    tx.emit(RosterChanged())
