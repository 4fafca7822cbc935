"""Each Session's private temp folder. An Assignment's lasts for its Turn, an Orchestrator's until the Host restarts."""

import asyncio
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from botharness.core.events import Events
from botharness.core.files import sweep
from botharness.core.profile import Profile
from botharness.core.services import Lifecycle
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, SessionId
from botharness.engine.sessions.turn import TurnOver


class TempFolders(Lifecycle):
    def __init__(self, profile: Profile, events: Events) -> None:
        self._parent = profile.temps
        self._folders: dict[SessionId, Path] = {}
        events.subscribe(TurnOver, self._turn_over)

    async def start(self) -> None:
        with suppress(OSError):
            for left_over in self._parent.iterdir():
                discard(left_over)

    def of(self, session: Session) -> Path:
        """The name is short because sockets are made here, and never reused because removal takes a while."""
        return self._folders.setdefault(session.id, self._parent / token_hex(6))

    def _turn_over(self, event: TurnOver) -> None:
        if event.session.role != ORCHESTRATOR and (folder := self._folders.pop(event.session.id, None)):
            discard(folder)


def discard(folder: Path) -> None:
    asyncio.get_running_loop().run_in_executor(None, sweep, folder)
