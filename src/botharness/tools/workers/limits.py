"""What a worker's operator has allowed, and the procedures that are about the worker itself."""

import asyncio
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from botharness import __version__
from botharness.bots.access import folders
from botharness.bots.access.folders import Folder, FolderListing
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.services import Services
from botharness.engine.files import temp
from botharness.engine.files.roots import Root, Roots
from botharness.engine.files.sites import Procedure, TempName
from botharness.engine.sandbox.backends.base import SandboxName
from botharness.engine.sandbox.executor import Executor

_REMEMBERED_SECONDS = 3600


class Receipts:
    """The activities that have lately reached this process."""

    def __init__(self) -> None:
        self._since = time.monotonic()
        self._ids: set[str] = set()

    def is_new(self, activity_id: str) -> bool:
        """True only the first time that it is asked."""
        if activity_id in self._ids:
            return False
        self._ids.add(activity_id)
        asyncio.get_running_loop().call_later(_REMEMBERED_SECONDS, self._ids.discard, activity_id)
        return True

    def span(self) -> float:
        return min(time.monotonic() - self._since, _REMEMBERED_SECONDS)


@dataclass(frozen=True, kw_only=True)
class WorkerLimits:
    name: str
    #: Resolved.
    roots: tuple[Path, ...]
    #: Off limits even inside a root, as on the Host.
    profile: Path
    pools: tuple[str, ...] = ()
    capacity: int
    allows_unsandboxed: bool = False
    #: Long replies, in parts, until the Host has fetched them.
    held: dict[str, list[bytes]] = field(default_factory=dict)

    def require_served(self, folder: Path) -> Path:
        """Blocks. It must be its own real path, or a link inside a root could lend its name to any folder."""
        is_served = any(map(folder.is_relative_to, self.roots)) and os.path.realpath(folder) == str(folder)
        if not is_served or any(each.exists() and each.samefile(self.profile) for each in (folder, *folder.parents)):
            served = ", ".join(map(str, self.roots))
            raise Refusal("outside-roots", f"The worker {self.name} does not serve {folder}. It serves: {served}.")
        return folder

    def exposes(self, file: Path) -> bool:
        """Blocks. `file` is resolved."""
        return file.is_file() and any(map(file.is_relative_to, self.roots)) and not file.is_relative_to(self.profile)

    def admit(self, asked: tuple[Root, ...]) -> Roots:
        """Blocks. The Host's word can narrow what the operator listed, and never widen it."""
        for root in asked:
            self.require_served(root.path)
        cwd, *others = asked or [Root(self.roots[0], writable=False)]
        return Roots(cwd=cwd, others=tuple(others), profile=self.profile)

    def resolve(self, path: str, *, or_file: bool = False) -> Path:
        """Blocks. Checked before it is looked at, so that nothing is learnt about other folders."""
        served = self.require_served(Path(os.path.realpath(path.replace("\0", ""))))
        return folders.resolve(str(served), or_file=or_file)


class Description(Record, frozen=True):
    pools: tuple[str, ...]
    roots: tuple[str, ...]
    #: How many commands it runs at once, not counting background jobs.
    capacity: int
    sandbox: SandboxName
    allows_unsandboxed: bool
    version: str


class Describe(Procedure[Description], frozen=True):
    async def run(self, roots: Roots, here: Services) -> Description:
        own, sandbox = here[WorkerLimits], (await here[Executor].probed()).status.name
        served = tuple(map(str, own.roots))
        return Description(own.pools, served, own.capacity, sandbox, own.allows_unsandboxed, __version__)


class Resolve(Procedure[str], frozen=True):
    or_file: bool = False

    async def run(self, roots: Roots, here: Services) -> str:
        return str(await asyncio.to_thread(here[WorkerLimits].resolve, self.path, or_file=self.or_file))


class Browse(Procedure[FolderListing], frozen=True):
    """`/` holds the worker's roots, wherever they are."""

    async def run(self, roots: Roots, here: Services) -> FolderListing:
        own = here[WorkerLimits]
        if self.path == "/" and Path("/") not in own.roots:
            return FolderListing("/", [Folder(str(root), str(root)) for root in own.roots], truncated=False)
        listing = await asyncio.to_thread(lambda: folders.listing(str(own.resolve(self.path))))
        is_top = listing.parent and not any(map(Path(listing.parent).is_relative_to, own.roots))
        return msgspec.structs.replace(listing, parent="/") if is_top else listing


class DiscardTemp(Procedure[None], frozen=True):
    name: TempName

    async def run(self, roots: Roots, here: Services) -> None:
        temp.discard(here[Profile].temps / self.name)


class Disown(Procedure[float], frozen=True):
    """For how many seconds past the worker is sure that an activity has not reached it. Now it never will."""

    activity_id: str

    async def run(self, roots: Roots, here: Services) -> float:
        return here[Receipts].span() if here[Receipts].is_new(self.activity_id) else 0.0


class NextPart(Procedure[bytes], frozen=True):
    token: str

    async def run(self, roots: Roots, here: Services) -> bytes:
        if not (parts := here[WorkerLimits].held.get(self.token)):
            raise Refusal("worker-unavailable", "The worker no longer has the rest of its answer.")
        return parts.pop(0)
