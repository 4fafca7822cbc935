"""A decision's life, whatever its kind: asked once, decided once, and its outcome delivered once."""

from typing import Any, Literal, assert_never

import msgspec

from botharness.agent.decisions import delivery
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, destinations, inbox, origins, sending, timeline
from botharness.chat.messaging.cards import DecisionCard, FailureCard
from botharness.chat.messaging.records import BotAuthor, ChannelId, EventId
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Broadcast, Event
from botharness.core.ids import derived_id
from botharness.core.records import Record, to_json
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions import waits
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Allowed, Answered, Declined, Pending, Resolution
from botharness.models.interface import Call

#: `allowed` and `started` are an Orchestrator's approved call on its way to being run.
State = Literal["pending", "allowed", "started", "closed"]

#: Stands for the call on a card that the Host put up itself. Whoever did so follows `DecisionChanged`.
NO_CALL = Call("", "", "{}")

_SELECT = "SELECT message_id, channel_id, origin, session_id, state, outcome, call, among_guests FROM decisions"


class Outcome(Record, frozen=True):
    """`cancelled` means that the work which asked has ended, or has lost the access that it asked with."""

    status: Literal[
        "pending",
        "allowed-once",
        "allowed-always-exact",
        "allowed-always-all",
        "rejected",
        "answered",
        "granted",
        "cancelled",
    ]
    #: The answer to each question, or the granted folder.
    answers: list[str] | None = None
    #: An Orchestrator's allowed call has yet to end. `toolApprovalStop` ends it.
    running: bool = False
    #: The allowed call was stopped while it ran.
    stopped: bool = False


class Decision(msgspec.Struct, frozen=True):
    message_id: EventId
    channel_id: ChannelId
    #: Where the work began, and the outcome belongs. The card is elsewhere if the Human is not in that Channel.
    origin: ChannelId
    session: Session
    state: State
    outcome: Outcome
    call: Call
    card: DecisionCard
    summary: str
    #: With `origin`, the Audience for which the call was made, and in whose Turn its outcome is read.
    has_guests: bool


class DecisionChanged(Broadcast, frozen=True):
    """A card was posted, or `decisionStatus` has a new answer for it."""

    topic = "decisions/changed"
    slug: Slug
    channel_id: ChannelId
    message_id: EventId


class CallAllowed(Event, frozen=True):
    message_id: EventId


def asking(call: ToolCall, card: DecisionCard, summary: str) -> Pending:
    """For a tool to raise. Asking what is already waiting posts no second card."""

    def arrange(tx: Transaction) -> str:
        session, origin, has_guests = call.session, origins.of_call(tx, call), _has_guests(tx, call)
        sql = "SELECT message_id FROM decisions WHERE state = 'pending' AND session_id = ? AND fingerprint = ?"
        message_id = tx.value(sql, (session.id, _fingerprint(card, origin, has_guests)))
        if message_id is None:
            message_id = post(tx, session, call.call, card, summary, origin, has_guests=has_guests)
            if session.role == ORCHESTRATOR:
                admissions.mark_answered(tx, Slug(session.owner), origin)
        note = "The Human sees a card. The outcome will reach your Inbox; do not ask again."
        return to_json({"status": "pending", "card": message_id, "note": note})

    return Pending(arrange, for_person=True)


def post(
    tx: Transaction,
    session: Session,
    call: Call,
    card: DecisionCard,
    summary: str,
    origin: ChannelId,
    *,
    has_guests: bool,
) -> EventId:
    slug = Slug(session.owner)
    channel_id = destinations.before_human(tx, slug, origin)
    message_id = sending.send(tx, BotAuthor(slug), channel_id, summary, card=card).message.id
    turn = next((each.id for each in inbox.observed(tx, slug)), None)
    fingerprint = _fingerprint(card, origin, has_guests)
    sql = """
        INSERT INTO decisions (message_id, channel_id, origin, session_id, fingerprint, call, among_guests, turn)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
    tx.execute(sql, (message_id, channel_id, origin, session.id, fingerprint, to_json(call), has_guests, turn))
    tx.emit(DecisionChanged(slug, channel_id, message_id))
    return message_id


def get(db: Reader, message_id: EventId, channel_id: ChannelId | None = None) -> Decision:
    row = db.row(f"{_SELECT} WHERE message_id = ? AND channel_id = coalesce(?, channel_id)", (message_id, channel_id))
    if row is None:
        raise NotFound("This Channel has no card {message_id!r}.", message_id=message_id)
    return _from_row(db, row)


def in_state(db: Reader, state: State, session: Session | None = None) -> list[Decision]:
    sql = f"{_SELECT} WHERE state = ? AND session_id = coalesce(?, session_id) ORDER BY rowid"
    return [_from_row(db, row) for row in db.rows(sql, (state, session.id if session else None))]


def is_open(decision: Decision, outcome: Outcome) -> bool:
    """False for the same answer again, as from a double click. A different one is refused."""
    if decision.state != "pending" and decision.outcome != outcome:
        raise Refusal("already-decided", "That card is already settled: {status}.", status=decision.outcome.status)
    return decision.state == "pending"


def decide(tx: Transaction, decision: Decision, outcome: Outcome, resolution: Resolution) -> None:
    tx.execute("UPDATE decisions SET decided_at = ? WHERE message_id = ?", (tx.now, decision.message_id))
    _settle(tx, decision, outcome, resolution)


def cancel(tx: Transaction, decision: Decision, why: Declined) -> None:
    """For a card that can no longer be answered, though its Session goes on."""
    _settle(tx, decision, Outcome("cancelled"), why)


def _settle(tx: Transaction, decision: Decision, outcome: Outcome, resolution: Resolution) -> None:
    close(tx, decision, outcome)
    if decision.call == NO_CALL:
        return
    if decision.session.role != ORCHESTRATOR:
        waits.resolve(tx, decision.session.id, resolution)
        return
    match resolution:
        case Allowed():
            set_state(tx, decision, "allowed")
            delivery.keep_holding(tx, decision.session.id)
            tx.emit(CallAllowed(decision.message_id))
        case Answered(text) | Declined(_, text):
            tell_orchestrator(tx, decision, text)
        case _:
            assert_never(resolution)


def close(tx: Transaction, decision: Decision, outcome: Outcome) -> None:
    sql = "UPDATE decisions SET state = 'closed', outcome = ? WHERE message_id = ?"
    tx.execute(sql, (to_json(outcome), decision.message_id))
    _announce(tx, decision)


def close_as_stopped(tx: Transaction, decision: Decision) -> None:
    close(tx, decision, msgspec.structs.replace(decision.outcome, stopped=True))


def set_state(tx: Transaction, decision: Decision, state: State) -> None:
    tx.execute("UPDATE decisions SET state = ? WHERE message_id = ?", (state, decision.message_id))
    _announce(tx, decision)


def tell_orchestrator(tx: Transaction, decision: Decision, text: str, *, wakes: bool = True) -> None:
    labels = {"card": decision.message_id, "about": shorten(one_line(decision.summary), 200)}
    delivery.deliver(tx, decision.message_id, text, labels, wakes=wakes)


def _fingerprint(card: DecisionCard, origin: ChannelId, has_guests: bool) -> str:
    return derived_id(to_json(card), origin, has_guests)


def _has_guests(db: Reader, call: ToolCall) -> bool:
    if call.session.role != ORCHESTRATOR:
        return False
    if call.origin:  # It is being asked again, and the Bot may serve another Audience by now.
        sql = """
            SELECT among_guests FROM decisions WHERE state = 'closed' AND session_id = ? AND origin = ? AND call = ?
            ORDER BY rowid DESC"""
        return bool(db.value(sql, (call.session.id, call.origin, to_json(call.call))))
    return inbox.has_guests(db, Slug(call.session.owner))


def _announce(tx: Transaction, decision: Decision) -> None:
    tx.emit(DecisionChanged(Slug(decision.session.owner), decision.channel_id, decision.message_id))


def _from_row(db: Reader, row: Any) -> Decision:
    message_id, channel_id, origin, session_id, state, outcome, call, has_guests = row
    message = timeline.get(db, channel_id, message_id)
    assert message.card
    assert not isinstance(message.card, FailureCard)
    return Decision(
        message_id=message_id,
        channel_id=channel_id,
        origin=origin or channel_id,
        session=sessions.get(db, session_id),
        state=state,
        outcome=msgspec.json.decode(outcome, type=Outcome) if outcome else Outcome("pending"),
        call=msgspec.json.decode(call, type=Call),
        card=message.card,
        summary=message.body,
        has_guests=bool(has_guests),
    )
