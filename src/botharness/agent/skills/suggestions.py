"""A built-in skill is in no prompt. Its text comes with a message from the Human that asks for what it does."""

import asyncio
import re
from typing import NamedTuple

from botharness.agent.skills import catalog
from botharness.bots.identity.store import Slug
from botharness.core.profile import Profile
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions.log import Note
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


class Suggestion(NamedTuple):
    name: str
    steps: str


async def for_message(profile: Profile, slug: Slug, message: str) -> Suggestion | None:
    request = message[-_LAST_CHARACTERS:]
    name = next((name for name, asks in _ASKED_FOR.items() if re.search(asks, request, re.IGNORECASE)), None)
    return await asyncio.to_thread(_built_in, profile, slug, name) if name else None


def as_notes(db: Reader, session: Session, room: str, skill: Suggestion | None) -> list[Note]:
    """Nothing, if the room's prompt holds it already."""
    if not skill:
        return []
    heading = f"The skill {skill.name}, in case it fits the next message:"
    return [] if log.is_in_prompt(db, session.id, room, [heading]) else [Note(f"{heading}\n{skill.steps}")]


def _built_in(profile: Profile, slug: Slug, name: str) -> Suggestion | None:
    """None if the Bot has a skill of that name, which its prompt lists."""
    if any(skill.name.casefold() == name for skill in catalog.load(profile, slug).skills):
        return None
    return Suggestion(name, (catalog.BUILT_IN / name / "SKILL.md").read_text("utf-8").partition("\n---\n")[2].strip())
