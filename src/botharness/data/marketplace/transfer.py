"""Requests to GitHub or to a shared catalog: bounded in time and size, through the Host's proxy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import aiohttp
import msgspec
from yarl import URL

from botharness.data.marketplace.records import Unavailable
from botharness.tools.web.transfer import MAX_BYTES, SECONDS, USER_AGENT, cause_of, proxy_for, read_bounded

T = TypeVar("T")


@dataclass(frozen=True)
class Answer:
    sender: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    is_whole: bool

    def decoded(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Unavailable(
                "{sender} sent an answer that cannot be read: {cause}.", sender=self.sender, cause=error
            ) from error


class Http:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": USER_AGENT},
            timeout=aiohttp.ClientTimeout(total=SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def close(self) -> None:
        await self._session.close()

    async def request(
        self,
        whom: str,
        url: URL,
        body: object = None,
        *,
        headers: Mapping[str, str] | None = None,
        limit: int = MAX_BYTES,
        follow: bool = True,
    ) -> Answer:
        """A GET, or with a `body` a POST of JSON."""
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                url,
                json=body,
                headers=headers,
                allow_redirects=follow,
                proxy=proxy_for(url, self._environment),
            ) as response:
                return Answer(whom, response.status, response.headers, *await read_bounded(response, limit))
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable("{whom} cannot be reached: {cause}.", whom=whom, cause=cause_of(error)) from error
