"""The card that asks whether to go on, and what follows from its answer."""

from botharness.agent.assignments import commands as assignment_commands
from botharness.agent.assignments import store as assignments
from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import DecisionChanged
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.causes import store as causes
from botharness.chat.causes.store import Cause, Interruption, Spent
from botharness.chat.messaging import inbox, origins
from botharness.chat.messaging.cards import ApprovalCard
from botharness.core.sentences import Sentence, joined
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR
from botharness.engine.sessions.store import Session, Woken
from botharness.engine.sessions.waits import Approval

_GO_ON = "The Human says to go on with the work that the Host stopped. If a step keeps failing, try another way."


def ask(tx: Transaction, session: Session, seen: Cause, dollars: float | None) -> bool:
    """Posts the card, unless another Session has. False if things have changed since the cause was `seen`."""
    cause = causes.of(tx, session.root_id)
    if not cause or cause.id != seen.id or not (cause.state == "asking" or cause.requests >= seen.requests):
        return False
    slug, origin = Slug(session.owner), origins.channel_of(tx, session)
    has_guests = session.role == ORCHESTRATOR and inbox.has_guests(tx, slug)
    if cause.state == "running":
        action, detail = Sentence("go on with this work"), _cost(causes.spent(tx, cause), dollars)
        card = ApprovalCard(
            session.id, causes.AT_LIMIT, Approval(action, detail, "text", causes.AT_LIMIT, action, True)
        )
        summary = Sentence("{question}\n{detail}", question=Sentence("May I {action}?", action=action), detail=detail)
        asker = bots.get(tx, slug).orchestrator  # A worker's card would end with its Turn.
        message_id = decisions.post(tx, asker, decisions.NO_CALL, card, summary, origin, has_guests=has_guests)
        causes.mark_asking(tx, cause, message_id)
    if session.role == ORCHESTRATOR:
        task = audience.task if (audience := inbox.current_audience(tx, slug)) else ""
        causes.note_interruption(tx, cause, Interruption(slug, origin, has_guests, task))
    return True


def follow_answer(tx: Transaction, event: DecisionChanged) -> None:
    if not (cause := causes.asking_with(tx, event.message_id)):
        return
    if not decisions.get(tx, event.message_id).outcome.status.startswith("allowed"):
        causes.settle(tx, cause, "stopped")
        for worker in _workers(tx, cause):
            if worker.role == ASSIGNMENT:
                assignment_commands.stop(tx, assignments.of(tx, worker))
        return
    for slug, channel_id, has_guests, task in causes.settle(tx, cause, "running"):
        note = inbox.post(
            tx, slug, "decision", body=_GO_ON, channel_id=channel_id, wakes=True, has_guests=has_guests, task=task
        )
        causes.tie_to(tx, cause, note)
    for worker in _workers(tx, cause):
        tx.emit(Woken(worker.id))


def _workers(db: Reader, cause: Cause) -> list[Session]:
    busy = (sessions.get(db, session_id) for session_id in sessions.unfinished(db))
    return [
        each
        for each in busy
        if each.role != ORCHESTRATOR and (own := causes.of(db, each.root_id)) and own.id == cause.id
    ]


def _cost(spent: list[Spent], dollars: float | None) -> str:
    tokens = sum((each.usage.input or 0) + (each.usage.output or 0) for each in spent)
    return joined(
        [
            Sentence("So far it has taken {requests:,} model requests.", requests=sum(each.requests for each in spent)),
            Sentence("They used {tokens:,} tokens.", tokens=tokens) if tokens else "",
            Sentence("That is about ${dollars:,.2f}.", dollars=dollars) if dollars else "",
            Sentence("It may be going round in circles, so it waits for you. Rejecting stops it."),
        ]
    )
