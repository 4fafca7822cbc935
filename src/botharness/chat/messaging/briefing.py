from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, names
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class HumanBriefer(Briefer):
    def briefing(self, db: Reader, session: Session) -> str | None:
        name = names.of_human(db, channels.dm_id(Slug(session.owner)))
        return (
            f"The Human's name: {shorten(name, 64)}" if session.role == ORCHESTRATOR and name != names.UNNAMED else None
        )
