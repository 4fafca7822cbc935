"""Who may use the Host. Loopback is no login: any web page, and any proxy, can reach it."""

import asyncio
import hashlib
import hmac
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

import msgspec
from aiohttp import web

from botharness.core.clock import Clock
from botharness.core.errors import StorageUnavailable
from botharness.core.files import write_atomically
from botharness.core.ids import derived_id
from botharness.core.profile import Profile, new_token
from botharness.core.records import Record
from botharness.core.secrets import Secrets

logger = logging.getLogger(__name__)

_LINK_LIFE = timedelta(minutes=10)
_COOKIE_LIFE = timedelta(days=30)
#: A cookie goes to every port of its host. So it counts only with a key that the web app keeps, in storage that no
#: other port's pages can read. The key comes as a header, or in the query of a link, a picture or a stream.
_KEY_HEADER, _KEY_PARAMETER = "X-Browser-Key", "browserKey"

_current: ContextVar[web.Request] = ContextVar("request")


class _Cookies(Record, frozen=True):
    """Kept in a file and not the database, so that signing in and out works in recovery mode, and is in no backup."""

    #: Cookies ignore ports, so two Hosts on one machine need different names.
    name: str
    #: Part of every signature. A new one signs every browser out.
    salt: str = ""
    #: The signature of the one older cookie that still counts: that of the browser which signed the others out.
    spared: str = ""
    #: The claims of unexpired cookies whose browsers signed themselves out.
    ended: tuple[str, ...] = ()


class Gate:
    def __init__(self, token: str, clock: Clock, profile: Profile, known: Secrets) -> None:
        self._token = token
        self._clock = clock
        self._profile = profile
        self._secrets = known
        self._links: dict[str, datetime] = {}
        self._open: dict[int, web.Request] = {}
        self._revoking = asyncio.Lock()
        name = f"botharness-{derived_id('cookie', token)[:8]}"
        try:
            self._cookies = msgspec.json.decode(profile.sign_ins.read_bytes(), type=_Cookies)
        except FileNotFoundError:
            self._cookies = _Cookies(name)
        except (OSError, ValueError, msgspec.DecodeError):  # It no longer tells who was signed out, so all are.
            self._cookies = _Cookies(name, new_token())

    def is_signed_in(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return _same(token.strip(), self._token)
        key = request.headers.get(_KEY_HEADER) or request.query.get(_KEY_PARAMETER, "")
        return self.has_cookie(request) and _same(self._claim_of(request).partition(".")[2], _digest(key))

    def has_cookie(self, request: web.Request) -> bool:
        """Enough only for what holds no data."""
        return self.accepts(request.cookies.get(self._cookies.name, ""))

    def accepts(self, cookie: str) -> bool:
        claim, _, signature = cookie.rpartition(".")
        token, salt, spared = self._token, self._cookies.salt, self._cookies.spared
        is_ours = _same(signature, _sign(token, salt, claim)) or _same(spared, _sign(token, f"spared:{salt}", cookie))
        return is_ours and claim not in self._cookies.ended and self._is_current(claim)

    def callers_cookie(self) -> str | None:
        """Only if it is what let the caller in, and still would."""
        caller = _current.get()
        is_browser = not caller.headers.get("Authorization", "").lower().startswith("bearer")
        return caller.cookies.get(self._cookies.name) if is_browser and self.is_signed_in(caller) else None

    def _claim_of(self, request: web.Request) -> str:
        return request.cookies.get(self._cookies.name, "").rpartition(".")[0]

    def _is_current(self, claim: str) -> bool:
        return int(claim.partition(".")[0]) > self._clock.now().timestamp()

    @contextmanager
    def serving(self, request: web.Request) -> Iterator[None]:
        """Around a signed-in request, so that it can be cut off when its sign-in is taken back."""
        self._open[id(request)] = request
        before = _current.set(request)
        try:
            yield
        finally:
            _current.reset(before)
            del self._open[id(request)]

    def new_login_path(self) -> str:
        now = self._clock.now()
        code = secrets.token_urlsafe(24)
        self._links = {old: expiry for old, expiry in self._links.items() if expiry > now} | {code: now + _LINK_LIFE}
        return f"/login?code={code}"

    def redeem(self, code: str, response: web.StreamResponse, *, secure: bool) -> None:
        """Signs the browser in, if the code is fresh and unused."""
        now = self._clock.now()
        # The second bound keeps a step back of the clock from stretching a link's life without end.
        if now < self._links.pop(code, now) < now + 2 * _LINK_LIFE:
            key = secrets.token_urlsafe(24)
            claim = f"{int((now + _COOKIE_LIFE).timestamp())}.{_digest(key)}"
            response.headers["Location"] = f"/?{_KEY_PARAMETER}={key}"
            value, seconds = f"{claim}.{_sign(self._token, self._cookies.salt, claim)}", _COOKIE_LIFE.total_seconds()
            response.set_cookie(
                self._cookies.name, value, max_age=int(seconds), httponly=True, samesite="Strict", secure=secure
            )
            logger.info("A browser signed in")

    async def sign_out(self) -> None:
        caller = _current.get()
        async with self._revoking:
            if self.has_cookie(caller):
                ended = (*filter(self._is_current, self._cookies.ended), self._claim_of(caller))
                await self._adopt(self._token, msgspec.structs.replace(self._cookies, ended=ended))

    async def sign_out_others(self) -> None:
        async with self._revoking:
            await self._revoke(self._token)
        logger.info("Browsers were signed out")

    async def rotate_token(self) -> str:
        token = new_token()
        self._secrets.guard(token)
        async with self._revoking:
            await self._revoke(token)
        logger.info("The token was replaced")
        return token

    async def _revoke(self, token: str) -> None:
        cookie, salt = self.callers_cookie(), new_token()
        cookies = _Cookies(self._cookies.name, salt, _sign(token, f"spared:{salt}", cookie) if cookie else "")
        await self._adopt(token, cookies)
        self._links = {}

    async def _adopt(self, token: str, cookies: _Cookies) -> None:
        caller = _current.get()
        try:
            await asyncio.to_thread(write_atomically, self._profile.sign_ins, msgspec.json.encode(cookies))
            if token != self._token:
                await asyncio.to_thread(self._profile.save_token, token)
        except OSError as error:
            raise StorageUnavailable("Nobody was signed out: {cause}.", cause=error.strerror) from error
        self._token, self._cookies = token, cookies
        for request in self._open.values():
            if request is not caller and request.transport and not self.is_signed_in(request):
                request.transport.abort()


def _sign(token: str, salt: str, claim: str) -> str:
    return hmac.new(token.encode(), _as_bytes(f"cookie:{salt}:{claim}"), "sha256").hexdigest()


def _digest(key: str) -> str:
    return hashlib.sha256(_as_bytes(key)).hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(_as_bytes(given), _as_bytes(expected))


def _as_bytes(header: str) -> bytes:
    return header.encode(errors="surrogateescape")
