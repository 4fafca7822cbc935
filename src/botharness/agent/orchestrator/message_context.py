"""What comes, unasked, with a message from the Human: notes that bear on it, a skill and the files that it names."""

from collections.abc import Sequence
from typing import NamedTuple

from botharness.agent.orchestrator.named_files import NamedFiles
from botharness.agent.recall import hints
from botharness.agent.skills import suggestions
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import EventId, is_human
from botharness.core.database import Database
from botharness.core.profile import Profile
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.log import Input, Note
from botharness.engine.sessions.store import MAIN_ROOM, Session


class _Found(NamedTuple):
    message: EventId
    recalled: list[hints.Hint]
    skill: suggestions.Suggestion | None
    files: list[Input]


class MessageContext:
    """It is looked for before a Turn, since the transaction that takes the message cannot wait."""

    def __init__(self, db: Database, profile: Profile, recall: hints.Hints, named_files: NamedFiles) -> None:
        self._db = db
        self._profile = profile
        self._hints = recall
        self._named_files = named_files
        self._found: dict[Session, _Found] = {}

    async def prepare(self, session: Session) -> None:
        self._found.pop(session, None)
        item = self._db.read(inbox.latest_addressed, slug := Slug(session.owner))
        if item and is_human(item.author):
            self._found[session] = _Found(
                item.id,
                await self._hints.bearing_on(session, item.body),
                await suggestions.for_message(self._profile, slug, item.body),
                await self._named_files.shown(session, item),
            )

    def take(self, db: Reader, session: Session, items: Sequence[Item]) -> list[Note | Input]:
        """For a Turn that is taking these items from the Inbox."""
        found = self._found.pop(session, None)
        if not found or all(item.id != found.message for item in items):
            return []
        room = sessions.room(db, session.id)
        skill = suggestions.as_notes(db, session, room, found.skill)
        if room != MAIN_ROOM:
            return [*skill]
        return [*hints.as_notes(db, session, found.recalled), *skill, *found.files]
