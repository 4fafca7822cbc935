"""The Bot API through its SDK, with each failure put in the seam's terms."""

from collections.abc import AsyncIterator, Awaitable
from functools import cached_property
from typing import Any, TypeVar

import aiohttp
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, InvalidToken, TelegramError
from telegram.request import BaseRequest, RequestData

from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.im.adapter import BadCredentials, Deferred, Failed, PlatformError, Unknown
from botharness.im.network import FAULTS, CallFailed, network_failure, new_session, proxy_for

T = TypeVar("T")

#: The token is part of each address, and the SDK puts addresses in its logs and errors. So it is given this instead.
_STAND_IN = "TOKEN"
_BAD_TOKEN = Sentence("Telegram refused the token. Ask BotFather for a new one with /token.")


class _Carried(TelegramError):
    """Takes a refusal of ours through the SDK, which rewrites any exception but its own."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


class Api(BaseRequest):
    """The SDK's transport, on aiohttp."""

    def __init__(self, token: str, base_url: str) -> None:
        self._token = token
        root = base_url.rstrip("/")
        self.bot = Bot(_STAND_IN, f"{root}/bot", f"{root}/file/bot", request=self, get_updates_request=self)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return new_session()

    @property
    def read_timeout(self) -> None:
        return None

    async def initialize(self) -> None:
        """The session opens on first use."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **_timeouts: Any
    ) -> tuple[int, bytes]:
        try:
            async with self._request(method, url, _form(request_data)) as response:
                status, body = response.status, await response.read()
            if status == 429:
                raise CallFailed(Deferred(Sentence("Telegram asks to wait."), self._retry_after(body)))
            if status >= 500:  # It is often no JSON, which the SDK would log as an error.
                reason = Sentence("Telegram had an error of its own: {reason}", reason=f"HTTP {status}")
                raise CallFailed(Unknown(reason))
        except FAULTS as error:
            raise _Carried(network_failure("Telegram", error)) from None
        except Refusal as refusal:
            raise _Carried(refusal) from None
        return status, body.replace(self._token.encode(), b"[redacted]")  # A proxy's error page may quote the address.

    async def stream(self, url: str) -> AsyncIterator[bytes]:
        try:
            async with self._request("GET", url) as response:
                if response.status != 200:
                    raise PlatformError("Telegram did not give the file (HTTP {status}).", status=response.status)
                async for chunk in response.content.iter_any():
                    yield chunk
        except FAULTS as error:
            raise network_failure("Telegram", error) from None

    def _request(self, method: str, url: str, form: aiohttp.FormData | None = None) -> Any:
        url = url.replace(f"/bot{_STAND_IN}/", f"/bot{self._token}/", 1)
        return self._session.request(method, url, data=form, proxy=proxy_for(url))

    def _retry_after(self, body: bytes) -> float:
        try:
            return float(self.parse_json_payload(body)["parameters"]["retry_after"])
        except (TelegramError, KeyError):
            return 5


def _form(data: RequestData | None) -> aiohttp.FormData | None:
    if data is None:
        return None
    form = aiohttp.FormData(data.json_parameters, quote_fields=False)  # Quoting would garble a Chinese file name.
    for field, (name, content, mime) in data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=mime)
    return form


async def call(request: Awaitable[T]) -> T:
    """Raises `CallFailed`."""
    try:
        return await request
    except _Carried as carried:
        raise carried.refusal from None
    except InvalidToken:
        raise CallFailed(Failed(_BAD_TOKEN)) from None
    except ChatMigrated:
        raise CallFailed(Failed(Sentence("The group became a supergroup just then. Send it again."))) from None
    except (BadRequest, Conflict, Forbidden) as error:
        raise CallFailed(Failed(Sentence("Telegram refused: {cause}", cause=error.message)), error.message) from None
    except TelegramError as error:
        raise CallFailed(
            Unknown(Sentence("Telegram had an error of its own: {reason}", reason=error.message[:100]))
        ) from None


async def call_to_check(request: Awaitable[T]) -> T:
    """For a call that any good token may make."""
    try:
        return await call(request)
    except CallFailed as failure:
        if failure.message == _BAD_TOKEN:
            raise BadCredentials(_BAD_TOKEN) from None
        if "webhook" in failure.detail:
            raise BadCredentials(
                "This bot has a webhook, so another service receives its messages. Disconnect it from that "
                "service, or make a new bot."
            ) from None
        if "other getupdates" in failure.detail.lower():
            raise PlatformError(
                "Another program is receiving this bot's messages. Stop it, or make a new bot."
            ) from None
        raise
