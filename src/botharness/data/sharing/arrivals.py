"""Makes a new Bot from files and schedules that came from elsewhere. It gets no Grant, rule, key or connector."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime
from importlib import import_module
from pathlib import Path

from botharness.agent.schedules import commands
from botharness.agent.schedules.cadence import settle
from botharness.agent.schedules.store import ScheduleCheck
from botharness.bots.identity.directory import Bot, Directory
from botharness.bots.identity.registry import Registry
from botharness.bots.identity.store import Identity, Slug
from botharness.bots.soul.transport import Transport
from botharness.chat.messaging import channels
from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.services import Environment
from botharness.core.text import require_body
from botharness.core.transaction import Reader, Transaction
from botharness.data.sharing.records import SharedSchedule, SkippedFile


class Arrivals:
    def __init__(
        self, db: Database, registry: Registry, directory: Directory, environment: Environment, clock: Clock
    ) -> None:
        self._db = db
        self._registry = registry
        self._directory = directory
        self._clock = clock
        self._transport = Transport(environment, clock)

    async def usable(self, schedules: Sequence[SharedSchedule]) -> tuple[list[SharedSchedule], list[SkippedFile]]:
        return await self._db.read_on_thread(_usable, schedules, self._clock.now())

    async def admit(
        self,
        identity: Identity,
        files: Path,
        schedules: Sequence[SharedSchedule],
        *,
        message: str,
        bundle: Path | None = None,
        also: Callable[[Transaction, Slug], None] = lambda tx, slug: None,
    ) -> Bot:
        """`files` is in `staging`, and becomes the Memory. The Bot and its schedules commit together."""
        await asyncio.to_thread(import_module, "botharness.data.sharing.first_commit")  # Loading libgit2 takes a while.
        from botharness.data.sharing import bundles, first_commit

        pack, refs = await asyncio.to_thread(first_commit.init, files), None
        if bundle:
            refs = await asyncio.to_thread(bundles.split, bundle, pack)
            try:
                await self._transport.run("index-pack", "--strict", str(pack), cwd=files)
            except Refusal as refusal:
                raise bundles.damaged(refusal.message.rstrip(".")) from refusal
        await asyncio.to_thread(first_commit.commit, files, refs, message)

        def finish(tx: Transaction, slug: Slug) -> None:
            for each in schedules:
                _add_paused(tx, slug, each)
            also(tx, slug)

        return self._directory.one(await self._registry.create_with(identity, files.rename, also=finish)).bot


def _usable(
    db: Reader, schedules: Sequence[SharedSchedule], now: datetime
) -> tuple[list[SharedSchedule], list[SkippedFile]]:
    kept, skipped = list[SharedSchedule](), list[SkippedFile]()
    for each in schedules:
        try:
            if len(kept) == commands.MOST_PER_BOT:
                raise Refusal("limit-reached", "A Bot can have {limit} schedules.", limit=commands.MOST_PER_BOT)
            require_body(each.title, Sentence("The title"))
            require_body(each.prompt, Sentence("The prompt"))
            cadence = settle(each.cadence, time_zone.of_human(db))
            if cadence.at and datetime.fromisoformat(cadence.at) <= now:
                raise Refusal("over", "Its time has passed.")
            commands.first_time(db, cadence, now)
            kept.append(each)
        except Refusal as refusal:
            skipped.append(SkippedFile(f"Schedule “{each.title}”", refusal.sentence))
    return kept, skipped


def _add_paused(tx: Transaction, slug: Slug, shared: SharedSchedule) -> None:
    """As the Bot's own, so that the prompt does not pass for the Human's words. A check gets the sandbox alone."""
    check = ScheduleCheck(shared.check) if shared.check else None
    fields = commands.Changes(
        shared.title, shared.prompt, shared.cadence, enabled=False, verbatim=shared.verbatim, check=check
    )
    commands.create(tx, "bot", slug, channels.ensure_dm(tx, slug), fields)
