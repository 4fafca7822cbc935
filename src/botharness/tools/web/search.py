"""Asks the search provider that the Human chose, or else public engines that need no key."""

import asyncio
import html
from datetime import datetime, timedelta
from importlib import import_module
from typing import Any, Literal

import aiohttp
import msgspec
from yarl import URL

from botharness.core.clock import Clock
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence, joined
from botharness.core.services import Environment
from botharness.core.text import one_line, shorten
from botharness.tools.web import transfer

Provider = Literal["keyless", "brave", "tavily", "searxng"]

#: These need a key. SearXNG is the Human's own, and needs an address.
HOSTED: dict[Provider, str] = {"brave": "https://api.search.brave.com", "tavily": "https://api.tavily.com"}

_KEYLESS_SECONDS = 10
#: Where a firewall drops the requests, only the first search in this long waits for them.
_PAUSE = timedelta(minutes=1)
_HIGHLIGHT = lazy_regex(r"</?strong>")


class SearchService(Record, frozen=True):
    provider: Provider
    base_url: str

    @property
    def secret(self) -> str:
        """Its key's name. It holds the address, so that a saved key is never sent to a new one."""
        return f"search:{self.provider}:{self.base_url}"


KEYLESS = SearchService("keyless", "")


class Hit(Record, frozen=True):
    title: str
    url: str
    snippet: str


class _Result(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    description: str | None = None


class _Answer(msgspec.Struct):
    results: list[_Result] | None = None
    #: Brave gives `search` here, and its results one level down, or not at all if it found none.
    type: str = ""
    web: "_Answer | None" = None


class Searcher:
    def __init__(self, clock: Clock, environment: Environment) -> None:
        self._clock = clock
        self._environment = environment
        self._paused_until: datetime | None = None

    def allowed(self, service: SearchService | None) -> SearchService | None:
        return None if service == KEYLESS and self._environment.get("BOTHARNESS_KEYLESS_SEARCH") == "off" else service

    async def search(self, service: SearchService, key: str, query: str, count: int) -> list[Hit]:
        if service == KEYLESS:
            return await self._without_key(query, count)
        verb, url, options = _request(service, key, query, count)
        proxy = transfer.proxy_for(url, self._environment)
        try:
            async with (
                deadline(self._clock, transfer.SECONDS),
                aiohttp.ClientSession(
                    headers={"User-Agent": transfer.USER_AGENT, "Accept": "application/json"}
                ) as http,
                # A redirect would take the key along.
                http.request(verb, url, proxy=proxy, allow_redirects=False, **options) as response,
            ):
                body, _ = await transfer.read_bounded(response)
            if response.status != 200:
                raise _complaint(service.provider, response.status, body)
            answer = msgspec.json.decode(body, type=_Answer)
            if answer.results is None and (service.provider, answer.type) != ("brave", "search"):
                raise msgspec.ValidationError("Any server may answer in JSON.")
        except TimeoutError as error:
            raise Refusal(
                "timeout", "{host} did not answer in {seconds} seconds.", host=url.host, seconds=transfer.SECONDS
            ) from error
        except msgspec.DecodeError as error:
            raise Refusal(
                "search-failed", "{host} sent no search results. Check the address.", host=url.host
            ) from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise Refusal(
                "search-failed", "Cannot reach {host}: {cause}.", host=url.host, cause=transfer.cause_of(error)
            ) from error
        return [
            Hit(_plain(each.title, 200), each.url, _plain(each.content or each.description, 600))
            for each in (answer.web or answer).results or []
            if each.url
        ][:count]

    async def _without_key(self, query: str, count: int) -> list[Hit]:
        unreachable = Refusal("search-failed", "The public search engines cannot be reached.")
        if not self.allowed(KEYLESS):
            raise Refusal("search-failed", "BOTHARNESS_KEYLESS_SEARCH is set to off.")
        if self._paused_until and self._clock.now() < self._paused_until:
            raise unreachable
        keyless = await asyncio.to_thread(import_module, "botharness.tools.web.keyless")
        proxy = transfer.proxy_for(URL("https://duckduckgo.com"), self._environment)
        try:
            async with deadline(self._clock, _KEYLESS_SECONDS):
                found = await asyncio.to_thread(
                    keyless.search, query, count, proxy, self._environment.get("SSL_CERT_FILE")
                )
        except TimeoutError as error:
            self._paused_until = self._clock.now() + _PAUSE
            raise unreachable from error
        except OSError as error:
            raise unreachable from error
        return [Hit(_plain(each["title"], 200), each["href"], _plain(each["body"], 600)) for each in found]


def _request(service: SearchService, key: str, query: str, count: int) -> tuple[str, URL, dict[str, Any]]:
    base = URL(service.base_url)
    match service.provider:
        case "brave":
            url = base / "res/v1/web/search" % {"q": query, "count": count}
            return "GET", url, {"headers": {"X-Subscription-Token": key}}
        case "tavily":
            body = {"query": query, "max_results": count}
            return "POST", base / "search", {"headers": {"Authorization": f"Bearer {key}"}, "json": body}
        case _:
            return "GET", base / "search" % {"q": query, "format": "json"}, {}


def _complaint(provider: Provider, status: int, body: bytes) -> Refusal:
    if provider == "searxng" and status == 403:
        return Refusal(
            "search-failed", "SearXNG refused to answer in JSON. Add `json` to `search.formats` in its settings.yml."
        )
    if provider == "searxng" and status == 404:
        return Refusal("search-failed", "That server does not answer as SearXNG. Check the address.")
    check_key = Sentence("Check the key.")
    advice = {401: check_key, 403: check_key, 429: Sentence("Wait, or check the plan's quota.")}.get(status, "")
    answered = Sentence("The search provider answered with HTTP status {status}.", status=status)
    return Refusal("search-failed", joined([answered, advice, shorten(one_line(body.decode(errors="replace")), 300)]))


def _plain(text: str | None, limit: int) -> str:
    return shorten(one_line(html.unescape(_HIGHLIGHT.sub("", text or ""))), limit)
