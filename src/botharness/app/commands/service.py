import asyncio
import re
from collections.abc import Sequence

from botharness.agent.skills import catalog
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat import commands
from botharness.chat.commands import BUILT_IN, PUBLIC_MENU, Command, CommandResult, Commands
from botharness.core.database import Database
from botharness.core.profile import Profile
from botharness.core.services import Services
from botharness.core.text import one_line, shorten
from botharness.engine.sessions.store import MAIN_ROOM

_LONGEST_DESCRIPTION = 100


class HostCommands(Commands):
    def __init__(self, db: Database, profile: Profile, services: Services) -> None:
        self._db = db
        self._profile = profile
        self._services = services

    async def of(self, slug: Slug) -> list[Command]:
        skills = (
            Command(re.sub(r"[^\w-]", "-", each.name), shorten(one_line(each.description), _LONGEST_DESCRIPTION), True)
            for each in (await self._skills(slug)).values()
        )
        return [*BUILT_IN, *skills]

    async def run(self, slug: Slug, text: str, rooms: Sequence[str] = (MAIN_ROOM,)) -> CommandResult:
        from botharness.app.commands.actions import ACTIONS, Invocation

        bot = self._db.read(bots.get, slug)
        if typed := commands.built_in(text):
            return CommandResult(answer=await ACTIONS[typed.name](Invocation(self._services, bot, typed.words, rooms)))
        if (typed := commands.parse(text)) and (skill := (await self._skills(slug)).get(typed.name)):
            return CommandResult(message=f'Read the skill "{skill.name}" and follow it.\n\n{typed.words}'.rstrip())
        return CommandResult(message=text)

    async def _skills(self, slug: Slug) -> dict[str, catalog.Skill]:
        """One that has a built-in command's name gives way to it."""
        found = await asyncio.to_thread(catalog.load, self._profile, self._db.read(bots.get, slug).slug)
        taken = {command.name for command in PUBLIC_MENU}
        return {key: skill for skill in found.skills if (key := commands.key_of(skill.name)) not in taken}
