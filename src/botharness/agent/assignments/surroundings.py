"""What an Assignment is told of where and when it works, since it sees nothing of the conversation."""

import platform

from botharness.bots.access import grants
from botharness.core import time_zone
from botharness.core.clock import Clock, timestamp
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.text import shorten
from botharness.engine.files.procedures import Read
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.hooks import PromptPart
from botharness.engine.sessions.markup import defused
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

#: Where a project tells agents its rules. The first that is there counts.
_RULE_FILES = ("AGENTS.md", "CLAUDE.md")
_LONGEST_RULES = 16_000


class Surroundings(PromptPart):
    def __init__(self, db: Database, clock: Clock, profile: Profile, sites: Sites) -> None:
        self._db = db
        self._clock = clock
        self._profile = profile
        self._sites = sites

    async def text(self, session: Session) -> str | None:
        if session.role == ORCHESTRATOR:
            return None
        zone, bound = self._db.read(time_zone.of_human), self._db.read(grants.bound_to, session.root_id)
        facts = [f"It is now {time_zone.spell(timestamp(self._clock.now()), zone)} ({zone.key})."]
        if not (bound and bound.granted.site):
            facts.append(f"Commands run in bash on {platform.system()} {platform.machine()}.")
        facts.append(f"The Bot's notes, which you may read, start at {self._profile.memory(session.owner)}/MEMORY.md.")
        return "\n\n".join(filter(None, (" ".join(facts), bound and await self._project_rules(session))))

    async def _project_rules(self, session: Session) -> str | None:
        for name in _RULE_FILES:
            try:
                rules = (await self._sites.run(session, Read(name))).content
            except Refusal as refusal:
                if refusal.code == "not-found":
                    continue
                return f"The folder's {name} could not be read: {refusal.message}"
            rest = f"\n[Read {name} for the rest.]" * (len(rules) > _LONGEST_RULES)
            heading = f"# {name}\nThe project's own rules. Follow them where your brief does not say otherwise."
            return f"{heading}\n\n{defused(shorten(rules, _LONGEST_RULES))}{rest}"
        return None
