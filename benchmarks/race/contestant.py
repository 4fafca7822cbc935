"""What the driver needs of a contestant, and what is the same for all: installing, starting and stopping."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

import aiohttp
import psutil

from benchmarks.kit import process_tree
from benchmarks.race import isolation
from benchmarks.race.wires import WIRES

#: Guards a server that only this race can reach. Some peers refuse a shorter one.
KEY = "race-0123456789abcdef0123456789abcdef"
PATIENCE_SECONDS, STOP_SECONDS = 180, 15


class Contestant(ABC):
    name: str
    is_peer = False
    #: The routes that it can speak, and the one that it is raced on.
    routes = tuple(WIRES)
    route = "compatible"
    model_name = WIRES[route].model_name
    context_tokens = 200_000
    #: Set by `open`, if the contestant tells its client that a crash cut a turn short.
    reports_interruption = False

    def take_route(self, route):
        self.route, self.model_name = route, WIRES[route].model_name

    @abstractmethod
    def install(self): ...

    @abstractmethod
    def configure(self, model_url):
        """Writes its settings under `self.home`, to listen on `self.port`. Returns its command and variables."""

    @abstractmethod
    async def connect(self):
        """A handshake or health check. It is tried again for as long as it raises a connection's or HTTP's error."""

    @abstractmethod
    async def new_conversation(self):
        """Returns the id of a conversation that is ready for a turn."""

    @abstractmethod
    async def open(self, conversation):
        """Makes a conversation from before a restart ready for a turn."""

    @abstractmethod
    def turn(self, conversation, question):
        """An async generator of the answer's text, which ends when the contestant says that the turn is over."""

    def move_in(self, home, model_url, port=None, extra_variables=None):
        self.home, self.port = home, port or free_port()
        (home / "tmp").mkdir(parents=True)
        self._command, variables = self.configure(model_url)
        fresh = {"HOME": home, "TMPDIR": home / "tmp", "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "DO_NOT_TRACK": 1}
        self._environment = {name: str(value) for name, value in (fresh | variables | (extra_variables or {})).items()}

    @asynccontextmanager
    async def running(self):
        """Starts it, and enters the block as soon as it is ready."""
        command, environment = self.confine(self._command, self._environment)
        log = self.home / "output.log"
        self.events, self._listeners = defaultdict(asyncio.Queue), []
        self.http = self.client(f"http://127.0.0.1:{self.port}")
        with log.open("ab") as output:
            self.process = await asyncio.create_subprocess_exec(
                *command, cwd=self.home, env=environment, stderr=output, **self.streams(output)
            )
        try:
            await self._until_ready()
            yield
        except Exception as error:
            error.add_note(f"The last output of {self.name}:\n{log.read_text(errors='replace')[-3000:]}")
            raise
        finally:
            for listener in self._listeners:
                listener.cancel()
            await asyncio.gather(*self._listeners, return_exceptions=True)
            await self.http.close()
            await self._stop()

    def confine(self, command, environment):
        """What to really run, and with which variables."""
        assert not self.is_peer or isolation.is_offline(), "A peer must not run where it has a network."
        return command, environment

    def client(self, url):
        return aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0))

    def streams(self, output):
        return {"stdin": subprocess.DEVNULL, "stdout": output}

    def listen(self, lines, address):
        """Sorts the JSON `lines` of one shared connection into `self.events`, by `address(event)`."""

        async def sort():
            async for line in lines:
                event = json.loads(line)
                self.events[address(event)].put_nowait(event)

        self._listeners.append(asyncio.create_task(sort()))

    async def next_event(self, address):
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await self.events[address].get()

    def kill(self):
        _kill(self._tree())

    async def _until_ready(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                with suppress(aiohttp.ClientError):
                    return await self.connect()
                assert self.process.returncode is None, f"{self.name} exited."
                await asyncio.sleep(0.003)

    async def _stop(self):
        """Gently first, so that the next start is not a recovery."""
        tree = self._tree()
        with suppress(ProcessLookupError, TimeoutError):
            self.process.terminate()
            async with asyncio.timeout(STOP_SECONDS):
                await self.process.wait()
        _kill(tree)
        await self.process.wait()

    def _tree(self):
        try:
            return process_tree(self.process.pid) if self.process.returncode is None else []
        except psutil.NoSuchProcess:
            return []


class Installed(Contestant):
    """From its packages, in a folder of its own."""

    packages: tuple[str, ...]
    #: What else calls for a new install when it changes.
    fingerprint: tuple[str, ...] = ()

    def __init__(self, folder):
        self.folder = folder

    def install(self):
        receipt, order = self.folder / "installed", "\n".join([sys.version, *self.packages, *self.fingerprint])
        if receipt.exists() and receipt.read_text() == order:
            return
        if self.folder.exists() and not receipt.exists():
            sys.exit(f"{self.folder} is not an install that the race made. Move it, or name another --cache.")
        print(f"Installing {self.name} in {self.folder}", file=sys.stderr)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        receipt.touch()
        self.fetch()
        receipt.write_text(order)

    def fetch(self):
        """On the Python that runs us, with its bytecode compiled."""
        self.uv("venv", "--python", sys.executable, "venv")
        self.uv("pip", "install", "--python", "venv", "--compile-bytecode", *self.packages)

    def uv(self, *arguments):
        subprocess.run(["uv", "--quiet", *arguments], cwd=self.folder, check=True)


class Peer(Installed):
    is_peer = True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def write_json(file, settings):
    """JSON is also YAML."""
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(settings))
    return file


def _kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
