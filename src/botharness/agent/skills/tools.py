import asyncio

from botharness.agent.skills import catalog
from botharness.agent.skills.catalog import Skill
from botharness.agent.skills.variables import Variables
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.core.database import Database
from botharness.core.guest_use import Harmless
from botharness.core.profile import Profile
from botharness.core.tool import tool
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.toolbox import ToolCall

_MOST_FOUND = 10


@tool(family="skills", guests=Harmless)
async def skill_search(
    call: ToolCall, db: Database, profile: Profile, variables: Variables, /, query: str
) -> list[Skill]:
    """Find skills by words of their name or description."""
    words = query.casefold().split()

    def score(skill: Skill) -> int:
        return sum(3 * (word in skill.name.casefold()) + (word in skill.description.casefold()) for word in words)

    slug = Slug(call.session.owner)
    found = await asyncio.to_thread(catalog.with_built_in, profile, slug, db.read(variables.names, slug))
    skills = catalog.shared(found) if _among_guests(db, call) else found
    return sorted(filter(score, skills), key=score, reverse=True)[:_MOST_FOUND]


@tool(family="skills", guests=Harmless)
async def skill_read(call: ToolCall, db: Database, profile: Profile, /, name: str, file: str = "") -> str:
    """Read a skill's instructions, or another `file` in its folder."""
    skill, text = await asyncio.to_thread(
        catalog.read, profile, call.session.owner, name, file, shared_only=_among_guests(db, call)
    )
    return f"[{skill.path}]\n{text}" if skill.source == "profile" and not file else text


def _among_guests(db: Database, call: ToolCall) -> bool:
    return call.session.role == ORCHESTRATOR and db.read(inbox.has_guests, Slug(call.session.owner))
