"""Keeps commands from taking the disk space, memory and processes that the Host needs.

An ordinary user can set no quota, so running commands are watched. One can fill a disk between two looks, which is
why the Host also holds some space in reserve, and lets go of it once that command has been ended.
"""

import asyncio
import os
import shutil
import stat
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MIB = 1024 * 1024
#: Of disk and of memory. Where less than twice this is free to begin with, a command may take half of what is.
LEFT_FREE = 512 * MIB
MOST_PROCESSES = 1024
_RESERVE = 32 * MIB
#: What the reserve leaves free on a full disk, so that a command can run to make room.
_ELBOW_ROOM = 2 * MIB
#: A disk that is out of inodes is as full as one that is out of blocks. This is ext4's ratio of the two.
_BYTES_PER_INODE = 16 * 1024
_LOOK_SECONDS = 0.1

_DISK = "Ended, because the disk was nearly full."
_CLEARED = "The files that it wrote in $TMPDIR were removed."
_MAKE_ROOM = "Delete what it wrote, or tell the Human."
_MEMORY = "Ended, because the machine was nearly out of memory."


@dataclass(eq=False)
class Watched:
    """One running command."""

    #: Gets the reason for which it has to end.
    breach: "asyncio.Future[str]"
    free_disk: int
    free_memory: int | None = None
    pid: int | None = None
    #: After a breach, what its Session is told.
    note: str | None = None

    def end(self, reason: str) -> None:
        if not self.breach.done():
            self.breach.set_result(reason)


class Limits:
    def __init__(self, folder: Path) -> None:
        """`folder` is on the disk that must keep some room."""
        self._folder = folder
        self._running: list[Watched] = []
        self._watcher: asyncio.Task[None] | None = None
        self._reserve: IO[bytes] | None = None
        self._reserving = asyncio.Lock()

    @asynccontextmanager
    async def watching(self, temp: Path) -> AsyncIterator[Watched]:
        """The block must end its command when `breach` is done."""
        began = time.time()
        async with self._reserving:
            free = await asyncio.to_thread(self._set_aside)
            self._running.append(command := Watched(asyncio.get_running_loop().create_future(), free))
        self._watcher = self._watcher or asyncio.create_task(self._watch())
        try:
            yield command
        finally:
            await asyncio.shield(self._settle(command, temp, began))

    async def _settle(self, command: Watched, temp: Path, began: float) -> None:
        try:
            # It may have filled the disk and failed before the first look.
            free = await asyncio.to_thread(free_space, self._folder)
            self._judge_disk(free)
            reason = command.breach.result() if command.breach.done() else None
            if reason == _DISK:
                was_cleared = await asyncio.to_thread(_clear, temp, began, command.free_disk - free)
                reason = f"{reason} {_CLEARED if was_cleared else _MAKE_ROOM}"
            command.note = reason
        finally:
            self._running.remove(command)
            if self._watcher and not self._running:
                self._watcher.cancel()
                self._watcher = None
        async with self._reserving:
            is_still_filling = any(each.breach.done() for each in self._running)
            is_needed = command.note or not self._running
            if self._reserve and free < LEFT_FREE and is_needed and not is_still_filling:
                self._reserve.close()
                self._reserve = None

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            running = [each for each in self._running if not each.breach.done()]
            free, over = await asyncio.to_thread(self._look, running)
            self._judge_disk(free, running)
            for command, reason in over:
                command.end(reason)

    def _look(self, running: Sequence[Watched]) -> tuple[int, list[tuple[Watched, str]]]:
        return free_space(self._folder), _overgrown(running)

    def _judge_disk(self, free: int, running: Sequence[Watched] | None = None) -> None:
        """Nothing tells which command wrote what, so each that ran while the room went is ended."""
        for command in self._running if running is None else running:
            if _is_short(free, command.free_disk):
                command.end(_DISK)

    def _set_aside(self) -> int:
        """Blocks. Gives what is free beside the reserve, which has no name and so cannot outlast the Host."""
        if not self._reserve:
            with suppress(OSError):
                free = free_space(self._folder)
                size = min(_RESERVE, free - min(_ELBOW_ROOM, free // 2), shutil.disk_usage(self._folder).total // 8)
                self._reserve = tempfile.TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(self._reserve.fileno(), 0, size)
                else:
                    self._reserve.write(bytes(size))
        return free_space(self._folder)

    def close(self) -> None:
        if self._reserve:
            self._reserve.close()


def free_space(folder: Path) -> int:
    """Blocks."""
    disk = os.statvfs(folder)
    free = disk.f_bavail * disk.f_frsize
    return min(free, disk.f_favail * _BYTES_PER_INODE) if disk.f_files else free


def _is_short(free: int, at_start: int) -> bool:
    return free < min(LEFT_FREE, at_start // 2)


def _overgrown(running: Sequence[Watched]) -> list[tuple[Watched, str]]:
    """Blocks. Walking the process trees is slow, so it waits until the machine as a whole shows a need."""
    import psutil

    free = psutil.virtual_memory().available
    for command in running:
        command.free_memory = command.free_memory or free
    squeezed = [each for each in running if _is_short(free, each.free_memory or free)]
    if not squeezed and len(psutil.pids()) <= MOST_PROCESSES:
        return []
    over, sizes = [], dict.fromkeys(squeezed, 0)
    for command in running:
        tree: list[psutil.Process] = []
        with suppress(psutil.Error):
            tree = psutil.Process(command.pid).children(recursive=True) if command.pid else []
        if len(tree) > MOST_PROCESSES:
            over.append((command, f"Ended, because it ran over {MOST_PROCESSES:,} processes at once."))
        for process in tree if command in sizes else ():
            with suppress(psutil.Error):
                sizes[command] += process.memory_info().rss
    return [*over, (max(sizes, key=sizes.__getitem__), _MEMORY)] if sizes else over


def _clear(temp: Path, since: float, lost: int) -> bool:
    """Blocks. Removes what a command wrote in its temp folder, if that is where most of the room went."""

    def written(*, remove: bool) -> int:
        size = 0
        # By descriptor, as another command could swap a folder for a link.
        for _, _, names, folder in os.fwalk(temp):
            for name in names:
                with suppress(OSError):
                    file = os.lstat(name, dir_fd=folder)
                    # File times come from a coarser clock.
                    if stat.S_ISREG(file.st_mode) and file.st_ctime >= since - 0.02:
                        size += max(file.st_blocks * 512, _BYTES_PER_INODE)
                        if remove:
                            os.unlink(name, dir_fd=folder)
        return size

    with suppress(OSError):
        return written(remove=False) > lost // 2 and written(remove=True) > 0
    return False
