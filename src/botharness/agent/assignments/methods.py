from typing import Annotated

from msgspec import Meta

from botharness.agent.assignments import commands, reports, store
from botharness.agent.assignments.reports import NearbyReports
from botharness.agent.assignments.store import LIMIT, Activity, Report, StoredAssignment
from botharness.bots.access.authority import folder_of
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import EventId
from botharness.core.clock import Timestamp
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.core.records import Empty, Record
from botharness.core.sentences import Sentence
from botharness.core.text import require_body
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import SessionId


class Assignment(Record, frozen=True):
    session_id: SessionId
    purpose: str
    activity: Activity
    folder: str
    created_at: Timestamp
    updated_at: Timestamp
    key: str | None = None
    after: list[SessionId] | None = None
    latest_report: Report | None = None
    open_ask: Report | None = None


class Assignments(Record, frozen=True):
    assignments: list[Assignment]


class OneAssignment(Record, frozen=True):
    assignment: Assignment


class AssignmentLimit(Record, frozen=True):
    limit: int
    in_use: int


@method
def assignments(
    db: Reader,
    profile: Profile,
    /,
    slug: Slug,
    limit: Annotated[int, Meta(ge=1, le=200)] = 100,
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0,
) -> Assignments:
    """A Bot's Assignments, newest first."""
    page = store.newest(db, bots.get(db, slug).slug, limit=limit, offset=offset)
    return Assignments([_view(db, profile, each) for each in page])


@method
def assignment(db: Reader, profile: Profile, /, slug: Slug, session_id: SessionId) -> OneAssignment:
    """One Assignment."""
    return OneAssignment(_view(db, profile, store.get(db, slug, session_id)))


@method
def assignment_reports(
    db: Reader,
    /,
    slug: Slug,
    session_id: SessionId,
    around: EventId | None = None,
    limit: Annotated[int, Meta(ge=1, le=100)] = 2,
) -> NearbyReports:
    """One Report of an Assignment, by default its latest, and up to `limit` on either side. Each text is cut at 2,000
    characters.
    """
    stored = store.get(db, slug, session_id)
    around = around or (stored.latest_report.id if stored.latest_report else None)
    return reports.around(db, stored, around, limit) if around else NearbyReports([], False)


@method
def assignment_steer(
    tx: Transaction, /, slug: Slug, session_id: SessionId, text: str, answer_to: EventId | None = None
) -> Empty:
    """Speaks to an Assignment directly. A working one reads it at its next step; an idle or failed one resumes.

    It answers the open ask, if there is one. With `answerTo` it is refused as `stale-ask` unless that is the ask.
    """
    require_body(text, Sentence("The message"))
    steered = store.get(tx, slug, session_id)
    answer_to = answer_to or (steered.open_ask.id if steered.open_ask else None)
    commands.request(tx, steered, f"The Human says:\n{text}", "next-step", answer_to)
    if answer_to:
        store.record_answer(tx, answer_to, text)
    return Empty()


@method
async def assignment_stop(db: Database, runner: Runner, /, slug: Slug, session_id: SessionId) -> Empty:
    """Stops an Assignment and its Subagent for good, and tells its Bot."""
    db.read(store.get, slug, session_id)
    await runner.stop(session_id, lambda tx: commands.stop(tx, store.get(tx, slug, session_id)))
    return Empty()


@method
def assignment_limit(db: Reader, /) -> AssignmentLimit:
    """How many Assignments may work at once, across all Bots."""
    return AssignmentLimit(LIMIT.get(db), store.slots_in_use(db))


@method
def assignment_limit_set(tx: Transaction, /, limit: Annotated[int, Meta(ge=1, le=32)]) -> AssignmentLimit:
    """Changes the limit from now on. Lowering it stops nothing that is working."""
    LIMIT.set(tx, limit)
    commands.start_those_ready(tx)
    return AssignmentLimit(limit, store.slots_in_use(tx))


def _view(db: Reader, profile: Profile, stored: StoredAssignment) -> Assignment:
    return Assignment(
        session_id=stored.session_id,
        purpose=stored.purpose,
        activity=stored.activity,
        folder=str(folder_of(db, profile, stored.session)),
        created_at=stored.created_at,
        updated_at=stored.updated_at,
        key=stored.key,
        after=[each.session_id for each in store.dependencies(db, stored.session_id)] or None,
        latest_report=stored.latest_report,
        open_ask=stored.open_ask,
    )
