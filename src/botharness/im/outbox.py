"""Outbox Intents: each is on disk before the platform is called, and says honestly what came of the call.

An intent is `pending` until a part of it is `started`. It ends `accepted`, `failed` or `unknown`. One found started
after a crash is unknown, and only the Human has an unknown one sent again.
"""

from typing import Any, Literal, NewType, assert_never

import msgspec

from botharness.agent.decisions.actions import ActionsChanged
from botharness.bots.identity.store import Slug
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging.records import EventId
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Event
from botharness.core.ids import new_id
from botharness.core.outbox import INTERRUPTED, Accepted, Deferred, Failed, Outcome, State, Unknown, Verdict
from botharness.core.records import to_json
from botharness.core.text import shorten
from botharness.core.transaction import Reader, Transaction
from botharness.im import grants
from botharness.im.events import Destination
from botharness.im.grants import ServiceGrant, ServiceGrantId
from botharness.im.identities import ChatAppsChanged, IdentityId

IntentId = NewType("IntentId", str)
#: A `card` puts an approval or a question to the owner. A `notice` is a line in the Host's own words.
Kind = Literal["text", "file", "card", "notice"]

_SELECT = """
    SELECT id, grant_id, kind, route, event_id, file_id, notice, state, reason, parts, parts_sent, needs_human,
           created_at, changed_at FROM im_intents"""
_OPEN = "state IN ('pending', 'started')"


class Intent(msgspec.Struct, frozen=True):
    id: IntentId
    grant_id: ServiceGrantId
    kind: Kind
    route: Destination
    event_id: EventId | None
    file_id: FileId | None
    notice: str | None
    state: State
    reason: str | None
    parts: int
    parts_sent: int
    needs_human: bool
    created_at: Timestamp
    changed_at: Timestamp


class IntentWaiting(Event, frozen=True):
    identity_id: IdentityId
    grant_id: ServiceGrantId


class IntentRescued(Event, frozen=True):
    """After it miscarried, the Human found that it had arrived, or had it sent again."""

    intent: Intent


class IntentMiscarried(Event, frozen=True):
    """The platform refused it, or may not have received it."""

    intent: Intent


def accept(
    tx: Transaction,
    grant: ServiceGrant,
    kind: Kind,
    route: Destination,
    *,
    event_id: EventId | None = None,
    file_id: FileId | None = None,
    notice: str | None = None,
) -> None:
    grants.require_in_force(tx, grant)
    tx.execute(
        """INSERT INTO im_intents (id, grant_id, kind, route, event_id, file_id, notice, created_at, changed_at)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?8, ?8)""",
        (new_id(), grant.id, kind, to_json(route), event_id, file_id, notice, tx.now),
    )
    tx.emit(IntentWaiting(grant.identity.id, grant.id))
    tx.emit(ChatAppsChanged(grant.slug))


def start(tx: Transaction, intent_id: IntentId, parts: int) -> bool:
    """The last check before the platform is called."""
    intent = get(tx, intent_id)
    if intent.state != "pending":
        return False
    if why := grants.obstacle(tx, grants.get(tx, intent.grant_id)):
        withdraw(tx, intent, why)
        return False
    tx.execute("UPDATE im_intents SET state = 'started', parts = ? WHERE id = ?", (parts, intent.id))
    return True


def record(tx: Transaction, intent_id: IntentId, outcome: Outcome) -> None:
    if (intent := get(tx, intent_id)).state != "started":
        return
    match outcome:
        case Accepted(message_id):
            if message_id:
                sql = "INSERT OR IGNORE INTO im_receipts VALUES (?, ?, ?)"
                tx.execute(sql, (intent.grant_id, message_id, intent.id))
            _count_part(tx, intent)
        case Deferred(reason):
            _set(tx, intent, "pending", reason)
        case Failed(reason) | Unknown(reason):
            _set(tx, intent, "failed" if isinstance(outcome, Failed) else "unknown", reason, needs_human=True)
            tx.emit(IntentMiscarried(get(tx, intent.id)))
        case _:
            assert_never(outcome)


def resolve(tx: Transaction, intent_id: IntentId, verdict: Verdict) -> None:
    """The Human's word on a part that failed or may be lost. The parts before it are never sent again."""
    intent = get(tx, intent_id)
    if not intent.needs_human or (verdict == "arrived" and intent.state != "unknown"):
        raise Refusal("already-decided", "That send is already settled: {state}.", state=intent.state)
    grant = grants.get(tx, intent.grant_id)
    if verdict == "drop":
        _set(tx, intent, intent.state, intent.reason)
    elif verdict == "arrived":
        _count_part(tx, intent)
    elif why := grants.obstacle(tx, grant):
        raise Refusal("chat-not-authorised", "It cannot be sent. {why}", why=why)
    else:
        _set(tx, intent, "pending", None)
    if verdict != "drop":
        tx.emit(IntentRescued(intent))
    tx.emit(IntentWaiting(grant.identity.id, grant.id))


def withdraw(tx: Transaction, intent: Intent, why: str) -> None:
    if intent.state == "pending":
        _set(tx, intent, "failed", why)


def withdraw_all(tx: Transaction, grant: ServiceGrant, why: str) -> None:
    for intent in _select(tx, f"WHERE grant_id = ? AND {_OPEN}", grant.id):
        withdraw(tx, intent, why)


def redirect(tx: Transaction, grant: ServiceGrant, chat_id: str) -> None:
    """To a chat's new id, where the ids of its earlier messages stand for others."""
    sql = f"UPDATE im_intents SET route = ? WHERE grant_id = ? AND ({_OPEN} OR needs_human)"
    tx.execute(sql, (to_json(Destination(chat_id)), grant.id))
    sql = "UPDATE im_receipts SET message_id = ? || '/' || message_id WHERE grant_id = ?"
    tx.execute(sql, (grant.chat.id, grant.id))


def interrupted(db: Reader, identity_id: IdentityId | None = None) -> list[Intent]:
    mine = "grant_id IN (SELECT id FROM im_grants WHERE identity_id = coalesce(?, identity_id))"
    return _select(db, f"WHERE {_OPEN} AND state = 'started' AND {mine}", identity_id)


def give_up_on_interrupted(tx: Transaction, identity_id: IdentityId | None = None) -> None:
    for intent in interrupted(tx, identity_id):
        record(tx, intent.id, INTERRUPTED)


def get(db: Reader, intent_id: IntentId) -> Intent:
    for intent in _select(db, "WHERE id = ?", intent_id):
        return intent
    raise NotFound("There is no send {intent_id!r}.", intent_id=intent_id)


def next_for(db: Reader, grant_id: ServiceGrantId) -> Intent | None:
    return next(iter(_select(db, f"WHERE grant_id = ? AND {_OPEN} ORDER BY seq LIMIT 1", grant_id)), None)


def about(db: Reader, event_id: EventId) -> list[Intent]:
    return _select(db, "WHERE event_id = ? ORDER BY seq", event_id)


def behind(db: Reader, grant: ServiceGrant, message_id: str | None) -> Intent | None:
    """The intent that became this message on the platform."""
    sql = "WHERE id = (SELECT intent_id FROM im_receipts WHERE grant_id = ? AND message_id = ?)"
    return next(iter(_select(db, sql, grant.id, message_id)), None)


def card_starting(db: Reader, grant: ServiceGrant, start: str) -> Intent | None:
    sql = "WHERE grant_id = ?1 AND kind = 'card' AND ?2 != '' AND substr(id, 1, length(?2)) = ?2 ORDER BY seq DESC"
    return next(iter(_select(db, f"{sql} LIMIT 1", grant.id, start)), None)


def text_of(db: Reader, intent: Intent, limit: int) -> str:
    """The start of what it says, or its file's name."""
    if intent.kind == "file":
        return db.value("SELECT name FROM attachments WHERE id = ?", (intent.file_id,)) or ""
    body = db.value("SELECT substr(body, 1, ?) FROM source_events WHERE id = ?", (limit + 1, intent.event_id))
    return shorten(body or intent.notice or "", limit)


def latest(db: Reader, grant: ServiceGrant) -> Intent | None:
    return next(iter(_select(db, "WHERE grant_id = ? ORDER BY seq DESC LIMIT 1", grant.id)), None)


def receipts(db: Reader, intent: Intent) -> list[str]:
    return db.column("SELECT message_id FROM im_receipts WHERE intent_id = ?", (intent.id,))


def recent(db: Reader, slug: Slug, limit: int) -> list[Intent]:
    mine = "SELECT g.id FROM im_grants g JOIN im_identities i ON i.id = g.identity_id WHERE i.bot_slug = ?"
    return _select(db, f"WHERE grant_id IN ({mine}) ORDER BY seq DESC LIMIT ?", slug, limit)


def needing_human(db: Reader) -> list[Intent]:
    return _select(db, "WHERE needs_human ORDER BY seq")


def _count_part(tx: Transaction, intent: Intent) -> None:
    tx.execute("UPDATE im_intents SET parts_sent = parts_sent + 1 WHERE id = ?", (intent.id,))
    _set(tx, intent, "accepted" if intent.parts_sent + 1 >= intent.parts else "pending", None)


def _set(tx: Transaction, intent: Intent, state: State, reason: str | None, *, needs_human: bool = False) -> None:
    sql = "UPDATE im_intents SET state = ?, reason = ?, needs_human = ?, changed_at = ? WHERE id = ?"
    tx.execute(sql, (state, reason, needs_human, tx.now, intent.id))
    tx.emit(ChatAppsChanged(grants.get(tx, intent.grant_id).slug))
    if needs_human != intent.needs_human:
        tx.emit(ActionsChanged())


def _select(db: Reader, where: str, *parameters: str | int | None) -> list[Intent]:
    return [_from_row(row) for row in db.rows(f"{_SELECT} {where}", parameters)]


def _from_row(row: Any) -> Intent:
    intent_id, grant_id, kind, route, *rest = row
    return Intent(intent_id, grant_id, kind, msgspec.json.decode(route, type=Destination), *rest)
