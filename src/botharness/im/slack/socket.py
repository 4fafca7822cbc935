"""Socket Mode, with one of the SDK's clients for each connection.

Left to reconnect by itself, a client tells nobody that it is down or that its token was revoked. So the Host does that.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from botharness.core.sentences import Sentence
from botharness.im.adapter import BadCredentials, PlatformError
from botharness.im.network import FAULTS, proxy_for
from botharness.im.slack.api import Api

_PING_SECONDS = 10
_SECONDS_TO_CONNECT = 15
#: The SDK calls no listener when a line breaks.
_CHECK_SECONDS = 0.5
#: Slack warns about ten seconds before it closes a connection.
_OVERLAP_SECONDS = 15

#: The SDK logs a connection's address, which holds a ticket, and at times whole messages.
_unlogged = logging.getLogger(f"{__name__}.sdk")
_unlogged.disabled = True


class _Client(SocketModeClient):
    def __init__(self, api: Api, url: str) -> None:
        proxy = proxy_for(url)
        super().__init__(api.app_token, _unlogged, api.web, auto_reconnect_enabled=False, ping_interval=_PING_SECONDS)
        self.wss_uri, self.proxy = url, proxy
        #: Why Slack is about to close this connection.
        self.farewell: str | None = None

    async def run_message_listeners(self, message: dict[str, Any], raw_message: str) -> None:
        if message.get("type") == "disconnect":
            self.farewell = str(message.get("reason"))
        else:
            await super().run_message_listeners(message, raw_message)

    async def open(self) -> None:
        try:
            async with asyncio.timeout(_SECONDS_TO_CONNECT):
                await self.connect()  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise PlatformError("Slack's API answers, but its WebSocket does not. A firewall may block it.") from None

    async def wait_for_end(self) -> None:
        """Returns if Slack has planned it."""
        while not self.farewell and await self.is_connected():  # noqa: ASYNC110 (there is no event to wait for)
            await asyncio.sleep(_CHECK_SECONDS)
        if self.farewell == "link_disabled":
            raise BadCredentials("Socket Mode is off for this Slack app. Switch it on under Settings, then reconnect.")
        if self.farewell not in ("warning", "refresh_requested"):
            raise PlatformError(
                "The connection to Slack was lost ({farewell}).",
                farewell=self.farewell or Sentence("no reason given"),
            )


class Socket:
    def __init__(self, api: Api, commit: Callable[[SocketModeRequest], Awaitable[None]]) -> None:
        self._api = api
        self._commit = commit
        self._opened = asyncio.Event()
        self._tasks = asyncio.TaskGroup()

    async def receive(self, once_connected: Callable[[], Awaitable[None]]) -> None:
        """Runs through Slack's planned refreshes, until the connection is lost or a commit fails."""
        try:
            async with self._tasks:
                self._tasks.create_task(self._once_open(once_connected))
                while True:
                    self._tasks.create_task(self._hold(retired := asyncio.Event()))
                    await retired.wait()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _once_open(self, action: Callable[[], Awaitable[None]]) -> None:
        await self._opened.wait()
        await action()

    async def _hold(self, retired: asyncio.Event) -> None:
        client = _Client(self._api, await self._api.socket_url())
        client.socket_mode_request_listeners.append(self._take)
        try:
            await client.open()
            self._opened.set()
            await client.wait_for_end()
            retired.set()
            await asyncio.sleep(_OVERLAP_SECONDS)
        finally:
            await client.close()  # type: ignore[no-untyped-call]

    async def _take(self, client: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        """In a task of ours, because the SDK would swallow a failed commit."""

        async def commit_and_acknowledge() -> None:
            await self._commit(request)
            with suppress(*FAULTS):
                await client.send_socket_mode_response(SocketModeResponse(request.envelope_id))

        work = commit_and_acknowledge()
        try:
            self._tasks.create_task(work)
        except RuntimeError:  # The connection is ending, and Slack will send this again.
            work.close()
