"""A shared catalog, as a Host uses it."""

import asyncio
from typing import Any, TypeVar

from yarl import URL

from botharness.core.errors import Refusal
from botharness.core.records import Empty, Record
from botharness.core.sentences import Sentence
from botharness.data.marketplace import proof
from botharness.data.marketplace.crawler import repository_in
from botharness.data.marketplace.records import CatalogState, ListingDetail, ListingId, Listings, Sort, Unavailable
from botharness.data.marketplace.transfer import Http

T = TypeVar("T")


class Fault(Record, frozen=True):
    """The body of a shared catalog's refusal."""

    code: str
    message: str


class RemoteCatalog:
    def __init__(self, http: Http, url: str) -> None:
        self._http = http
        self._url = URL(url) / "v1"

    async def open(self, *, force: bool) -> None:
        """It updates itself."""

    async def state(self) -> CatalogState:
        return await self._ask(CatalogState, self._url / "state")

    async def listings(self, query: str, sort: Sort, cursor: str | None) -> Listings:
        return await self._ask(
            Listings, self._url / "listings" % {"query": query, "sort": sort, "cursor": cursor or ""}
        )

    async def detail(self, listing_id: ListingId) -> ListingDetail:
        return await self._ask(ListingDetail, self._url / "listing" % {"id": listing_id})

    async def add(self, url: str) -> ListingDetail:
        # Only the name leaves the Host: a pasted address may hold more.
        body = {"url": repository_in(url), "altcha": await self._prove()}
        return await self._ask(ListingDetail, self._url / "listings", body)

    async def report(self, listing_id: ListingId, reason: str) -> None:
        await self._ask(
            Empty, self._url / "reports", {"id": listing_id, "reason": reason, "altcha": await self._prove()}
        )

    async def _prove(self) -> str:
        return await asyncio.to_thread(proof.solve, await self._ask(dict[str, Any], self._url / "challenge"))

    async def _ask(self, kind: type[T], url: URL, body: object = None) -> T:
        answer = await self._http.request(Sentence("The shared catalog"), url, body, follow=False)
        if answer.status == 200:
            return answer.decoded(kind)
        if not answer.headers.get("Content-Type", "").startswith("application/json"):
            raise Unavailable("The shared catalog answered with status {status}.", status=answer.status)
        fault = answer.decoded(Fault)
        raise Refusal(fault.code, fault.message)
