from botharness.assignments import store
from botharness.bots.store import Slug
from botharness.core.transaction import Reader
from botharness.sessions.hooks import FamilyFilter
from botharness.sessions.store import Session


class WithoutAssignments(FamilyFilter):
    def useless(self, db: Reader, session: Session) -> tuple[str, ...]:
        return () if store.has_any(db, Slug(session.owner)) else ("sessions",)
