"""Gives a Bot whose Memory folder has gone a new one, without which it could neither take a note nor run a command.

That waits for its next Turn, so that a person who is swapping the folder finds the place free.
"""

import asyncio
import logging
import os
import shutil
from pathlib import Path

from botharness.bots.identity import store as bots
from botharness.bots.identity.registry import MemoryWritten
from botharness.bots.identity.store import Slug
from botharness.bots.soul import core_files
from botharness.chat.messaging import sending
from botharness.core.database import Database
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction
from botharness.engine.sessions.hooks import Preparer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

logger = logging.getLogger(__name__)


class Renewal(Preparer):
    def __init__(self, db: Database, profile: Profile) -> None:
        self._db = db
        self._profile = profile

    async def prepare(self, session: Session) -> None:
        if session.role != ORCHESTRATOR or not _is_missing(memory := self._profile.memory(session.owner)):
            return
        try:
            await asyncio.to_thread(_create, memory)
        except (OSError, StorageUnavailable) as error:  # The Bot can still talk, and its next Turn tries again.
            logger.warning("The Memory of %s is missing, and no new one could be made: %s", session.owner, error)
        else:
            await self._db.write_when_there_is_room(_announce, Slug(session.owner), memory)


def require_present(memory: Path) -> Path:
    if _is_missing(memory):
        advice = Sentence("Put it back, or write to the Bot, which then starts an empty one.")
        raise Refusal("memory-missing", "The Memory folder {memory} is missing. {advice}", memory=memory, advice=advice)
    return memory


def _is_missing(memory: Path) -> bool:
    """A link that leads nowhere may lead to a disk that will be back."""
    return not os.path.lexists(memory)


def _create(memory: Path) -> None:
    """Whole or not at all, since half a repository would pass for a Memory."""
    draft = memory.with_name(".new-memory")
    shutil.rmtree(draft, ignore_errors=True)
    core_files.create(draft, "")
    draft.rename(memory)


def _announce(tx: Transaction, slug: Slug, memory: Path) -> None:
    notice = Sentence(
        "{name}'s Memory folder was missing, so it has started an empty one. Its conversations are not affected. If "
        "you have a copy of the old folder, put it in place of {memory}.",
        name=bots.get(tx, slug).identity.display_name,
        memory=memory,
    )
    sending.tell_human(tx, slug, notice)
    tx.emit(MemoryWritten(slug, ""))
