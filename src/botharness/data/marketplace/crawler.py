"""Keeps the listings as GitHub has them."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from typing import TypeVar

import msgspec

from botharness.bots.soul import descriptor
from botharness.core.clock import Clock, Timestamp
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.data.marketplace import store
from botharness.data.marketplace.github import BATCH, SEARCH_DEPTH, GitHub, RateLimited, Repository
from botharness.data.marketplace.records import TOPIC, FullName, ListingId

T = TypeVar("T")

README_BYTES = 48_000
_README_PATHS = ("README.md", "readme.md", "Readme.md", ".github/README.md", "docs/README.md", "README")
_BEFORE_GITHUB = datetime(2007, 1, 1, tzinfo=UTC)
#: A search's limit lifts within a minute, and is waited for. The others take up to an hour, and end the update.
_LONGEST_WAIT_SECONDS = 65
_MOST_WAITS = 3
#: Without a token each check takes one of 60 calls an hour, which Install needs too.
_SINGLE_CHECKS = 10
_READERS = 4
_PASTED = re.compile(
    r"(?:(?:https?://|ssh://git@)?(?:www\.)?github\.com/|git@github\.com:)?([^/\s]+/[^/?#\s]+?)(?:\.git)?(?:[/?#].*)?",
    re.IGNORECASE,
)


def repository_in(pasted: str) -> FullName:
    """Takes the address of any page of a repository, its clone address, or `owner/name`."""
    match = _PASTED.fullmatch(pasted.strip())
    try:
        return str(msgspec.convert(match and match[1], FullName))
    except msgspec.ValidationError:
        raise InvalidInput("Give a GitHub repository's address, as https://github.com/owner/name.") from None


class Crawler:
    def __init__(self, db: Database, github: GitHub, clock: Clock, progress: Callable[[], None]) -> None:
        self._db = db
        self._github = github
        self._clock = clock
        self._progress = progress

    async def discover(self) -> None:
        """Finds every repository with the topic. A span of creation dates too full for one search is halved."""
        spans = [(_BEFORE_GITHUB, self._clock.now().astimezone(UTC).replace(microsecond=0) + timedelta(days=1))]
        while spans:
            start, end = spans.pop()
            for page in count(1):
                found = await self._patiently(partial(self._github.search, start, end, page))
                await self._db.write(store.put, found.items)
                self._progress()
                if found.total_count > SEARCH_DEPTH and start < end:
                    middle = start + timedelta(seconds=(end - start).total_seconds() // 2)
                    spans += [(start, middle), (middle + timedelta(seconds=1), end)]
                    break
                if page * BATCH >= min(found.total_count, SEARCH_DEPTH):
                    break

    async def refresh(self, since: Timestamp) -> None:
        """Asks after each listing not heard of since then. Absence from a search proves nothing: its index lags."""
        waiting = await self._db.read_on_thread(store.unchecked, since)
        if not self._github.token:
            for listing_id, repository in waiting[:_SINGLE_CHECKS]:
                now_there = await self._github.repository(repository)
                await self._settle([listing_id], [now_there] if now_there else [])
            return
        for start in range(0, len(waiting), BATCH):
            ids = [listing_id for listing_id, _ in waiting[start : start + BATCH]]
            await self._settle(ids, await self._patiently(partial(self._github.repositories, ids)))

    async def read_changed(self) -> None:
        waiting = enumerate(await self._db.read_on_thread(store.unread), 1)
        faults: list[Refusal] = []

        async def reader() -> None:
            for number, (listing_id, repository) in waiting:
                try:
                    await self.read(listing_id, repository)
                except Refusal as fault:
                    # Each reader stops at its first fault: one bad repository costs little, and an outage ends all.
                    faults.append(fault)
                    return
                if number % BATCH == 0:
                    self._progress()

        await asyncio.gather(*(reader() for _ in range(_READERS)))
        if faults:
            raise faults[0]

    async def read(self, listing_id: ListingId, repository: FullName) -> None:
        files = store.Files(None, [], None, "")
        if described := await self._github.file(repository, descriptor.PATH, descriptor.MAX_BYTES + 1):
            with suppress(Refusal):  # The file is optional, so a bad one costs a listing only its name and roles.
                declared = descriptor.parse(described.body)
                files = files._replace(name=declared.name, roles=list(declared.roles))
        for path in _README_PATHS:
            if readme := await self._github.file(repository, path, README_BYTES):
                text = readme.body.decode("utf-8-sig", "replace") + ("" if readme.is_whole else "\n\n…")
                files = files._replace(readme_path=path, readme=text)
                break
        await self._db.write(store.put_files, listing_id, files)

    async def add(self, name: FullName) -> ListingId:
        """Crawls one repository at once, without waiting for GitHub's search to know of it."""
        repository = await self._github.repository(name)
        if repository is None or repository.private:
            raise NotFound("GitHub has no public repository {name}.", name=name)
        await self._db.write(store.put, [repository])
        if not repository.consents:
            raise Refusal(
                "topic-missing",
                "{name} lacks the topic {topic}. Its owner adds it to have it listed.",
                name=name,
                topic=TOPIC,
            )
        await self.read(repository.node_id, repository.full_name)
        self._progress()
        return repository.node_id

    async def _settle(self, asked: list[ListingId], found: list[Repository]) -> None:
        await self._db.write(store.put, found)
        await self._db.write(store.remove, set(asked) - {each.node_id for each in found})

    async def _patiently(self, call: Callable[[], Awaitable[T]]) -> T:
        for _ in range(_MOST_WAITS):
            try:
                return await call()
            except RateLimited as limit:
                if limit.seconds > _LONGEST_WAIT_SECONDS:
                    raise
                await self._clock.sleep(limit.seconds)
        return await call()
