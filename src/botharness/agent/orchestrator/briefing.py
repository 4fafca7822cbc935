"""Tells an Orchestrator what is true of its Human, where no guest can be listening."""

from botharness.agent.memory import about_human
from botharness.agent.orchestrator.role import Orchestrator
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, is_private
from botharness.engine.sessions.turn import room_to_open


class AboutHumanBriefer(Briefer):
    def __init__(self, role: Orchestrator) -> None:
        self._role = role

    def briefing(self, db: Reader, session: Session) -> str | None:
        """Not for an Assignment, whose report may go to a guest."""
        if session.role != ORCHESTRATOR or not (text := about_human.get(db)):
            return None
        return f"About the Human:\n{text}" if is_private(room_to_open(db, session, self._role)) else None
