"""Keeps the store's copy of a folder level with it, and says what differed. Everything here blocks.

Two threads may not look at overlapping paths at once.
"""

import hashlib
import os
import re
import stat
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from botharness.agent.undo import git_folders, pruning
from botharness.agent.undo.links import OBJECT_PATH
from botharness.agent.undo.store import WITHIN, Store
from botharness.agent.undo.versions import ABSENT, GIT_OBJECT, LARGE_FILE, Edit, Version, is_linked, stamp_of
from botharness.core.errors import Refusal
from botharness.core.transaction import Transaction
from botharness.engine.files import files
from botharness.engine.files.inotify import Inotify
from botharness.engine.files.paths import folder_at
from botharness.engine.files.scanning import folders_above, is_within, outermost, walk

#: Larger files are kept as hard links.
LARGEST_FILE_BYTES = 64 * 2**20
_LARGEST_OBJECT_BYTES = 2**18
#: Git folders may have as many again.
MOST_PATHS = 200_000
#: The system's allowance is shared with the Human's editors.
_MOST_WATCHES = 30_000
#: A repository has up to 256 folders of objects. Past this many watches, they are looked over when Git has run there.
_MOST_WATCHES_FOR_OBJECTS = 10_000
_OBJECT_FOLDER = re.compile(r"/\.git/objects/[0-9a-f]{2}\Z")
_BATCH_BYTES = 8 * 2**20
#: File times are coarse, so a file that is this new could change again and keep its time.
_RECENT_NANOSECONDS = 2 * 10**9

#: Caches, and the drafts of editors.
_NOISE = re.compile(r"/(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.DS_Store|\.botharness-\w+|\.[^/]+\.sw[px])\Z")
#: Only their coming, going and moving are recorded.
_NOT_ENTERED = ("/node_modules", "/.venv")

#: Gets each edit, with the path's ctime, in the transaction that updates the copy.
OnEdit = Callable[[Transaction, Edit, int], object]
_Seen = tuple[Version, int]


class Mirror:
    def __init__(self, store: Store, profile: Path) -> None:
        self._store = store
        self._profile = profile
        self._lock = threading.Lock()
        self._inotify: Inotify[str] | None = None
        #: The inode of each folder in which the kernel reports every change.
        self._watched: dict[str, int] = {}
        self._suspects: set[str] = set()
        #: The Git folders whose objects are not watched.
        self._half_watched: set[str | None] = set()
        #: Folders with more paths than are recorded.
        self.too_large: set[str] = set()
        #: Folders in which a command is running, so that what it did to Git's settings is not yet put right.
        self.busy: list[str] = []

    def catch_up(self, folder: str, on_edit: OnEdit) -> None:
        """Looks only at what the kernel has reported, if it reports on all of the folder."""
        identity = 0
        with suppress(FileNotFoundError, NotADirectoryError):
            identity = Path(folder).stat().st_ino
        inotify, suspects, is_watched = self._take_suspects(folder, identity)
        watches: list[bool] = []

        def watch(descriptor: int, path: str) -> None:
            if inotify.watch_count >= _MOST_WATCHES_FOR_OBJECTS and _OBJECT_FOLDER.search(path):
                self._half_watched.add(git_folders.folder_of(path))
            else:
                watches.append(inotify.watch_count < _MOST_WATCHES and inotify.watch(descriptor, path))

        with self._store.transaction() as tx:
            is_known = _last_seen(tx, folder) != ABSENT
            starts = outermost(suspects) if is_watched and is_known else [folder]
            starts = [path for path in starts if path == folder or _last_seen(tx, path.rpartition("/")[0]).is_listed]
        try:
            # What is found in a folder for the first time was not made by a call that is running.
            is_whole = self._compare(starts, suspects, on_edit if is_known else None, watch)[1]
        except BaseException:
            watches.append(False)
            raise
        finally:
            if not all(watches) or (folder in starts and not watches):
                self._watched.pop(folder, None)
        if not is_whole:
            self.too_large.add(folder)

    def look_at(self, paths: Collection[str], on_edit: OnEdit | None) -> dict[str, Version]:
        """Reads the paths themselves whatever their times, and returns all that is at or under them."""
        chosen = set(paths)
        seen, _ = self._compare(outermost(chosen), chosen, on_edit, lambda *_: None)
        return {path: version for path, (version, _) in seen.items()}

    def suspect(self, paths: Collection[str]) -> None:
        """They are read again before the next command."""
        with self._lock:
            self._suspects.update(paths)

    def stop_watching(self) -> None:
        with self._lock:
            if self._inotify is not None:
                self._inotify.close()
            self._inotify = None
            self._watched.clear()
            self._suspects.clear()

    def _take_suspects(self, folder: str, identity: int) -> tuple[Inotify[str], set[str], bool]:
        with self._lock:
            if self._inotify is None:
                self._inotify = Inotify()
            for event in self._inotify.take():
                if event is None:
                    self._watched.clear()
                elif matters(path := "/".join(filter(None, event))):
                    self._suspects.add(path)
                    if (git := git_folders.folder_of(path)) in self._half_watched:
                        self._suspects.add(f"{git}/objects")
            suspects = {path for path in self._suspects if is_within(path, folder)}
            self._suspects -= suspects
            is_watched, self._watched[folder] = self._watched.get(folder) == identity, identity
            return self._inotify, suspects, is_watched

    def _compare(
        self, starts: list[str], suspects: Collection[str], on_edit: OnEdit | None, watch: Callable[[int, str], None]
    ) -> tuple[dict[str, _Seen], bool]:
        """Also says whether it got to every folder."""
        old: dict[str, _Seen] = {}
        new: dict[str, _Seen] = {}
        unread: dict[str, os.stat_result] = {}
        fence, recent = self._profile.stat(), time.time_ns() - _RECENT_NANOSECONDS
        with self._store.transaction() as tx:
            for start in starts:
                for path, mode, digest, stamp, ctime in tx.each(
                    f"SELECT * FROM files WHERE {WITHIN}", (os.fsencode(start),)
                ):
                    old[os.fsdecode(path)] = Version(mode, digest, stamp), ctime

        counts = {False: 0, True: 0}

        def enter(descriptor: int, path: str) -> bool:
            is_git = "/.git/" in f"{path}/"
            is_skipped = counts[is_git] >= MOST_PATHS or (path.endswith(_NOT_ENTERED) and not is_git)
            if is_skipped or os.path.samestat(os.fstat(descriptor), fence):
                return False
            watch(descriptor, path)
            return True

        for start in starts:
            for path, status, _, _, is_entered in walk(Path(start), start, matters=matters, enter=enter):
                mode, ctime = status.st_mode, status.st_ctime_ns
                counts["/.git/" in path] += 1
                if stat.S_ISDIR(mode):
                    new[path] = Version(mode, b"" if is_entered else None, stamp_of(status)), 0
                elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                    stamp, was = stamp_of(status), old.get(path)
                    is_same = was and was[1] == ctime and was[0].stamp == stamp and path not in suspects
                    if was and is_same and (was[0].is_kept or status.st_size <= LARGEST_FILE_BYTES):
                        new[path] = was
                    else:
                        new[path], unread[path] = (Version(mode, None, stamp), ctime if ctime < recent else 0), status
        for path, digest in self._copy(unread) if unread else ():
            new[path] = new[path][0]._replace(digest=digest), new[path][1]

        if old != new:
            with self._store.transaction() as tx:
                edits = list(_update(tx, old, new))
                self._mark_unchecked(tx, edits)
                if on_edit:
                    for edit in git_folders.gathered(self._store, tx, edits):
                        on_edit(tx, edit, unread[edit.path].st_ctime_ns if edit.path in unread else 0)
                pruning.settle_links(self._store, tx, _links_in(old) - _links_in(new))
            self._store.flush()
        return new, max(counts.values()) < MOST_PATHS

    def _mark_unchecked(self, tx: Transaction, edits: list[Edit]) -> None:
        busy = [*self.busy]
        for path, _, after in edits:
            if after.digest and git_folders.folder_of(path) and any(is_within(path, folder) for folder in busy):
                tx.execute("INSERT OR IGNORE INTO by_bots VALUES (?)", (after.digest,))

    def _copy(self, unread: Mapping[str, os.stat_result]) -> Iterator[tuple[str, bytes]]:
        """Small files first, into half of the room that is left, so that no one folder can take it all."""
        room, batched = self._store.room() // 2, 0
        batch: dict[bytes, bytes] = {}
        in_order = sorted(unread, key=lambda path: unread[path].st_size >> 18)
        for parent, paths in groupby(in_order, key=lambda path: path.rpartition("/")[0]):
            with suppress(OSError), folder_at(Path(parent or "/")) as folder:
                for path in paths:
                    name, status = path.rpartition("/")[2], unread[path]
                    if (kind := _link_kind(path, status)) and (link := self._store.links.add(folder, name, kind)):
                        yield path, link
                        continue
                    content = _read(folder, name, status, min(room, LARGEST_FILE_BYTES))
                    if content is not None:
                        digest = hashlib.sha256(content).digest()
                        batch[digest], batched, room = content, batched + len(content), room - len(content)
                        yield path, digest
                    if batched > _BATCH_BYTES:
                        self._keep(batch)
                        batch, batched = {}, 0
        self._keep(batch)

    def _keep(self, contents: Mapping[bytes, bytes]) -> None:
        with self._store.transaction() as tx:
            for row in contents.items():
                tx.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", row)


def matters(path: str) -> bool:
    return not _NOISE.match(path, path.rfind("/"))


def _link_kind(path: str, status: os.stat_result) -> bytes | None:
    if status.st_size > _LARGEST_OBJECT_BYTES and OBJECT_PATH.search(path):
        return GIT_OBJECT
    return LARGE_FILE if status.st_size > LARGEST_FILE_BYTES else None


def _links_in(seen: Mapping[str, _Seen]) -> set[bytes]:
    return {each.digest for each, _ in seen.values() if each.digest and is_linked(each.digest)}


def _read(folder: int, name: str, status: os.stat_result, most: int) -> bytes | None:
    with suppress(OSError, Refusal):
        if stat.S_ISLNK(status.st_mode):
            return os.fsencode(os.readlink(name, dir_fd=folder))
        return files.read_bytes(folder, name, most)
    return None


def _last_seen(tx: Transaction, path: str) -> Version:
    row = tx.row("SELECT mode, digest, stamp FROM files WHERE path = ?", (os.fsencode(path),))
    return Version(*row) if row else ABSENT


def _update(tx: Transaction, old: Mapping[str, _Seen], new: Mapping[str, _Seen]) -> Iterator[Edit]:
    """What is in a folder that was not listed both times has not been seen to come or go, so it is no edit."""
    unlisted = {path for seen in (old, new) for path, (each, _) in seen.items() if not each.is_kept and each.is_folder}
    for path in [*new, *(old.keys() - new.keys())]:
        before, after = old.get(path, (ABSENT, 0)), new.get(path, (ABSENT, 0))
        if before == after:
            continue
        if path in new:
            tx.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", (os.fsencode(path), *after[0], after[1]))
        else:
            tx.execute("DELETE FROM files WHERE path = ?", (os.fsencode(path),))
        if not before[0].matches(after[0]) and unlisted.isdisjoint(folders_above(path)):
            yield Edit(path, before[0], after[0])
