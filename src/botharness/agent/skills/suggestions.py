"""A built-in skill is in no prompt. Its text comes with a message from the Human that asks for what it does."""

import asyncio
import re
from collections.abc import Sequence

from botharness.agent.skills import catalog
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.chat.messaging.records import BridgedAuthor, HumanAuthor
from botharness.core.database import Database
from botharness.core.profile import Profile
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Preparer
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

#: Narrow, since a skill that does not fit misleads a small model. `skill_search` finds them in any words.
_ASKED_FOR = {
    "write-skill": r"\b(as|into|write|make|create) an? (new )?skill\b(?! (test|matrix|tree|set))"
    r"|(存|写|做|创建).{0,6}技能",
    "morning-brief": r"\b(morning|daily) brief|\bbrief me (each|every)\b|[晨早]报|(每日|早间)简报",
    "watch-page": r"\b(watch|monitor|keep an eye on) (https?://|.{0,30}\b(page|site|website|url)\b)"
    r"|(监控|盯着).{0,20}(网页|页面|网站|http)",
    "chart": r"\b(make|draw|create|plot|need|want)( me)? an? (\w+ )?(chart|graph|plot|histogram)\b(?! (database|twist))"
    r"|^(please )?(chart|plot|graph) (the|this|these|my)\b|(画|做|生成).{0,20}(图表|[柱折饼][状线]?图)",
    "github": r"github.{0,80}(\b(issues?|pull|prs?|ci)\b)|\b(issues?|prs?|push)\b.{0,80}github|\bpull requests?\b",
}
#: A request comes after what was pasted.
_LAST_CHARACTERS = 400


class Suggestions(Preparer):
    """Read before a Turn, since the transaction that takes the message cannot wait."""

    def __init__(self, db: Database, profile: Profile) -> None:
        self._db = db
        self._profile = profile
        self._found: dict[str, tuple[str, str, str]] = {}

    async def prepare(self, session: Session) -> None:
        if session.role != ORCHESTRATOR:
            return
        self._found.pop(session.owner, None)
        item = self._db.read(inbox.latest_addressed, Slug(session.owner))
        if not item or not (
            isinstance(item.author, HumanAuthor) or (isinstance(item.author, BridgedAuthor) and item.author.owner)
        ):
            return
        request = item.body[-_LAST_CHARACTERS:]
        name = next((name for name, asks in _ASKED_FOR.items() if re.search(asks, request, re.IGNORECASE)), None)
        if name and (steps := await asyncio.to_thread(self._steps, session.owner, name)):
            self._found[session.owner] = item.id, name, steps

    def take(self, db: Reader, session: Session, items: Sequence[inbox.Item]) -> list[Note]:
        """For a Turn that is taking these items from the Inbox."""
        event_id, name, steps = self._found.pop(session.owner, ("", "", ""))
        heading = f"The skill {name}, in case it fits the next message:"
        if all(item.id != event_id for item in items):
            return []
        is_known = log.is_in_prompt(db, session.id, sessions.room(db, session.id), [heading])
        return [] if is_known else [Note(f"{heading}\n{steps}")]

    def _steps(self, slug: str, name: str) -> str | None:
        """None if the Bot has a skill of that name, which its prompt lists."""
        if any(skill.name.casefold() == name for skill in catalog.load(self._profile, slug).skills):
            return None
        return (catalog.BUILT_IN / name / "SKILL.md").read_text("utf-8").partition("\n---\n")[2].strip()
