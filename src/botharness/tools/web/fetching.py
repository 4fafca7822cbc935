"""Downloads a page, connecting only to addresses that were checked."""

import asyncio
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urljoin

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from botharness.core.clock import Clock
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.services import Environment
from botharness.tools.web import transfer
from botharness.tools.web.addresses import Address, known_addresses, parse_url, require_reachable, site_of

_MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_ACCEPT = "text/markdown, text/html;q=0.9, */*;q=0.5"


class Download(NamedTuple):
    url: URL
    #: The header, with its charset.
    content_type: str
    body: bytes
    whole: bool


class Fetcher:
    def __init__(self, clock: Clock, environment: Environment) -> None:
        self._clock = clock
        self._environment = environment

    async def fetch(self, url: URL, allowances: Sequence[str], *, any_site: bool) -> Download:
        """Without `any_site` a redirect may not leave the site, or an open redirector would get round approval."""
        try:
            async with deadline(self._clock, transfer.SECONDS):
                for _ in range(_MAX_REDIRECTS + 1):
                    async with self.request("GET", url, allowances, {"Accept": _ACCEPT}) as response:
                        if response.status not in _REDIRECTS or "Location" not in response.headers:
                            return await _download(url, response)
                        previous, url = url, parse_url(urljoin(str(url), response.headers["Location"]))
                    require_reachable(url, known_addresses(url), allowances)
                    if not any_site and site_of(url) != site_of(previous):
                        raise Refusal("other-site", f"It redirects to another site. To follow, fetch {url}")
        except TimeoutError as error:
            raise Refusal("timeout", f"{url.host} did not finish answering in {transfer.SECONDS} seconds.") from error
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise Refusal("unreachable", f"Cannot fetch from {url.host}: {transfer.cause_of(error)}.") from error
        raise Refusal("too-many-redirects", f"Still being redirected after {_MAX_REDIRECTS} times.")

    async def resolve(self, host: str) -> list[Address]:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return [ip_address(endpoint[0]) for *_, endpoint in found]

    @asynccontextmanager
    async def request(
        self, verb: str, url: URL, allowances: Sequence[str], headers: dict[str, str], body: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """One request to an address that someone else chose. It follows no redirect."""
        addresses = known_addresses(url) or await self.resolve(url.raw_host or "")
        require_reachable(url, addresses, allowances)
        options: dict[str, Any] = {}
        if proxy := transfer.proxy_for(url, self._environment):
            options = {"proxy": proxy, "server_hostname": url.raw_host, "headers": {"Host": url.host_port_subcomponent}}
            url = url.with_host(str(min(addresses, key=lambda address: address.version)))
        connector = aiohttp.TCPConnector(resolver=None if proxy else _Pinned(addresses))
        async with (
            aiohttp.ClientSession(
                connector=connector, headers={"User-Agent": transfer.USER_AGENT} | headers
            ) as session,
            session.request(verb, url, data=body, allow_redirects=False, **options) as response,
        ):
            yield response


class _Pinned(AbstractResolver):
    """Answers with what was checked. A second DNS query could be given another answer."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        self._addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        families = {4: socket.AF_INET, 6: socket.AF_INET6}
        return [
            ResolveResult(hostname=host, host=str(each), port=port, family=families[each.version], proto=0, flags=0)
            for each in self._addresses
        ]

    async def close(self) -> None:
        pass


async def _download(url: URL, response: aiohttp.ClientResponse) -> Download:
    if response.status >= 300:
        raise Refusal("http-error", f"{url.host} answered with HTTP status {response.status}.")
    return Download(url, response.headers.get("Content-Type", "text/html"), *await transfer.read_bounded(response))
