"""What delegated work needs from before a compaction."""

from botharness.agent.assignments import store
from botharness.bots.identity.store import Slug
from botharness.core.text import one_line, shorten, shorten_middle
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions.hooks import PinnedContext
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

_LINE = 200
_LATEST_REQUESTS = 10


class OpenAssignments(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        if session.role != ORCHESTRATOR:
            return None
        lines = [
            f"- {each.session_id} ({each.activity}{f', asks in {each.open_ask.id}' if each.open_ask else ''}): "
            + shorten(one_line(each.purpose), _LINE)
            for each in store.unfinished(db, Slug(session.owner), limit=characters // _LINE)
        ]
        return "\n".join(("Your unfinished Assignments:", *lines)) if lines else None


class Brief(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        if session.role == ORCHESTRATOR:
            return None
        brief, *later = log.input_texts(db, session.id)
        later = later[-_LATEST_REQUESTS:]
        requests = (f"Then you were told:\n{shorten_middle(text, characters // 2 // len(later))}" for text in later)
        return "\n\n".join((f"Your brief:\n{shorten_middle(brief, characters)}", *requests))
