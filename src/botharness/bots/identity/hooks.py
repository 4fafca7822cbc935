"""What a Bot's row means for its Orchestrator's Turns."""

from botharness.bots.identity import store
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, Hold
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class NotActive(Hold):
    def holds(self, db: Reader, session: Session) -> bool:
        bot = store.owner_of(db, session)
        return bot.closed or (bot.paused and session.role == ORCHESTRATOR)


class IdentityBriefer(Briefer):
    is_public = True

    def briefing(self, db: Reader, session: Session) -> str | None:
        if session.role != ORCHESTRATOR:
            return None
        identity = store.owner_of(db, session).identity
        facts = {"name": identity.display_name, "roles": ", ".join(identity.roles), "description": identity.description}
        return "\n".join(f"Your {fact}: {value}" for fact, value in facts.items() if value)
