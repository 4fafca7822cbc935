"""An Assignment's Reports in order, with the Human's answers to them."""

from botharness.agent.assignments.store import Report, StoredAssignment
from botharness.chat.messaging.records import EventId
from botharness.core.errors import NotFound
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader

_LONGEST = 2000

_SELECT = f"""
    SELECT e.id, r.state, substr(e.body, 1, {_LONGEST + 1}), e.at, substr(r.answer, 1, {_LONGEST + 1})
    FROM assignment_reports r CROSS JOIN source_events e ON e.id = r.report_id WHERE r.session_id = ?"""


class AnsweredReport(Report, frozen=True):
    #: Set if the Human answered it directly.
    answer: str | None = None


class NearbyReports(Record, frozen=True):
    #: Oldest first.
    reports: list[AnsweredReport]
    has_more: bool


def around(db: Reader, assignment: StoredAssignment, report_id: EventId, reach: int) -> NearbyReports:
    session_id = assignment.session_id
    seq = db.value("SELECT seq FROM assignment_reports WHERE report_id = ? AND session_id = ?", (report_id, session_id))
    if seq is None:
        raise NotFound(f"This Assignment made no Report {report_id!r}.")
    earlier = db.rows(f"{_SELECT} AND r.seq < ? ORDER BY r.seq DESC LIMIT ?", (session_id, seq, reach + 1))
    own, *later = db.rows(f"{_SELECT} AND r.seq >= ? ORDER BY r.seq LIMIT ?", (session_id, seq, reach + 2))
    reports = [
        AnsweredReport(event_id, state, shorten(summary, _LONGEST), at, answer and shorten(answer, _LONGEST))
        for event_id, state, summary, at, answer in (*reversed(earlier[:reach]), own, *later[:reach])
    ]
    return NearbyReports(reports, max(len(earlier), len(later)) > reach)
