"""Every change in an Assignment's life."""

from botharness.agent.assignments import notifications, store
from botharness.agent.assignments.store import LIMIT, StoredAssignment
from botharness.bots.access import full_access, grants
from botharness.bots.access.authority import require_grant_in_force
from botharness.bots.access.grants import GrantId, GrantsEdited
from botharness.bots.identity.store import Slug
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.chat.causes import store as causes
from botharness.chat.messaging import origins
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, require_body, shorten
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.inputs import Mode
from botharness.engine.sessions.log import Input, Note, TurnEnded
from botharness.engine.sessions.role_names import ASSIGNMENT
from botharness.engine.sessions.store import SessionId

_RESUMABLE = "send_assignment_request takes it up from here."
_REVOKED = Note("The Human revoked your folder. Do no more work: report now how far you got.")


def create(
    tx: Transaction,
    routes: AssignmentRoutes,
    slug: Slug,
    purpose: str,
    *,
    grant_id: GrantId | None,
    key: str | None,
    after: list[SessionId],
    model: str | None,
    effort: str | None,
    origin: ChannelId | None = None,
) -> SessionId:
    require_body(purpose, Sentence("The purpose"))
    session = sessions.create(tx, owner=slug, role=ASSIGNMENT)
    if grant_id:
        grants.bind(tx, session.id, slug, grant_id)
    origins.record(tx, session, origin)
    causes.tie(tx, slug, session.id)
    store.insert(tx, session, purpose, key, [store.get(tx, slug, each).session_id for each in after])
    full_access.freeze(tx, session)
    routes.assign(tx, session, model, effort)
    inputs.deliver(tx, session.id, Input(purpose), "context-update")
    _start_if_ready(tx, store.of(tx, session), may_queue=bool(after))
    return session.id


def reuse(tx: Transaction, assignment: StoredAssignment, purpose: str, grant_id: GrantId | None) -> None:
    """Gives more work to the Assignment that holds a Continuity Key."""
    named = f"The Assignment {assignment.session_id} has that key"
    if assignment.activity != "idle":
        raise Refusal("key-busy", "{named} and is not done. Reach it with send_assignment_request.", named=named)
    bound = grants.bound_to(tx, assignment.session_id)
    if grant_id and grant_id != (bound and bound.grant_id):
        raise Refusal(
            "key-conflict", "{named} and works in another folder. Use another key, or stop it first.", named=named
        )
    request(tx, assignment, purpose, "next-turn")


def request(
    tx: Transaction, assignment: StoredAssignment, text: str, mode: Mode, answer_to: EventId | None = None
) -> None:
    require_body(text, Sentence("The request"))
    if assignment.activity in ("stopping", "stopped"):
        raise Refusal("assignment-stopped", "That Assignment was stopped. Create a new one.")
    if sessions.is_archived(tx, assignment.session_id):
        raise Refusal("session-archived", "That Assignment is archived. Restore it first.")
    require_grant_in_force(tx, assignment.session)
    if answer_to:
        if not assignment.open_ask or answer_to != assignment.open_ask.id:
            now = (
                Sentence("Its open one is {id}.", id=assignment.open_ask.id)
                if assignment.open_ask
                else Sentence("It has none open.")
            )
            raise Refusal(
                "stale-ask",
                "{answer_to} is not a question that this Assignment waits on. {now}",
                answer_to=answer_to,
                now=now,
            )
        store.set_open_ask(tx, assignment, None)
        # With its ask closed, an Assignment that was not woken would be waiting for nothing that anyone can see.
        mode = "next-step" if mode == "context-update" else mode
    if assignment.activity == "waiting":
        mode = "context-update"
    elif assignment.activity != "working" and mode != "context-update":
        _take_slot(tx, assignment)
    if mode != "context-update":
        causes.tie(tx, assignment.slug, assignment.session_id)
    inputs.deliver(tx, assignment.session_id, Input(text), mode)


def stop(tx: Transaction, assignment: StoredAssignment) -> None:
    if assignment.activity == "working":
        store.set_activity(tx, assignment, "stopping")
        sessions.request_stop(tx, assignment.session_id)
    elif assignment.activity not in ("stopping", "stopped"):
        end_turn(tx, assignment, TurnEnded("stopped"))


def after_grants_edited(tx: Transaction, event: GrantsEdited) -> None:
    """One that loses its folder can never start or be answered. One at work may still say how far it got."""
    for each in store.still_open(tx, event.slug):
        if grants.has_lost_its_grant(tx, each.session_id):
            assignment = store.of(tx, each.session)  # Stopping an earlier one may have settled it.
            if assignment.activity == "working":
                store.set_open_ask(tx, assignment, None)
                inputs.deliver(tx, assignment.session_id, _REVOKED, "context-update")
            else:
                stop(tx, assignment)


def end_turn(tx: Transaction, assignment: StoredAssignment, ending: TurnEnded) -> None:
    """A Turn ends well only through a Report. Any other ending wakes the Orchestrator with a Lifecycle Notice."""
    if ending.outcome == "done":
        if (report := assignment.latest_report) and report.state == "completed":
            notifications.notice(tx, assignment, "completed", "The Assignment's Turn has ended.", confirms=report)
        if not inputs.would_wake(tx, assignment.session_id):
            store.set_activity(tx, assignment, "idle")
    elif ending.outcome == "stopped":
        inputs.keep_without_waking(tx, assignment.session_id)
        store.set_activity(tx, assignment, "stopped")
        store.set_open_ask(tx, assignment, None)
        notifications.notice(
            tx, assignment, "stopped", "The Assignment was stopped. Changes that it made to files remain."
        )
    else:
        inputs.keep_without_waking(tx, assignment.session_id)
        store.set_activity(tx, assignment, "error")
        notifications.notice(
            tx, assignment, ending.outcome, f"The Assignment did not finish; {_RESUMABLE} {ending.message}"
        )
    if assignment.open_ask and grants.has_lost_its_grant(tx, assignment.session_id):
        store.set_open_ask(tx, assignment, None)
    start_those_ready(tx)


def start_those_ready(tx: Transaction) -> None:
    """Oldest first. Each comes only after older ones, so one pass carries a failure down a whole chain."""
    for waiting in store.waiting(tx):
        try:
            with tx.atomic():
                _start_if_ready(tx, waiting, may_queue=True)
        except Refusal as refusal:
            _hand_over_reports(tx, waiting)
            store.set_activity(tx, waiting, "error")
            notifications.notice(
                tx, waiting, "not-started", f"The Assignment cannot start. {refusal.message} {_RESUMABLE}"
            )


def _start_if_ready(tx: Transaction, assignment: StoredAssignment, *, may_queue: bool) -> None:
    """Raises `Refusal` if it never will be, or is but cannot start. With `may_queue`, it waits for a slot."""
    needed = store.dependencies(tx, assignment.session_id)
    for each in needed:
        if each.activity in ("error", "stopped") or each.ended_as("failed"):
            raise Refusal(
                "dependency-failed",
                "It comes after {session_id}, which failed or was stopped.",
                session_id=each.session_id,
            )
    if may_queue and store.slots_in_use(tx) >= LIMIT.get(tx):
        return
    if all(each.ended_as("completed") for each in needed):
        require_grant_in_force(tx, assignment.session)
        _take_slot(tx, assignment)
        _hand_over_reports(tx, assignment)
        inputs.wake_with_waiting(tx, assignment.session_id)


def _hand_over_reports(tx: Transaction, assignment: StoredAssignment) -> None:
    for each in store.dependencies(tx, assignment.session_id):
        if each.latest_report and each.ended_as("completed"):
            text = f"Earlier work ({shorten(one_line(each.purpose), 200)}) reported:\n{each.latest_report.summary}"
            inputs.deliver(tx, assignment.session_id, Input(text), "context-update")


def _take_slot(tx: Transaction, assignment: StoredAssignment) -> None:
    in_use, limit = store.slots_in_use(tx), LIMIT.get(tx)
    if in_use >= limit:
        message = f"{in_use} Assignments are working and the limit is {limit}. Nothing was queued: try again later."
        raise Refusal("assignment-capacity", message)
    store.set_activity(tx, assignment, "working")
