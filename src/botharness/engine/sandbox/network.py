"""A command's network: its Bot's loopback, a port that leads to the Host's proxy, and whom it trusts."""

import asyncio
import socket
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from botharness.core.errors import Refusal
from botharness.core.files import write_atomically
from botharness.core.profile import Profile
from botharness.core.services import Environment
from botharness.engine.sandbox import trust
from botharness.engine.sandbox.backends.base import SandboxName
from botharness.engine.sandbox.command import Command
from botharness.engine.sandbox.loopback import Loopbacks
from botharness.engine.sandbox.view import View

_NODE_PROXY = Path(__file__).resolve().with_name("node_proxy.cjs")


class Opening(NamedTuple):
    """What a `Gateway` gives one command."""

    variables: Mapping[str, str]
    #: Takes over a connection to the proxy. None if the command needs no proxy.
    serve: Callable[[socket.socket], object] | None
    #: The certificate with which the proxy answers for sites that get a secret.
    authority: bytes
    #: Fills as the command runs.
    notes: Sequence[str]


class Gateway(ABC):
    """The Host has one, and a worker has none."""

    @abstractmethod
    def opened(self, bot: str, command: Command, *, any_site: bool) -> AbstractAsyncContextManager[Opening]: ...


class Network:
    def __init__(
        self, environment: Environment, profile: Profile, loopbacks: Loopbacks, gateways: list[Gateway]
    ) -> None:
        self._environment = environment
        self._temps = profile.temps
        self._gateways = gateways
        self._loopbacks = loopbacks
        self._bundles: dict[bytes, Path] = {}
        self._bundling = asyncio.Lock()

    @asynccontextmanager
    async def joined(
        self, bot: str, command: Command, sandbox: SandboxName, view: View
    ) -> AsyncIterator[tuple[View, Sequence[str]]]:
        """Yields the view to run the command with, and notes for its result."""
        if command.reveal and not self._gateways:
            raise Refusal("on-a-worker", "Secrets stay on the Host, so a command on a worker cannot have one.")
        is_apart = sandbox == "bubblewrap" and not view.network
        loopback = await self._loopbacks.ensure(bot) if is_apart else None
        async with AsyncExitStack() as stack:
            opening, port = Opening({}, None, b"", ()), None
            for gateway in self._gateways:
                opening = await stack.enter_async_context(gateway.opened(bot, command, any_site=view.network))
            variables, rules = dict(opening.variables), dict(view.rules)
            if opening.serve and (loopback or not is_apart):
                listener = stack.enter_context(await loopback.new_socket() if loopback else socket.socket())
                port = _listen(listener, opening.serve)
                stack.callback(asyncio.get_running_loop().remove_reader, listener.fileno())
                variables |= _proxy_variables(port)
                rules |= {_NODE_PROXY: "read"} if rules else {}
            if opening.authority or any(map(self._environment.get, trust.VARIABLES)):
                async with self._bundling:  # A file that is replaced while a sandbox starts cannot be mounted.
                    bundle = await asyncio.to_thread(self._bundle, opening.authority)
                variables |= dict.fromkeys(trust.VARIABLES, str(bundle))
                rules |= {bundle: "read"} if rules else {}
            entry, environment = loopback.entry if loopback else (), {**view.environment, **variables}
            yield replace(view, rules=rules, environment=environment, entry=entry, proxy_port=port), opening.notes

    def _bundle(self, authority: bytes) -> Path:
        file = self._bundles.setdefault(authority, self._temps / token_hex(6) / "authorities.pem")
        if not file.exists():
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(file, trust.bundle(self._environment) + authority)
        return file


def _listen(listener: socket.socket, serve: Callable[[socket.socket], object]) -> int:
    def accept() -> None:
        with suppress(OSError):
            serve(listener.accept()[0])

    listener.bind(("127.0.0.1", 0))
    listener.listen(128)
    listener.setblocking(False)
    asyncio.get_running_loop().add_reader(listener.fileno(), accept)
    return int(listener.getsockname()[1])


def _proxy_variables(port: int) -> dict[str, str]:
    url = f"http://127.0.0.1:{port}"
    variables = {"http_proxy": url, "https_proxy": url, "no_proxy": "localhost,127.0.0.1,::1,0.0.0.0"}
    node = {"NODE_USE_ENV_PROXY": "1", "NODE_OPTIONS": f'--require "{_NODE_PROXY}"'}
    return variables | {name.upper(): value for name, value in variables.items()} | node
