import asyncio

from botharness.agent.skills import catalog
from botharness.agent.skills.catalog import Skill, SkippedSkill
from botharness.agent.skills.variables import Variables
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.core.records import Record


class Skills(Record, frozen=True):
    skills: list[Skill]
    skipped: list[SkippedSkill]
    #: Where the skills go that every Bot gets.
    shared_dir: str
    #: Those that come with BotHarness.
    built_in: list[Skill]


class SkillText(Record, frozen=True):
    text: str


@method
async def skills(db: Database, profile: Profile, variables: Variables, /, slug: Slug) -> Skills:
    """A Bot's skills, and each one that was skipped, with the reason."""
    db.read(bots.get, slug)
    secrets = db.read(variables.names, slug)
    found = await asyncio.to_thread(catalog.load, profile, slug, secrets)
    built_in = await asyncio.to_thread(catalog.built_in, found.skills, secrets)
    return Skills(found.skills, found.skipped, str(catalog.shared_folder(profile)), built_in)


@method
async def skill_text(db: Database, profile: Profile, /, slug: Slug, name: str) -> SkillText:
    """The whole of a skill's SKILL.md."""
    db.read(bots.get, slug)
    _, text = await asyncio.to_thread(catalog.read, profile, slug, name)
    return SkillText(text)
