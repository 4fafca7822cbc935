"""A worker's or a pool's folders, for the Human who is choosing one to grant."""

import asyncio
from typing import TypeVar

from botharness.bots.access.folders import Folder, FolderListing, RemoteFolders
from botharness.core.errors import InvalidInput, Refusal
from botharness.engine.files.addresses import Address, is_pool
from botharness.engine.files.sites import Procedure
from botharness.tools.workers.fleet import Fleet
from botharness.tools.workers.limits import Browse, Resolve

T = TypeVar("T")


class WorkerFolders(RemoteFolders):
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    async def listing(self, site: str, path: str) -> FolderListing:
        """Of a pool, the folders that all its workers have."""
        there, *others = await self._ask_all(site, Browse(path))
        common = set(there.folders).intersection(*(each.folders for each in others))
        return FolderListing(
            path=str(Address(site, there.path)),
            folders=[Folder(each.name, str(Address(site, each.path))) for each in there.folders if each in common],
            truncated=there.truncated,
            parent=there.parent and str(Address(site, there.parent)),
        )

    async def resolve(self, site: str, path: str, *, or_file: bool) -> Address:
        real, *others = set(await self._ask_all(site, Resolve(path, or_file=or_file)))
        if others or Address.parse(str(address := Address(site, real))) != address:
            raise InvalidInput(f"{path} leads to different folders on the workers of {site}. Give its real path.")
        return address

    async def _ask_all(self, site: str, procedure: Procedure[T]) -> list[T]:
        async def ask(worker: str) -> T:
            try:
                return await self._fleet.ask(worker, procedure)
            except Refusal as refusal:
                raise Refusal(refusal.code, f"On {worker}: " * is_pool(site) + refusal.message) from refusal

        return await asyncio.gather(*map(ask, await self._workers_of(site)))

    async def _workers_of(self, site: str) -> list[str]:
        if is_pool(site):
            return list(await self._fleet.pool(site))
        if site not in (names := await (await self._fleet.link()).pollers()):
            known = ", ".join(names) or "none"
            raise Refusal("worker-unavailable", f"No worker named {site} is running. Those seen lately: {known}.")
        return [site]
