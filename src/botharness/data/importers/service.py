"""Previews and imports. The readers are imported when they are first needed."""

import asyncio
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from botharness.bots.identity import store as bots
from botharness.bots.identity.directory import Bot
from botharness.bots.identity.store import Identity, Slug
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.services import Environment
from botharness.core.settings import Setting
from botharness.core.staging import staging
from botharness.core.transaction import Reader, Transaction
from botharness.data.importers import peers
from botharness.data.importers.peers import Peer
from botharness.data.sharing.arrivals import Arrivals
from botharness.data.sharing.records import SharedSchedule, SkippedFile

if TYPE_CHECKING:
    from botharness.data.importers.agent import Agent
    from botharness.data.importers.source import Source

#: The Bot that was last made of each agent.
_IMPORTED = Setting[dict[str, Slug]]("imported-agents", dict[str, Slug], {})


class AgentPreview(Record, frozen=True):
    id: str
    name: str
    #: The files at the top of its Memory, and each folder with how many it holds.
    memory: list[str]
    skills: list[str]
    schedules: list[SharedSchedule]
    #: What comes over, but will not be quite as it was.
    notes: list[str]
    skipped: list[SkippedFile]
    #: The Bot that an earlier import made, while it exists.
    imported_as: Slug | None = None


class ImportPreview(Record, frozen=True):
    folder: str
    agents: list[AgentPreview]
    #: What belongs to no one agent.
    skipped: list[SkippedFile]


class Importer:
    def __init__(self, db: Database, profile: Profile, arrivals: Arrivals, environment: Environment) -> None:
        self._db = db
        self._profile = profile
        self._arrivals = arrivals
        self._environment = environment

    async def preview(self, peer: Peer, folder: str) -> ImportPreview:
        source = await asyncio.to_thread(self._read, peer, folder)
        previews = []
        for agent in source.agents:
            usable, unusable = await self._arrivals.usable(agent.schedules)
            before = self._db.read(_imported_as, _key(peer, agent))
            skipped = agent.skipped + unusable
            previews.append(
                AgentPreview(agent.id, agent.name, _outline(agent), agent.skills, usable, agent.notes, skipped, before)
            )
        return ImportPreview(str(source.root), previews, source.skipped)

    async def import_agent(self, peer: Peer, folder: str, agent_id: str, *, again: bool) -> Bot:
        source = await asyncio.to_thread(self._read, peer, folder)
        agent = next((each for each in source.agents if each.id == agent_id), None)
        if agent is None:
            raise NotFound("There is no agent {agent_id!r} in {root}.", agent_id=agent_id, root=source.root)
        key = _key(peer, agent)

        def remember(tx: Transaction, slug: Slug) -> None:
            if not again and (before := _imported_as(tx, key)):
                raise Refusal("duplicate", "{name} was imported before, as {before}.", name=agent.name, before=before)
            _IMPORTED.set(tx, _IMPORTED.get(tx) | {key: slug})

        from botharness.data.importers import reading

        identity = Identity.typed(agent.name.strip()[:80] or peers.NAMES[peer], [], agent.description[:2000])
        usable, _ = await self._arrivals.usable(agent.schedules)
        async with staging(self._profile) as staged:
            await asyncio.to_thread(reading.write, agent, memory := staged / "memory")
            message = f"Import from {peers.NAMES[peer]}"
            return await self._arrivals.admit(identity, memory, usable, message=message, also=remember)

    def _read(self, peer: Peer, typed: str) -> "Source":
        from botharness.data.importers import reading

        environment = self._environment
        folder = peers.expanded(typed.strip(), environment) if typed.strip() else peers.usual_folder(peer, environment)
        if not folder.is_absolute():
            raise InvalidInput("Give the folder's full path, as in ~/{folders}.", folders=peers.FOLDERS[peer][0])
        return reading.read(peer, Path(folder), environment)


def _key(peer: Peer, agent: "Agent") -> str:
    return f"{peer} {agent.id} {agent.folder}"


def _imported_as(db: Reader, key: str) -> Slug | None:
    slug = _IMPORTED.get(db).get(key)
    return slug if any(bot.slug == slug for bot in bots.every(db)) else None


def _outline(agent: "Agent") -> list[str]:
    folders = Counter(path.partition("/")[0] for path in agent.files if "/" in path and not path.startswith("skills/"))
    return [
        *sorted(path for path in agent.files if "/" not in path),
        *(f"{name}/ ({n})" for name, n in folders.items()),
    ]
