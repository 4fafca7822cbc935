"""Wakes that no new message causes: after a restart, on Retry, and when a failed model is replaced."""

from botharness.agent.orchestrator import prompt
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, inbox
from botharness.core.database import Database
from botharness.core.services import Lifecycle
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import OwnerRerouted
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import SessionId
from botharness.models.service import RouteChosen


class Wakes(Lifecycle):
    def __init__(self, db: Database, runner: Runner) -> None:
        self._db = db
        self._runner = runner

    async def start(self) -> None:
        for slug in self._db.read(inbox.ready_bots):
            self._runner.wake(self._db.read(bots.get, slug).orchestrator_id)


def retry(tx: Transaction, session_id: SessionId) -> None:
    """Does nothing unless the last Turn failed, so a double click retries once."""
    if sessions.clear_failure(tx, session_id):
        admissions.resume(tx, Slug(sessions.get(tx, session_id).owner))
        inputs.deliver(tx, session_id, prompt.RETRY, "next-step")


def withdraw_retry(tx: Transaction, session_id: SessionId) -> bool:
    """Says whether one was waiting, as it does behind a pause or a cap."""
    return inputs.withdraw(tx, session_id, prompt.RETRY)


def retry_failed(tx: Transaction, _: RouteChosen) -> None:
    for session_id in sessions.failed(tx, ORCHESTRATOR):
        retry(tx, session_id)


def retry_rerouted(tx: Transaction, event: OwnerRerouted) -> None:
    retry(tx, bots.get(tx, Slug(event.owner)).orchestrator_id)
