"""Tells a Bot, in the result of the call that did it, that a file of its prompt has grown past its budget."""

import asyncio

from botharness.bots.soul import core_files
from botharness.bots.soul.core_files import CoreFile
from botharness.core.profile import Profile
from botharness.engine.sessions.hooks import Inspector
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class Overfilling(Inspector):
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._told: dict[str, list[CoreFile]] = {}

    async def remark(self, session: Session) -> str | None:
        if session.role != ORCHESTRATOR:
            return None
        files = await asyncio.to_thread(core_files.usage, self._profile.memory(session.owner))
        told, self._told[session.owner] = self._told.get(session.owner, []), files
        return " ".join(
            f"{file.name} is now over {file.budget} characters, and will be cut from line {file.left_out.from_line}. "
            "Shorten it, or move details to other files."
            for file in files
            if file.left_out and file not in told
        )
