"""The open platform's HTTP API through the SDK's client, and what each kind of failure says about a send.

The tenant token is kept here. The SDK's cache fetches on the event loop, never drops a token that was refused, and goes
by App ID alone, so that a wrong secret would pass.
"""

import asyncio
import ssl
import time
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec
from lark_channel import Client
from lark_channel.core import AccessTokenType, HttpMethod, LogLevel
from lark_channel.core.http import transport
from lark_channel.core.model import BaseRequest, RawResponse, RequestOption

from botharness.core.sentences import Sentence, joined
from botharness.core.text import shorten
from botharness.im.adapter import BadCredentials, Deferred, Failed, Unknown
from botharness.im.lark.brands import Brand
from botharness.im.network import SILENCE_SECONDS, CallFailed, network_failure, proxy_for

T = TypeVar("T")

MISSING_SCOPE = "99991672"
_THROTTLED = (99991400, 230020)
_STALE_TOKEN = ("99991661", "99991663", "99991664", "99991665", "99991671")
_BEING_SENT = 230049
_ADVICE = {
    230002: Sentence("Add the bot to the group."),
    230006: Sentence("Add the Bot feature to the app, and publish a new version."),
    230013: Sentence("Add this person to the app's availability, and publish a new version."),
    230027: Sentence("Add the missing scope to the app, and publish a new version."),
    int(MISSING_SCOPE): Sentence("Add the scope to the app, and publish a new version."),
}
#: A token lasts two hours, and asking again gives a new one only in its last half hour.
_RENEW_EARLY_SECONDS = 600
#: The SDK holds a whole file in memory, and one may be 100 MB.
_DOWNLOADS_AT_ONCE = 3
_UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)

# The SDK makes an HTTP client for each call, which would load every certificate again, on the event loop.
_TLS = ssl.create_default_context()
transport._httpx_client_kwargs = lambda config: {"verify": _TLS, "proxy": config.proxy_url, "trust_env": False}


class KeysRefused(CallFailed):
    pass


class _Status(msgspec.Struct):
    code: int
    msg: str = ""
    data: msgspec.Raw = msgspec.Raw(b"{}")


class _Token(msgspec.Struct):
    tenant_access_token: str
    expire: int


def path(template: str, *ids: str) -> str:
    return "/open-apis/" + template.format(*(quote(each, safe="") for each in ids))


def before_sending(failure: CallFailed) -> CallFailed:
    """However a preparatory call failed, no message was posted."""
    return CallFailed(Deferred(failure.sentence)) if isinstance(failure.outcome, Unknown) else failure


class Api:
    def __init__(self, brand: Brand, credentials: Mapping[str, str]) -> None:
        self.brand = brand
        self.base_url = credentials["base_url"].rstrip("/")
        self.app_id = credentials["app_id"]
        self.app_secret = credentials["app_secret"]
        self.key_advice = Sentence(
            "Check the App ID and App Secret, and that the app was made at open.{domain}.", domain=brand.domain
        )
        self._token, self._renew_at = "", 0.0
        self._renewing = asyncio.Lock()
        self._downloading = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)
        try:
            builder = Client.builder().domain(self.base_url).proxy_url(proxy_for(self.base_url))
        except ValueError as error:
            raise BadCredentials("The API address cannot be used: {cause}.", cause=error) from None
        self._client = builder.enable_set_token(True).timeout(SILENCE_SECONDS).log_level(LogLevel.CRITICAL).build()

    async def call(self, verb: str, where: str, kind: type[T], *, whole: bool = False, **request: Any) -> T:
        """Returns the answer's `data`, or the `whole` of it. Raises `CallFailed`."""
        body = await self._authorised(verb, where, **request)
        return self._decoded(body if whole else msgspec.json.decode(body, type=_Status).data, kind)

    async def download(self, where: str, params: Mapping[str, str]) -> bytes:
        async with self._downloading:
            return await self._authorised("GET", where, params=params, is_file=True)

    async def _authorised(self, verb: str, where: str, **request: Any) -> bytes:
        """A call that was refused for its token did nothing, so it is made once more with a new one."""
        token = await self._tenant_token()
        try:
            return await self._request(verb, where, token, **request)
        except CallFailed as failure:
            if failure.detail not in _STALE_TOKEN:
                raise
        if self._token == token:
            self._renew_at = 0
        return await self._request(verb, where, await self._tenant_token(), **request)

    async def _request(
        self,
        verb: str,
        where: str,
        token: str | None,
        *,
        params: Mapping[str, object] | None = None,
        body: Mapping[str, object] | None = None,
        is_file: bool = False,
    ) -> bytes:
        """A `body` with an open file in it goes as a form."""
        request = BaseRequest.builder().http_method(HttpMethod[verb]).uri(where).body(body and dict(body)).build()
        request.token_types = {AccessTokenType.TENANT} if token else set()
        for name, value in (params or {}).items():
            request.add_query(name, value)
        option = RequestOption.builder().tenant_access_token(token).build()
        try:
            response = (await self._client.arequest(request, option)).raw
        except (httpx.HTTPError, OSError) as error:
            raise network_failure(self.brand.name, error, _UNSENT) from None
        if not (is_file and response.status_code == 200):
            self._require_success(response)
        return bytes(response.content)

    async def _tenant_token(self) -> str:
        async with self._renewing:
            if time.time() >= self._renew_at:  # Not the monotonic clock, which stops while a laptop sleeps.
                keys = {"app_id": self.app_id, "app_secret": self.app_secret}
                try:
                    answer = await self._request("POST", path("auth/v3/tenant_access_token/internal"), None, body=keys)
                    issued = self._decoded(answer, _Token)
                except CallFailed as failure:
                    if isinstance(failure.outcome, Failed) and failure.detail:
                        raise KeysRefused(
                            Failed(joined([failure.sentence, self.key_advice])), failure.detail
                        ) from failure
                    raise before_sending(failure) from failure
                self._token = issued.tenant_access_token
                self._renew_at = time.time() + issued.expire - _RENEW_EARLY_SECONDS
            return self._token

    def _require_success(self, response: RawResponse) -> None:
        """A refusal can come with status 200, so the body's `code` has the last word."""
        name, status = self.brand.name, response.status_code
        try:
            said = msgspec.json.decode(response.content, type=_Status)
        except (msgspec.DecodeError, UnicodeError):
            said = None
        if said and said.code == 0 and status == 200:
            return
        if status == 429 or (said and said.code in _THROTTLED):
            wait = response.headers.get("x-ogw-ratelimit-reset", "")
            raise CallFailed(
                Deferred(
                    Sentence("{name} limits how often it is called.", name=name), int(wait) if wait.isdecimal() else 1
                )
            )
        if said is None:
            outcome = Failed if 300 <= status < 500 else Unknown
            raise CallFailed(
                outcome(
                    Sentence(
                        "{name} answered with status {status}, and nothing that can be read.", name=name, status=status
                    )
                )
            )
        cause = f"{shorten(said.msg, 400).rstrip('.')} (code {said.code})."
        if status >= 500 or said.code == _BEING_SENT:
            raise CallFailed(
                Unknown(Sentence("{name} did not finish: {cause}", name=name, cause=cause)), str(said.code)
            )
        refused = Sentence("{name} refused: {cause}", name=name, cause=cause)
        raise CallFailed(Failed(joined([refused, _ADVICE.get(said.code, "")])), str(said.code))

    def _decoded(self, body: bytes | msgspec.Raw, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(body, type=kind, strict=False)
        except msgspec.DecodeError as error:
            raise CallFailed(
                Unknown(
                    Sentence("{name} sent an answer that cannot be read: {cause}.", name=self.brand.name, cause=error)
                )
            ) from error
