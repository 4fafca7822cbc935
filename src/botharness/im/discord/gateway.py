"""One Gateway session, resumed after each break for as long as Discord keeps it.

The SDK's own loop would start a new session without a word, and what was said in between would be lost.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from yarl import URL

from botharness.core.sentences import Sentence
from botharness.im.adapter import BadCredentials, PlatformError, Sink
from botharness.im.discord.api import Client, Json, bad_token
from botharness.im.network import FAULTS, CallFailed

#: Read from the JSON, so that a new kind of message needs no new SDK.
_OURS = ("MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE", "MESSAGE_DELETE_BULK", "INTERACTION_CREATE")
#: The SDK reads these first.
_SHARED = ("READY", "RESUMED", "GUILD_CREATE", "CHANNEL_CREATE")
_SECONDS_BEFORE_RESUMING = (0, 0.2, 1, 2, 4, 8, 15, 30)
_SECONDS_TO_CONNECT, _SECONDS_TO_CLOSE = 15, 2
#: Discord resets the token of a bot that uses up its sessions for the day.
_SESSIONS_TO_SPARE = 20
_AUTHENTICATION_FAILED, _DISALLOWED_INTENTS = 4004, 4014


def intent_is_off() -> BadCredentials:
    return BadCredentials("Under Bot in Discord's Developer Portal, turn on Message Content Intent, and try again.")


class Gateway:
    def __init__(self, client: Client, sink: Sink, handle: Callable[[str, Json], Awaitable[None]]) -> None:
        self._client = client
        self._sink = sink
        self._handle = handle
        self._events: deque[tuple[str, Json]] = deque()
        self._socket: DiscordWebSocket | None = None
        self._failures = 0
        parsers = client._connection.parsers
        for name in (*_OURS, *_SHARED):
            parsers[name] = partial(self._note, name, parsers[name] if name in _SHARED else None)

    async def run(self) -> None:
        """Raises when the session ends."""
        _, url, sessions = await self._client.http.get_bot_gateway()
        if sessions["remaining"] <= _SESSIONS_TO_SPARE:
            raise PlatformError("The bot has connected to Discord too often today.", sessions["reset_after"] / 1000)
        try:
            while True:
                await self._receive(URL(url))
                if not (self._socket and self._socket.session_id) or self._failures == len(_SECONDS_BEFORE_RESUMING):
                    raise PlatformError("The connection to Discord was lost.")
                if self._failures:  # One break is routine.
                    self._sink.reconnecting(Sentence("The connection to Discord was lost."))
                await asyncio.sleep(_SECONDS_BEFORE_RESUMING[self._failures])
                self._failures += 1
        except discord.ConnectionClosed as closed:
            refusals = {_AUTHENTICATION_FAILED: bad_token(), _DISALLOWED_INTENTS: intent_is_off()}
            raise refusals.get(closed.code, PlatformError("The connection to Discord was lost.")) from None
        finally:
            await self._close(1000)
            if waiting := self._client._connection._ready_task:
                waiting.cancel()

    async def _receive(self, url: URL) -> None:
        """Until the connection breaks."""
        last = self._socket
        how: dict[str, Any] = {"gateway": url, "initial": True}
        if last:
            how = {"gateway": last.gateway, "resume": True, "session": last.session_id, "sequence": last.sequence}
        with suppress(ReconnectWebSocket, *FAULTS):
            try:
                async with asyncio.timeout(_SECONDS_TO_CONNECT):
                    self._socket = await DiscordWebSocket.from_client(self._client, **how)
            except CallFailed:  # An outage, or a rate limit.
                return
            while True:
                await self._socket.poll_event()
                while self._events:
                    await self._take(*self._events.popleft())
        await self._close(4000)  # With 1000, Discord would end the session.

    def _note(self, name: str, parse: Callable[[Json], None] | None, data: Json) -> None:
        if parse:
            parse(data)
        self._events.append((name, data))

    async def _take(self, name: str, data: Json) -> None:
        if name in ("READY", "RESUMED"):
            self._failures = 0
            self._sink.connected()
        await self._handle(name, data)
        await asyncio.sleep(0)  # Reading a burst would not otherwise give way.

    async def _close(self, code: int) -> None:
        if self._socket:
            with suppress(*FAULTS):
                async with asyncio.timeout(_SECONDS_TO_CLOSE):
                    await self._socket.close(code)
