import asyncio
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from botharness.agent.memory import about_human, browsing, renewal
from botharness.agent.memory.records import (
    Checkpoints,
    CommitId,
    File,
    FileDiff,
    Graph,
    MemoryChanges,
    MemoryFolder,
    MemorySummary,
    Restored,
)
from botharness.agent.memory.recovery import Recovery
from botharness.agent.memory.tracker import Tracker
from botharness.bots.identity import store as bots
from botharness.bots.identity.registry import MemoryWritten
from botharness.bots.identity.store import Slug
from botharness.bots.soul import core_files, places
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction

MemoryPath = Annotated[str, Meta(max_length=1000)]
Limit = Annotated[int, Meta(ge=1, le=20_000)]


class AboutHuman(Record, frozen=True):
    text: str
    #: In characters.
    limit: int


class Memories:
    def __init__(self, db: Database, profile: Profile, tracker: Tracker) -> None:
        self._db = db
        self._profile = profile
        self._tracker = tracker

    def open(self, slug: Slug) -> Path:
        """Someone is looking, so from now on the stream tells of its changes."""
        self._db.read(bots.get, slug)
        self._tracker.follow(slug)
        return renewal.require_present(self._profile.memory(slug))


@method
async def memory_summary(memories: Memories, /, slug: Slug) -> MemorySummary:
    """How much of SOUL.md and MEMORY.md fits the prompt, and what is left out."""
    return MemorySummary(await asyncio.to_thread(core_files.usage, memories.open(slug)))


@method
async def memory_folder(memories: Memories, /, slug: Slug, path: MemoryPath = "", limit: Limit = 200) -> MemoryFolder:
    """One folder of a Memory's working tree: folders first, then by name."""
    return await asyncio.to_thread(browsing.list_folder, memories.open(slug), path, limit)


@method
async def memory_file(memories: Memories, /, slug: Slug, path: MemoryPath) -> File:
    """One file, with its text if it is text within 1 MiB. `.git` and links that lead out are refused."""
    return await asyncio.to_thread(browsing.read, memories.open(slug), path)


@method
async def memory_save(
    memories: Memories,
    recovery: Recovery,
    events: Events,
    /,
    slug: Slug,
    path: MemoryPath,
    body: str,
    expected_head: CommitId | None = None,
    expected_version: str | None = None,
) -> File:
    """Writes a file and commits it alone. For a new file, leave out both expectations.

    Refused with `memory-changed` unless HEAD and the file are as `memoryFile` gave them.
    """
    memory = memories.open(slug)
    await recovery.capture(slug, "host-observation")
    written = await asyncio.to_thread(browsing.save, memory, path, body, expected_head, expected_version)
    events.publish(MemoryWritten(slug, written))
    await recovery.capture(slug, "human-command")
    return await asyncio.to_thread(browsing.read, memory, path)


@method
async def memory_rename(
    memories: Memories, recovery: Recovery, events: Events, /, slug: Slug, path: MemoryPath, new_path: MemoryPath
) -> None:
    """Renames or moves a file, and commits that alone. Refused with `duplicate` if `newPath` exists."""
    await _move(memories.open(slug), recovery, events, slug, path, new_path)


@method
async def memory_delete(
    memories: Memories, recovery: Recovery, events: Events, /, slug: Slug, path: MemoryPath
) -> None:
    """Deletes a file, and commits that alone. History and checkpoints keep what they had of it."""
    await _move(memories.open(slug), recovery, events, slug, path, None)


async def _move(memory: Path, recovery: Recovery, events: Events, slug: Slug, path: str, new_path: str | None) -> None:
    await recovery.capture(slug, "host-observation")
    await asyncio.to_thread(browsing.move, memory, path, new_path)
    for written in filter(None, (path, new_path)):
        events.publish(MemoryWritten(slug, written))
    await recovery.capture(slug, "human-command")


@method
async def memory_changes(
    memories: Memories, /, slug: Slug, commit: CommitId | None = None, checkpoint_id: CommitId | None = None
) -> MemoryChanges:
    """The files that a commit changed, or that restoring a checkpoint would. With neither, the uncommitted ones."""
    memory = memories.open(slug)

    def run() -> MemoryChanges:
        from botharness.agent.memory import history

        return history.changes(memory, commit, checkpoint_id)

    return await asyncio.to_thread(run)


@method
async def memory_diff(
    memories: Memories,
    /,
    slug: Slug,
    path: MemoryPath,
    commit: CommitId | None = None,
    checkpoint_id: CommitId | None = None,
) -> FileDiff:
    """The lines behind one of the files of `memoryChanges`."""
    memory = memories.open(slug)

    def run() -> FileDiff:
        from botharness.agent.memory import history

        places.exactly(memory, path)
        return history.diff(memory, commit, checkpoint_id, path)

    return await asyncio.to_thread(run)


@method
async def memory_git_graph(memories: Memories, /, slug: Slug, limit: Limit = 100) -> Graph:
    """The newest commits of all branches."""
    memory = memories.open(slug)

    def run() -> Graph:
        from botharness.agent.memory import history
        from botharness.bots.soul import repository

        with repository.opened(memory) as git:
            return history.graph(git, limit)

    return await asyncio.to_thread(run)


@method
async def memory_recovery_history(memories: Memories, recovery: Recovery, /, slug: Slug) -> Checkpoints:
    """A Memory's recovery checkpoints."""
    memories.open(slug)
    return Checkpoints(await recovery.checkpoints(slug))


@method
async def memory_restore(
    memories: Memories, recovery: Recovery, /, slug: Slug, checkpoint_id: CommitId, expected_current_id: CommitId
) -> Restored:
    """Puts back a checkpoint's branch, index and files. Restoring `expectedCurrentId` undoes it.

    Refused during a Turn, and unless `expectedCurrentId` is still the Memory as it is.
    """
    memories.open(slug)
    return await recovery.restore(slug, checkpoint_id, expected_current_id)


@method
def about_human_get(db: Reader, /) -> AboutHuman:
    """What every Bot is told of the Human. Guests are not, and it is exported with no Bot."""
    return AboutHuman(about_human.get(db), about_human.LONGEST)


@method
def about_human_set(tx: Transaction, /, text: str, expected: str | None = None) -> AboutHuman:
    """Replaces it. With `expected`, refused with `memory-changed` unless that is the text now."""
    if expected not in (None, about_human.get(tx)):
        raise Refusal(
            "memory-changed", "A Bot has changed the notes about you meanwhile. Look at them again before you save."
        )
    about_human.put(tx, text)
    return AboutHuman(about_human.get(tx), about_human.LONGEST)
