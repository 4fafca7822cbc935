"""A place apart from the Host, with a home folder that lasts: the sandbox, or a container."""

import asyncio
import socket
from abc import ABC, abstractmethod
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from importlib.resources import files

from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.tasks import cancel_and_wait
from botharness.core.text import shorten
from botharness.tools.computer.guest.tunnel import Connect, Connection, Tunnel

_START_SECONDS = 60
_EXIT_SECONDS = 10
#: Makes modules of the sources that it is given, and runs the last. It exits without waiting for their threads.
_LOADER = """
import asyncio, json, os, sys, types
for name, source in json.loads(sys.argv[1]).items():
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name, "exec"), vars(module))
asyncio.new_event_loop().run_until_complete(module.main(*sys.argv[2:]))
os._exit(0)
"""


class Child:
    """A process that ends when its standard input does."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin
        assert process.stdout
        self.process, self.stdin, self.stdout = process, process.stdin, process.stdout
        self._last_words = asyncio.create_task(self._listen())

    async def complaint(self) -> str:
        """The last line of its error output."""
        done, _ = await asyncio.wait([self._last_words], timeout=2)
        lines = self._last_words.result().decode(errors="replace").splitlines() if done else []
        said = [line.strip() for line in lines if line.strip() and "--help'" not in line]
        return shorten(said[-1], 400) if said else Sentence("it gave no reason")

    async def end(self) -> None:
        self.stdin.close()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_EXIT_SECONDS):
                    await self.process.wait()
        finally:
            with suppress(ProcessLookupError):
                self.process.kill()
            self._last_words.cancel()

    async def _listen(self) -> bytes:
        assert self.process.stderr
        tail = b""
        while data := await self.process.stderr.read(1 << 16):
            tail = (tail + data)[-2000:]
        return tail


@asynccontextmanager
async def spawned(
    argv: Sequence[str], environment: Mapping[str, str], descriptors: Sequence[int] = (), *, limit: int = 1 << 16
) -> AsyncIterator[Child]:
    try:
        process = await asyncio.create_subprocess_exec(
            *argv,
            env=dict(environment),
            pass_fds=descriptors,
            start_new_session=True,
            limit=limit,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
        )
    except OSError as error:
        raise Refusal("computer-failed", "{argv} could not be started: {cause}.", argv=argv[0], cause=error) from error
    child = Child(process)
    try:
        yield child
    finally:
        await child.end()


class Enclosure(ABC):
    python = "python3"

    @abstractmethod
    async def check(self) -> None:
        """Raises `Refusal` with what to install."""

    @abstractmethod
    def run(self, argv: Sequence[str]) -> AbstractAsyncContextManager[Child]:
        """In the home folder, with no network. Whatever it starts ends with it."""


class Guest:
    """The Host's end of a guest program. Other programs run beside that one, so nothing it says is trusted."""

    def __init__(self, greeting: str, tunnel: Tunnel) -> None:
        self.greeting = greeting
        self.tunnel = tunnel
        self.life = asyncio.create_task(tunnel.run())

    async def connect(self) -> Connection:
        near, far = socket.socketpair()
        self.tunnel.carry(*await asyncio.open_connection(sock=far))
        return await asyncio.open_connection(sock=near)


@asynccontextmanager
async def guest_in(
    enclosure: Enclosure, modules: Sequence[str], arguments: Sequence[str] = (), *, way_out: Connect | None
) -> AsyncIterator[Guest]:
    """Runs `main` of the last of `modules`. Its connections to its proxy port are joined to `way_out`."""
    sources = await asyncio.to_thread(_sources, ["tunnel", *modules])
    async with enclosure.run([enclosure.python, "-I", "-S", "-c", _LOADER, sources, *arguments]) as child:
        greeting = b""
        with suppress(TimeoutError):
            async with asyncio.timeout(_START_SECONDS):
                greeting = await child.stdout.readline()
        if not greeting:
            raise Refusal("computer-failed", "It did not start: {cause}", cause=await child.complaint())
        guest = Guest(greeting.decode().strip(), Tunnel(child.stdout, child.stdin, way_out, is_host=True))
        try:
            yield guest
        finally:
            await cancel_and_wait(guest.life)


def _sources(modules: Sequence[str]) -> str:
    package = "botharness.tools.computer.guest"
    return to_json({f"{package}.{name}": (files(package) / f"{name}.py").read_text("utf-8") for name in modules})
