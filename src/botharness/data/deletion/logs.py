"""Takes out of Session logs all that came after some content.

A model that has read something may repeat it in any words, in a call, a thought or a summary. No search finds those,
so every Turn that could have been touched goes whole.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from botharness.agent.assignments import store as assignments
from botharness.bots.identity.store import Slug
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion.eraser import FEW
from botharness.engine.sessions import inputs, log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.history import History
from botharness.engine.sessions.hooks import PinnedContext
from botharness.engine.sessions.log import Input, Note, Prompt
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR
from botharness.engine.sessions.store import Session, SessionId
from botharness.models.interface import Reply

_PINNED_CHARACTERS = 4000
_GAP = (
    "The Human purged some content, and with it all that you saw and did from {since} until {now}. "
    "Any messages below are from before then. Your files are as you left them, and other messages are still in their "
    "Channels. Do not try to recover what was purged."
)
_GOING_ON = (
    "Your open Assignments and cards were ended only for the purge: start again what is still wanted. "
    "Messages that you had not answered come again, and you may have done part of the work."
)


TurnEnd = tuple[SessionId, int]


class Cut(NamedTuple):
    session: Session
    #: The last event that stays, or 0.
    after: int
    entries: int


def cuts(db: Reader, slug: Slug, since: str) -> list[Cut]:
    sql = """
        SELECT id, after, (SELECT count(*) FROM session_events WHERE session_id = id AND seq > after) FROM (
            SELECT id, coalesce((
                SELECT seq FROM session_events WHERE session_id = id AND kind = 'TurnEnded' AND at < :since
                ORDER BY seq DESC LIMIT 1
            ), 0) AS after FROM sessions WHERE owner = :slug)"""
    rows = db.rows(sql, {"slug": slug, "since": since})
    return [Cut(sessions.get(db, session_id), after, entries) for session_id, after, entries in rows if entries]


def turn_ends(db: Reader, cuts: Iterable[Cut]) -> list[TurnEnd]:
    """Within the long cuts, the latest first. A log can be cut back to each in turn, and is whole at every step."""
    sql = "SELECT session_id, seq FROM session_events WHERE session_id = ? AND seq > ? AND kind = 'TurnEnded'"
    long = (cut for cut in cuts if cut.entries > FEW)
    return [end for cut in long for end in db.rows(f"{sql} ORDER BY seq DESC", (cut.session.id, cut.after))]


def cut_back(tx: Transaction, ends: list[TurnEnd]) -> None:
    for session_id, seq in dict(ends).items():
        log.truncate(tx, session_id, seq)


def bridge_gap(tx: Transaction, cut: Cut, since: str, keepers: Sequence[PinnedContext]) -> None:
    """Leaves the Session able to go on. Whatever this draws on must be clean by now."""
    session, gap = cut.session, _GAP.format(since=since, now=tx.now)
    if session.role == ORCHESTRATOR:
        history = History.load(tx, session)
        kept = [msgspec.structs.replace(m, opaque=None) if isinstance(m, Reply) else m for m in history.messages]
        pinned = (each.pinned(tx, session, _PINNED_CHARACTERS) for each in keepers)
        # With no instructions, so that its next Turn reads its Memory as it is then.
        history.append(tx, Prompt("", [], recap="\n\n".join(filter(None, (gap, _GOING_ON, *pinned))), carried=kept))
    elif session.role == ASSIGNMENT:
        if not cut.after:
            inputs.deliver(tx, session.id, Input(assignments.of(tx, session).purpose), "context-update")
        inputs.deliver(tx, session.id, Note(gap), "context-update")
