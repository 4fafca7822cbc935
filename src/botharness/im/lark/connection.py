"""The long connection: the SDK's client, run on the Host's loop.

Its `start` takes over one process-wide loop for good, and its handlers cannot await. So this starts the client's parts
itself, and holds each acknowledgement back until its event is stored. All that goes over the wire is the SDK's.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

from lark_channel.channel.config import SecurityConfig
from lark_channel.core import LogLevel
from lark_channel.ws import client as sdk
from lark_channel.ws.const import EXCEED_CONN_LIMIT
from lark_channel.ws.exception import ClientException, ServerException
from websockets.exceptions import WebSocketException

from botharness.core.connection_faults import cause_without_text
from botharness.im.adapter import BadCredentials, PlatformError
from botharness.im.lark.api import Api
from botharness.im.network import proxy_for

logger = logging.getLogger(__name__)

_SECONDS_TO_CONNECT = 15
_MOST_IN_FLIGHT = 1024

_tasks: ContextVar[asyncio.TaskGroup] = ContextVar("tasks")
#: The SDK gives each frame a task, in which it calls the handler and then writes the acknowledgement.
_unstored: ContextVar[bytes | None] = ContextVar("unstored", default=None)

# Each task that the SDK starts belongs to one connection, and ends with it.
sdk.loop = SimpleNamespace(create_task=lambda work: _tasks.get().create_task(work))


class Connection(sdk.Client):  # type: ignore[misc]
    def __init__(self, api: Api, store: Callable[[bytes], Awaitable[None]]) -> None:
        super().__init__(
            api.app_id,
            api.app_secret,
            LogLevel.CRITICAL,  # It logs the connection's address, which holds a ticket.
            event_handler=SimpleNamespace(_do_without_validation=_note),
            domain=api.base_url,
            auto_reconnect=False,
            proxy_url=(proxy := proxy_for(api.base_url)),
            trust_env_proxy=bool(proxy),
            handshake_timeout=_SECONDS_TO_CONNECT,
            security=SecurityConfig(mode="strict", max_concurrent_ws_handlers=_MOST_IN_FLIGHT),
        )
        self._api = api
        self._store = store
        self._address = ""

    async def run(self, connected: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Acknowledges each event once `store` has returned, and runs `connected` meanwhile. It ends by raising."""
        name = self._api.brand.name
        try:
            await self._discover()
            await self._hold(connected)
        except (ClientException, ServerException) as error:
            raise PlatformError("{name} refused the connection ({cause}).", name=name, cause=error) from None
        except (OSError, WebSocketException, ValueError, KeyError) as error:
            # Neither chained nor quoted: the error may hold the address.
            raise PlatformError(
                "The connection to {name} failed ({cause}).", name=name, cause=cause_without_text(error)
            ) from None

    async def _discover(self) -> None:
        try:
            self._address = await asyncio.to_thread(super()._get_conn_url, timeout=_SECONDS_TO_CONNECT)
        except ClientException as error:
            if error.code == EXCEED_CONN_LIMIT:
                raise
            raise BadCredentials(
                "{name} refused ({cause}). {key_advice}",
                name=self._api.brand.name,
                cause=error,
                key_advice=self._api.key_advice,
            ) from None
        self._proxy_url = proxy_for(self._address)

    async def _hold(self, connected: Callable[[], Coroutine[Any, Any, None]]) -> None:
        pinging = None
        try:
            async with asyncio.TaskGroup() as tasks:
                _tasks.set(tasks)
                await self._connect()
                pinging = asyncio.create_task(self._ping_loop())
                await connected()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            if pinging:
                self._ping_interval = 0  # Cancelled in mid-ping, it would first sleep for one more.
                pinging.cancel()
            await self._disconnect()

    def _get_conn_url(self, *, timeout: float | None = None) -> str:
        """The SDK's blocks, so `_discover` has called it on a thread."""
        return self._address

    async def _write_message(self, data: bytes) -> None:
        if (event := _unstored.get()) is not None:
            _unstored.set(None)  # Tasks that start from here would inherit it.
            try:
                await self._store(event)
            except Exception:
                logger.exception("An event from %s was not recorded, and will come again", self._api.brand.name)
                return
        await super()._write_message(data)


def _note(event: bytes) -> None:
    _unstored.set(event)
