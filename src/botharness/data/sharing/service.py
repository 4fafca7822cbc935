"""Exporting and importing a Bot. What does the work is imported when it is first needed."""

import asyncio
import re
from pathlib import Path
from typing import TYPE_CHECKING

from botharness.agent.schedules import store as schedules
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Identity, Slug
from botharness.core.database import Database
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.data.sharing.arrivals import Arrivals
from botharness.data.sharing.records import Imported, SharedSchedule

if TYPE_CHECKING:
    from botharness.data.sharing.packing import Packer


class Sharing:
    def __init__(self, db: Database, profile: Profile, secrets: Secrets, arrivals: Arrivals) -> None:
        self._db = db
        self._profile = profile
        self._secrets = secrets
        self._arrivals = arrivals

    async def import_zip(self, file: Path, name: str, file_name: str) -> Imported:
        """`file` is in staging. The name is the one given, or the zip's own, or that of its file."""
        from botharness.data.sharing import unpacking

        memory = file.with_name("memory")
        found = await asyncio.to_thread(unpacking.unpack, file, memory)
        name = name.strip() or found.descriptor.name or re.sub(r"(?i)(-main|-master)?\.zip$", "", file_name).strip()
        identity = Identity.typed(
            name[:80] or "Imported Bot", list(found.descriptor.roles), found.descriptor.description
        )
        usable, unusable = await self._arrivals.usable(found.schedules)
        bot = await self._arrivals.admit(identity, memory, usable, message="Import from a zip", bundle=found.bundle)
        return Imported(bot, found.files, len(usable), found.skipped + unusable)

    async def packer(self, slug: Slug) -> "Packer":
        identity = self._db.read(bots.get, slug).identity
        shared = [
            SharedSchedule(
                each.title, each.prompt, each.cadence, each.check.command if each.check else None, each.verbatim
            )
            for each in self._db.read(schedules.of_bot, slug)
            if each.next_at or not each.enabled  # The others are over.
        ]

        def make() -> "Packer":
            from botharness.data.sharing.packing import Packer

            return Packer(self._profile.memory(slug), identity, shared, self._secrets.redact)

        return await asyncio.to_thread(make)
