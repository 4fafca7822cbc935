"""A container for each profile of the managed Browser, apart from the Computer's."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from typing import TYPE_CHECKING

from botharness.core.profile import Profile
from botharness.core.services import Environment
from botharness.tools.browser.places import PREFERENCES, Place, switches

if TYPE_CHECKING:
    from botharness.tools.computer.container import Container


class ContainerPlace(Place):
    name = "container"

    def __init__(self, profile: Profile, environment: Environment) -> None:
        self._profile = profile
        self._environment = environment
        self._running: dict[str, AsyncExitStack] = {}

    async def start(self, profile: str, proxy_port: int) -> str:
        from botharness.tools.computer.enclosure import guest_in
        from botharness.tools.computer.guest.tunnel import PROXY_PORT

        arguments = [PREFERENCES.decode(), *switches(PROXY_PORT)]
        way_out = partial(asyncio.open_connection, "127.0.0.1", proxy_port)
        async with AsyncExitStack() as stack:
            guest = await stack.enter_async_context(
                guest_in(self._container(profile), ["chromium"], arguments, way_out=way_out)
            )

            def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
                server.close()  # DevTools asks for no password, so Playwright's connection is the only one.
                guest.tunnel.carry(reader, writer)

            server = await asyncio.start_server(admit, "127.0.0.1", 0)
            stack.callback(server.close)
            self._running[profile] = stack.pop_all()
        return f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/{guest.greeting.lstrip('/')}"

    async def stop(self, profile: str) -> None:
        if stack := self._running.pop(profile, None):
            await stack.aclose()

    async def erase(self, profile: str) -> None:
        await self._container(profile).erase()

    def _container(self, profile: str) -> "Container":
        from botharness.tools.computer.container import Container

        return Container(self._profile, self._environment, f"browser-{profile}")
