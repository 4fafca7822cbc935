"""`botharness catalog serve`: one catalog for many Hosts, which keeps itself up to date."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.endpoints import json_response
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.events import Events
from botharness.core.records import Arguments, Empty
from botharness.core.settings import Setting
from botharness.core.tasks import cancel_and_wait
from botharness.core.transfers import body_of
from botharness.data.marketplace import limits, moderation, proof
from botharness.data.marketplace.catalog import DISCOVERED_AT, REFRESH_EVERY, UPDATED_AT, LocalCatalog, database_at
from botharness.data.marketplace.github import GitHub
from botharness.data.marketplace.records import ListingId, PastedUrl, Query, Reason, Sort
from botharness.data.marketplace.remote import Fault
from botharness.data.marketplace.transfer import Http

logger = logging.getLogger(__name__)

T = TypeVar("T")

DISCOVER_EVERY = timedelta(days=1)
RETRY_SECONDS = 600
_MAX_BODY_BYTES = 16 * 1024
_SECRET = Setting("secret", str, "")
_STATUSES = {
    "not-found": 404,
    "bad-proof": 403,
    "too-large": 413,
    "rate-limited": 429,
    "marketplace-unavailable": 503,
    "storage-unavailable": 503,
}


class _Browse(Arguments, frozen=True):
    query: Query = ""
    sort: Sort = "stars"
    cursor: str = ""


class _One(Arguments, frozen=True):
    id: ListingId


class _Paste(Arguments, frozen=True):
    url: PastedUrl
    altcha: str


class _Report(Arguments, frozen=True):
    id: ListingId
    altcha: str
    reason: Reason = ""


@asynccontextmanager
async def catalog_service(
    database: Path, environment: Mapping[str, str], clock: Clock, *, behind_proxy: bool = False
) -> AsyncIterator[web.Application]:
    """Runs the daily and the hourly job until the block ends, and yields the app to serve."""
    async with AsyncExitStack() as stack:
        http = Http(environment)
        stack.push_async_callback(http.close)
        github = GitHub(http, environment, clock)
        if not github.token:
            raise Refusal("token-missing", "Set GITHUB_TOKEN: the batch refresh needs one. It needs no permissions.")
        db = await stack.enter_async_context(database_at(database, clock))
        if not db.read(_SECRET.get):
            await db.write(_SECRET.set, secrets.token_hex(32))
        catalog = LocalCatalog(db, github, clock, Events())
        stack.push_async_callback(cancel_and_wait, asyncio.create_task(_keep_up_to_date(catalog, clock)))
        yield _Routes(db, catalog, clock, behind_proxy=behind_proxy).app()


async def _keep_up_to_date(catalog: LocalCatalog, clock: Clock) -> None:
    while True:
        await clock.sleep(max(0, catalog.due_in(UPDATED_AT, REFRESH_EVERY)))
        await catalog.update(discover=catalog.due_in(DISCOVERED_AT, DISCOVER_EVERY) <= 0)
        if problem := (await catalog.state()).problem:
            logger.warning("The catalog was not updated. %s", problem)
            await clock.sleep(RETRY_SECONDS)


class _Routes:
    def __init__(self, db: Database, catalog: LocalCatalog, clock: Clock, *, behind_proxy: bool) -> None:
        self._db = db
        self._catalog = catalog
        self._clock = clock
        self._behind_proxy = behind_proxy
        self._secret = db.read(_SECRET.get)
        self._counts = limits.RequestCounts(clock)

    def app(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            try:
                self._counts.admit(self._source(request))
                return await handler(request)
            except Refusal as refusal:
                response = _json(Fault(refusal.code, refusal.message), _STATUSES.get(refusal.code, 400))
                if isinstance(refusal, limits.TooMany):
                    response.headers["Retry-After"] = str(refusal.seconds)
                return response

        app = web.Application(middlewares=[guard], client_max_size=_MAX_BODY_BYTES)
        app.router.add_get("/v1/state", self._state)
        app.router.add_get("/v1/listings", self._listings)
        app.router.add_get("/v1/listing", self._listing)
        app.router.add_get("/v1/challenge", self._challenge)
        app.router.add_post("/v1/listings", self._paste)
        app.router.add_post("/v1/reports", self._report)
        return app

    async def _state(self, _: web.Request) -> web.Response:
        return _json(msgspec.structs.replace(await self._catalog.state(), shared=True, problem=None))

    async def _listings(self, request: web.Request) -> web.Response:
        asked = await _arguments(request, _Browse)
        return _json(await self._catalog.listings(asked.query, asked.sort, asked.cursor))

    async def _listing(self, request: web.Request) -> web.Response:
        return _json(await self._catalog.detail((await _arguments(request, _One)).id))

    async def _challenge(self, _: web.Request) -> web.Response:
        return _json(proof.challenge(self._secret, self._clock.now()))

    async def _paste(self, request: web.Request) -> web.Response:
        asked = await _arguments(request, _Paste)
        await self._spend(request, asked.altcha)
        return _json(await self._catalog.add(asked.url))

    async def _report(self, request: web.Request) -> web.Response:
        asked = await _arguments(request, _Report)
        await self._spend(request, asked.altcha)
        await self._db.write(moderation.report, asked.id, self._source(request), asked.reason)
        return _json(Empty())

    async def _spend(self, request: web.Request, payload: str) -> None:
        nonce = await asyncio.to_thread(proof.nonce_of, payload, self._secret, self._clock.now())
        await self._db.write(limits.spend, nonce, self._source(request))

    def _source(self, request: web.Request) -> str:
        # A caller can write the start of this header. Only its end is the proxy's.
        forwarded = ",".join(request.headers.getall("X-Forwarded-For", ())).rpartition(",")[2]
        return limits.source_of(forwarded if self._behind_proxy else request.remote or "", self._secret)


async def _arguments(request: web.Request, kind: type[T]) -> T:
    try:
        if request.method == "POST":
            return msgspec.json.decode(await body_of(request, _MAX_BODY_BYTES), type=kind)
        return msgspec.convert(dict(request.query), kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InvalidInput("{cause}.", cause=error) from error


def _json(value: object, status: int = 200) -> web.Response:
    response = json_response(value, status)
    response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
    return response
