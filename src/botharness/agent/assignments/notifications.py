"""What reaches an Orchestrator from its Assignments: their Reports, and apart from those the Host's Notices."""

from botharness.agent.assignments import store
from botharness.agent.assignments.store import Report, ReportState, StoredAssignment
from botharness.chat.messaging import inbox, origins, policies
from botharness.chat.messaging.records import BotAuthor
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, require_body, shorten
from botharness.core.transaction import Transaction


def report(
    tx: Transaction, assignment: StoredAssignment, state: ReportState, summary: str, expects_reply: bool
) -> None:
    require_body(summary, Sentence("The summary"))
    asks = expects_reply or state in ("blocked", "waiting-human")
    earlier = assignment.open_ask
    # A weaker ask must not hide that the work is blocked.
    keeps_earlier = earlier and earlier.state == "blocked" and state in ("progress", "waiting-human")
    labels = _labels(assignment, state)
    if asks:
        labels["answer_to"] = earlier.id if earlier and keeps_earlier else "this item's id"
    always = policies.effective(tx, assignment.slug, "assignment-report").wake == "immediate"
    event_id = inbox.post(
        tx,
        assignment.slug,
        "assignment-report",
        author=BotAuthor(assignment.slug),
        body=summary,
        labels=labels,
        channel_id=origins.channel_of(tx, assignment.session),
        wakes=asks or state != "progress" or always,
    )
    made = Report(event_id, state, summary, tx.now)
    store.set_report(tx, assignment, made)
    store.set_failure(tx, assignment, event_id if state == "failed" else None)
    if not keeps_earlier and (asks or state != "progress"):
        store.set_open_ask(tx, assignment, made if asks else None)


def notice(
    tx: Transaction, assignment: StoredAssignment, state: str, text: str, *, confirms: Report | None = None
) -> None:
    """One that `confirms` a Report rides on that Report's wake."""
    event_id = inbox.post(
        tx,
        assignment.slug,
        "assignment-lifecycle",
        body=text,
        labels=_labels(assignment, state) | ({"report": confirms.id} if confirms else {}),
        channel_id=origins.channel_of(tx, assignment.session),
        wakes=confirms is None,
    )
    if state in ("failed", "interrupted"):
        store.set_failure(tx, assignment, event_id)


def _labels(assignment: StoredAssignment, state: str) -> dict[str, str]:
    return {"session_id": assignment.session_id, "purpose": shorten(one_line(assignment.purpose), 80), "state": state}
