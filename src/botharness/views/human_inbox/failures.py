"""The actions that come from failed Turns and Assignments."""

from botharness.agent.decisions.actions import Action, ActionSource
from botharness.core.sentence_json import restore_sentences
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import SessionId

_LONGEST_PURPOSE, _LONGEST_REPORT = 80, 2000

_LAST_ENDING = """session_events ended ON ended.seq = (
    SELECT seq FROM session_events WHERE session_id = s.id AND kind = 'TurnEnded' ORDER BY seq DESC LIMIT 1)"""
_FAILURES = """
    assignments a INDEXED BY assignments_failed CROSS JOIN source_events e ON e.id = a.failure_id
    CROSS JOIN admissions told ON told.bot_slug = a.bot_slug AND told.event_seq = e.seq"""


class FailedTurns(ActionSource):
    def waiting(self, db: Reader) -> list[Action]:
        sql = f"""
            SELECT ended.seq, b.slug, ended.at, coalesce(ended.event ->> 'message', s.failure), ended.event, s.id,
                s.failure, p.channel_id, e.id
            FROM bots b CROSS JOIN sessions s ON s.id = b.orchestrator_id JOIN {_LAST_ENDING}
            LEFT JOIN source_events e ON e.seq = (
                SELECT max(seq) FROM source_events INDEXED BY failure_rows
                WHERE card ->> 'kind' = 'failure' AND card ->> 'botSlug' = +b.slug)
            LEFT JOIN placements p ON p.event_seq = e.seq WHERE s.failure IS NOT NULL"""
        return [
            Action(
                f"turn:{session_id}:{seq}",
                "repair",
                slug,
                at,
                restore_sentences(message, event),
                channel_id,
                row_id,
                session_id,
                code="turn-failed",
                failure=failure,
            )
            for seq, slug, at, message, event, session_id, failure, channel_id, row_id in db.rows(sql)
        ]

    def watched(self, db: Reader) -> list[SessionId]:
        return sessions.failed(db, ORCHESTRATOR)


class FailedAssignments(ActionSource):
    """Those whose Bot has read of the failure, and said nothing where the work was asked for."""

    holds_up = False

    def waiting(self, db: Reader) -> list[Action]:
        sql = f"""
            SELECT e.id, a.bot_slug, e.at, s.id, coalesce(s.title, a.purpose), ended.event,
                iif(a.activity = 'error', ended.event ->> 'message', NULL), substr(e.body, 1, {_LONGEST_REPORT + 1})
            FROM {_FAILURES} CROSS JOIN sessions s ON s.id = a.session_id JOIN {_LAST_ENDING}
            WHERE a.failure_id IS NOT NULL AND told.state = 'handled' AND NOT told.answered
            AND a.open_ask IS NULL AND s.archived_at IS NULL"""
        return [
            Action(
                f"assignment:{event_id}",
                "repair",
                slug,
                at,
                Sentence(
                    "The Assignment “{purpose}” failed. {reason}",
                    purpose=shorten(one_line(purpose), _LONGEST_PURPOSE),
                    reason=restore_sentences(error, ending) if error else shorten(report, _LONGEST_REPORT),
                ),
                session_id=session_id,
                code="assignment-failed",
            )
            for event_id, slug, at, session_id, purpose, ending, error, report in db.rows(sql)
        ]

    def watched(self, db: Reader) -> list[SessionId]:
        return db.column(
            f"""SELECT b.orchestrator_id FROM {_FAILURES} CROSS JOIN bots b ON b.slug = a.bot_slug
                WHERE a.failure_id IS NOT NULL AND told.state != 'handled'"""
        )
