"""Discord's REST API through its SDK, which keeps to the rate limits that each answer announces."""

import logging
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
import discord
from discord.http import HTTPClient, Route

from botharness.core.sentences import Sentence, joined
from botharness.im.adapter import BadCredentials, Deferred, Failed, PlatformError, Unknown
from botharness.im.network import FAULTS, TIMEOUT, CallFailed, network_failure, new_session, proxy_for

Json = dict[str, Any]

UNAUTHORIZED = "401"
_INTENTS = discord.Intents(guilds=True, guild_messages=True, dm_messages=True, message_content=True)
#: By Discord's error code.
_ADVICE = {
    50001: Sentence("Let the bot's role view the channel."),
    50007: Sentence("Share a server with the bot, and allow direct messages from its members."),
    50013: Sentence("Let the bot's role send messages and attach files there."),
}

# The SDK logs whole messages, and addresses that hold a token.
logging.getLogger("discord").setLevel(logging.CRITICAL)


def bad_token() -> BadCredentials:
    return BadCredentials("Discord refused the token. Under Bot, choose Reset Token, and enter the new one.")


class Http(HTTPClient):
    """Each of its calls raises `CallFailed`."""

    def __init__(self, base_url: str) -> None:
        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(_fail_before_the_sdk_repeats)
        super().__init__(discord.utils.MISSING, http_trace=trace)
        self._base_url = base_url.rstrip("/")

    async def request(self, route: Route, **arguments: Any) -> Any:
        route.url = self._base_url + route.url.removeprefix(Route.BASE)  # The SDK has one address for all clients.
        self.proxy = proxy_for(self._base_url)
        try:
            return await super().request(route, timeout=TIMEOUT, **arguments)
        except discord.HTTPException as error:
            refusal = Sentence("Discord refused: {cause} ({code}).", cause=error.text, code=error.code or error.status)
            raise CallFailed(Failed(joined([refusal, _ADVICE.get(error.code, "")])), str(error.status)) from None
        except FAULTS as error:
            raise network_failure("Discord", error) from None


class Client(discord.Client):
    """Keeps track of the servers, their channels and threads, and what the bot may do in each."""

    def __init__(self, base_url: str) -> None:
        super().__init__(intents=_INTENTS, max_messages=None)
        self.http = self._connection.http = Http(base_url)


async def _fail_before_the_sdk_repeats(_: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
    """The Host decides what is tried again, and can keep a message waiting across a restart."""
    response = ended.response
    if response.status == 429:
        response.release()
        wait = response.headers.get("Retry-After", "")
        raise CallFailed(Deferred(Sentence("Discord asks to wait."), int(wait) if wait.isdecimal() else 5))
    if response.status >= 500:
        response.release()
        raise CallFailed(Unknown(Sentence("Discord had an error of its own (HTTP {status}).", status=response.status)))


async def stream(url: str) -> AsyncIterator[bytes]:
    """A file's address is signed, so the token does not go there."""
    try:
        async with new_session() as session, session.get(url, proxy=proxy_for(url)) as response:
            if response.status != 200:
                raise PlatformError("Discord did not give the file (HTTP {status}).", status=response.status)
            async for chunk in response.content.iter_any():
                yield chunk
    except FAULTS as error:
        raise network_failure("Discord", error) from None
