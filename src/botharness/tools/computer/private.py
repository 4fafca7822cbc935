"""The sandbox as a place for a desktop. It is given no Grant, and no folder of any Bot."""

import asyncio
import os
import shutil
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.files import sweep
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.engine.files.roots import Root
from botharness.engine.sandbox.probe import Probed
from botharness.engine.sandbox.process import Launch
from botharness.engine.sandbox.view import is_under
from botharness.tools.computer.enclosure import Child, Enclosure, spawned

_PACKAGES = {"Xvfb": "xvfb", "openbox": "openbox"}


class Sandboxed(Enclosure):
    def __init__(self, profile: Profile, probed: Callable[[], Awaitable[Probed]]) -> None:
        self._profile = profile
        self._probed = probed

    async def check(self) -> None:
        if sys.platform != "linux":
            raise Refusal("computer-unavailable", "A private desktop needs Linux. Choose another in Settings.")
        # Only a network namespace keeps other programs from the X socket.
        if (await self._probed()).status.name != "bubblewrap":
            raise Refusal("no-sandbox", "A private desktop needs bubblewrap. Run botharness doctor.")
        if missing := [package for program, package in _PACKAGES.items() if not shutil.which(program)]:
            advice = Sentence("Install them, as with: apt install {missing} libxtst6 xterm", missing=" ".join(missing))
            raise Refusal("computer-unavailable", "A private desktop needs Xvfb and Openbox. {advice}", advice=advice)

    @asynccontextmanager
    async def run(self, argv: Sequence[str]) -> AsyncIterator[Child]:
        await self.check()
        launch = await asyncio.to_thread(self._launch, await self._probed(), argv)
        program, *options = launch.argv
        if os.geteuid() == 0:  # Terminals fail as a root that has no rights.
            options = ["--uid", "1000", "--gid", "1000", *options]
        async with spawned([program, *options], launch.environment, launch.descriptors) as child:
            yield child

    def _launch(self, probed: Probed, argv: Sequence[str]) -> Launch:
        home, temp = (self._profile.home / "computer" / name for name in ("home", "tmp"))
        sweep(temp)
        for folder in (home, temp):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        view = probed.machine.view(
            [Root(home, writable=True)], cwd=home, temp=temp, home=home, profile=self._profile.home
        )
        # The Host's own Python is known to be new enough.
        if argv[0] == self.python and is_under(own := Path(os.path.realpath(sys.executable)), view.rules):
            argv = [str(own), *argv[1:]]
        kept = {name: value for name, value in view.environment.items() if name not in ("TERM", "PAGER", "GIT_EDITOR")}
        return probed.sandbox.launch(replace(view, environment=kept | {"HOME": str(home), "SHELL": "/bin/bash"}), argv)
