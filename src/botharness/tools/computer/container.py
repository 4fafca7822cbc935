"""Docker or Podman as a place for a desktop or a browser. No folder of the Host is mounted, and no port published."""

import asyncio
import os
import secrets
import shlex
import shutil
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.files import write_atomically
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.tools.computer.enclosure import Child, Enclosure, spawned
from botharness.tools.computer.guest.tunnel import PROXY_PORT

_IMAGE = "localhost/botharness-computer"
_HOME = "/home/bot"
_ENGINE_SECONDS = 30
_CONFINED = (
    *("--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--user=1000:1000"),
    *("--memory=2g", "--pids-limit=1024", "--shm-size=512m", "--log-driver=none"),
    # Either engine would pass on the Host's own proxy settings, and any password in them.
    *(f"--env={form(f'{kind}_proxy')}=" for kind in ("http", "https", "ftp", "no") for form in (str.lower, str.upper)),
    *(f"--env={name}=socks5h://127.0.0.1:{PROXY_PORT}" for name in ("all_proxy", "ALL_PROXY")),
)


class Container(Enclosure):
    def __init__(self, profile: Profile, environment: Mapping[str, str], purpose: str) -> None:
        #: Holds the name of the container and its volume, which thus follow a Profile that is moved.
        self._record = profile.home / "computer" / "volumes" / purpose
        self._environment = {**os.environ, **environment}
        self._image = environment.get("BOTHARNESS_COMPUTER_IMAGE") or _IMAGE

    async def check(self) -> None:
        await self._ask("info")
        try:
            await self._ask("image", "inspect", self._image)
        except Refusal as refusal:
            folder = Path(__file__).with_name("image")
            build = [Path(self._engine()).name, "build", "-t", self._image, "-f", f"{folder}/Containerfile"]
            advice = Sentence("Build it with: {command}", command=shlex.join([*build, str(folder)]))
            raise Refusal("no-image", "The container's image is missing. {advice}", advice=advice) from refusal

    @asynccontextmanager
    async def run(self, argv: Sequence[str]) -> AsyncIterator[Child]:
        await self.check()
        name = await asyncio.to_thread(self._name)
        await self._remove(name)  # One may be left by a Host that was killed.
        command = [self._engine(), "run", "--rm", "--interactive", "--init", "--pull=never", f"--name={name}"]
        command += [*_CONFINED, f"--volume={name}:{_HOME}", f"--workdir={_HOME}", f"--env=HOME={_HOME}"]
        try:
            async with spawned([*command, self._image, *argv], self._environment) as child:
                yield child
        finally:
            await self._remove(name)

    async def erase(self) -> None:
        if await asyncio.to_thread(self._record.exists):
            await self._ask("volume", "rm", "--force", await asyncio.to_thread(self._name))
            await asyncio.to_thread(self._record.unlink)

    def _name(self) -> str:
        if not self._record.exists():
            self._record.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(self._record, f"botharness-{self._record.name}-{secrets.token_hex(4)}".encode())
        return self._record.read_text().strip()

    def _engine(self) -> str:
        chosen = self._environment.get("BOTHARNESS_CONTAINER_ENGINE")
        for name in (chosen,) if chosen else ("podman", "docker"):
            if path := shutil.which(name, path=self._environment.get("PATH")):
                return path
        if chosen:
            raise Refusal(
                "no-engine", "BOTHARNESS_CONTAINER_ENGINE names {chosen}, which is not a program.", chosen=chosen
            )
        raise Refusal("no-engine", "Neither Podman nor Docker is installed. Install one.")

    async def _remove(self, name: str) -> None:
        with suppress(Refusal):
            await self._ask("rm", "--force", name)

    async def _ask(self, *arguments: str) -> None:
        engine = self._engine()
        async with spawned([engine, *arguments], self._environment) as child:
            try:
                async with asyncio.timeout(_ENGINE_SECONDS):
                    await child.stdout.read()
                    if await child.process.wait():
                        raise Refusal(
                            "no-engine", "{name} failed: {cause}", name=Path(engine).name, cause=await child.complaint()
                        )
            except TimeoutError as error:
                raise Refusal("no-engine", "{name} does not answer. Is it running?", name=Path(engine).name) from error
