"""What a Host browses and installs with: a catalog, its own or a shared one, and GitHub itself."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Events
from botharness.data.marketplace.catalog import LocalCatalog, database_at
from botharness.data.marketplace.github import GitHub
from botharness.data.marketplace.records import InstallPreview, ListingId
from botharness.data.marketplace.remote import RemoteCatalog
from botharness.data.marketplace.transfer import Http


@dataclass(frozen=True)
class Shop:
    catalog: LocalCatalog | RemoteCatalog
    github: GitHub

    async def preview(self, listing_id: ListingId) -> InstallPreview:
        """Asks GitHub and not the catalog, which may be stale, or someone else's."""
        listing = (await self.catalog.detail(listing_id)).listing
        repository = await self.github.repository(listing.repository)
        # Once a repository is deleted or renamed, another can take its name.
        if repository is None or repository.node_id != listing_id or not repository.consents:
            raise NotFound("{repository} is no longer offered on GitHub.", repository=listing.repository)
        commit = await self.github.latest_commit(repository.full_name)
        if commit is None:
            raise Refusal("empty-repository", "{full_name} has no commits yet.", full_name=repository.full_name)
        return InstallPreview(listing, f"{repository.html_url}.git", commit)


@asynccontextmanager
async def open_shop(cache: Path, environment: Mapping[str, str], clock: Clock, events: Events) -> AsyncIterator[Shop]:
    async with AsyncExitStack() as stack:
        http = Http(environment)
        stack.push_async_callback(http.close)
        github = GitHub(http, environment, clock)
        if url := environment.get("BOTHARNESS_CATALOG_URL", "").strip():
            yield Shop(RemoteCatalog(http, url), github)
        else:
            catalog = LocalCatalog(await _open_cache(stack, cache, clock), github, clock, events)
            stack.push_async_callback(catalog.close)
            yield Shop(catalog, github)


async def _open_cache(stack: AsyncExitStack, path: Path, clock: Clock) -> Database:
    """One that is damaged, or that a newer BotHarness wrote, is thrown away."""
    try:
        return await stack.enter_async_context(database_at(path, clock))
    except Refusal:
        for suffix in ("", "-wal", "-shm"):
            await asyncio.to_thread(path.with_name(path.name + suffix).unlink, missing_ok=True)
        return await stack.enter_async_context(database_at(path, clock))
