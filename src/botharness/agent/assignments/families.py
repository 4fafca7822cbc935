from botharness.agent.assignments import store
from botharness.bots.identity.store import Slug
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import FamilyFilter
from botharness.engine.sessions.store import Session


class WithoutAssignments(FamilyFilter):
    def useless(self, db: Reader, session: Session) -> tuple[str, ...]:
        return () if store.has_any(db, Slug(session.owner)) else ("sessions",)
