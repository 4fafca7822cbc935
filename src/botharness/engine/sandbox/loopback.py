"""A network namespace that one Bot's commands share. Only descriptors keep it, so an idle one costs no process."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import weakref
from collections import deque
from contextlib import suppress
from pathlib import Path

from botharness.core.services import Lifecycle
from botharness.core.streams import Stream

_MAKER = [sys.executable, "-I", "-S", str(Path(__file__).with_name("socket_maker.py"))]
_BATCH = 16
#: How many commands back a loopback is kept that nothing runs in.
_RECENT = 16
_SECONDS = 20


class Loopback:
    def __init__(self) -> None:
        """Blocks. Raises `OSError` where a namespace cannot be made or joined."""
        bwrap, nsenter = shutil.which("bwrap"), shutil.which("nsenter")
        if not bwrap or not nsenter:
            raise FileNotFoundError("bwrap and nsenter")
        enclosed = [bwrap, "--unshare-user", "--ro-bind", "/", "/"]
        namespaces, sockets = _make([*enclosed, "--unshare-net"], socket.AF_INET)
        self._spare = {socket.AF_INET: sockets, socket.AF_INET6: []}
        self.close = weakref.finalize(self, _release, namespaces, self._spare)
        user, net = (f"/proc/{os.getpid()}/fd/{each}" for each in namespaces)
        #: Runs the program that follows it in the namespace.
        self.entry = [nsenter, "--preserve-credentials", f"--user={user}", f"--net={net}"]
        _run([*self.entry, *enclosed, "true"], subprocess.DEVNULL)

    async def new_socket(self, family: socket.AddressFamily = socket.AF_INET) -> socket.socket:
        """A socket stays in the namespace that it was made in, whoever binds or connects it."""
        while not self._spare[family]:
            namespaces, sockets = await asyncio.to_thread(_make, self.entry, family)
            _release(namespaces, {})
            self._spare[family].extend(sockets)
        return self._spare[family].pop()

    async def connect(self, port: int) -> Stream:
        for family, address in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
            with suppress(OSError), await self.new_socket(family) as connection:
                connection.setblocking(False)
                await asyncio.get_running_loop().sock_connect(connection, (address, port))
                return await asyncio.open_connection(sock=connection.dup())
        raise ConnectionRefusedError


class Loopbacks(Lifecycle):
    def __init__(self) -> None:
        self.by_bot: weakref.WeakValueDictionary[str, Loopback] = weakref.WeakValueDictionary()
        self._recent: deque[Loopback] = deque(maxlen=_RECENT)
        self._making = asyncio.Lock()

    async def ensure(self, bot: str) -> Loopback | None:
        async with self._making:
            with suppress(OSError):  # The command then gets a network of its own, which leads nowhere.
                loopback = self.by_bot[bot] = self.by_bot.get(bot) or await asyncio.to_thread(Loopback)
                self._recent.append(loopback)
                return loopback
        return None

    async def close(self) -> None:
        while self.by_bot:
            self.by_bot.popitem()[1].close()


def _make(inside: list[str], family: int) -> tuple[list[int], list[socket.socket]]:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        _run([*inside, *_MAKER, str(int(family)), str(_BATCH)], theirs.fileno())
        descriptors = socket.recv_fds(ours, 1, _BATCH + 2)[1]
    for each in descriptors:
        os.set_inheritable(each, False)
    return descriptors[:2], [socket.socket(fileno=each) for each in descriptors[2:]]


def _run(argv: list[str], stdin: int) -> None:
    try:
        subprocess.run(argv, stdin=stdin, capture_output=True, check=True, timeout=_SECONDS)
    except subprocess.SubprocessError as error:
        raise OSError("The Bot's loopback network could not be set up") from error


def _release(namespaces: list[int], spare: dict[socket.AddressFamily, list[socket.socket]]) -> None:
    for namespace in namespaces:
        os.close(namespace)
    for sockets in spare.values():
        for each in sockets:
            each.close()
