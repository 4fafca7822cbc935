"""The lines of a Memory's files, indexed in RAM. The methods of a `NoteIndex` block."""

import hashlib
import os
import threading
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import apsw

from botharness.agent.memory import scan
from botharness.agent.memory.tracker import Scanned
from botharness.agent.recall import words
from botharness.agent.recall.ranking import CANDIDATES
from botharness.agent.recall.schema import TOKENIZER
from botharness.bots.identity.store import Slug
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.text import decode
from botharness.core.transaction import Reader
from botharness.engine.files import files
from botharness.engine.files.changes import as_shown
from botharness.engine.files.decoding import as_utf8
from botharness.engine.files.roots import Place, Root
from botharness.engine.files.scanning import folders_above
from botharness.engine.files.walk import Entry, entries

_LARGEST_FILE_BYTES, _MOST_BYTES = 2 * 1024 * 1024, 16 * 1024 * 1024
_MOST_FOR_MEANING = 5000
_BOTS_KEPT = 16
#: It is in every prompt, and says who the Bot is rather than what it knows.
_SOUL = "SOUL.md"
_PROSE = (".md", ".markdown", ".txt")


class Line(NamedTuple):
    path: str
    number: int
    #: Its file's name and the heading above it.
    topic: str
    text: str

    @property
    def is_prose(self) -> bool:
        return self.path.lower().endswith(_PROSE)


class Passage(NamedTuple):
    line: Line
    start: int
    text: str


class _File(NamedTuple):
    stamp: tuple[int, int, int]
    #: By their rowid.
    lines: dict[int, Line]

    @property
    def size(self) -> int:
        return self.stamp[-1]


class Notes:
    def __init__(self, profile: Profile, events: Events) -> None:
        self._index = lru_cache(_BOTS_KEPT)(lambda slug: NoteIndex(profile.memory(slug)))
        self._changed: defaultdict[Slug, set[str]] = defaultdict(set)
        events.subscribe(Scanned, self._scanned)

    def of(self, slug: Slug, *, rescan: bool = False) -> "NoteIndex":
        """It is as fresh as the Memory's tracker, which looks before each Turn. `rescan` is for the middle of one."""
        index, changed = self._index(slug), self._changed.pop(slug, set())
        if rescan or changed:
            index.stale.append({scan.EVERYTHING} if rescan else changed)
        return index

    def _scanned(self, event: Scanned) -> None:
        changed = self._changed[event.slug]
        changed.update(event.paths)
        if len(changed) > scan.MOST_PATHS or any(path.endswith(".gitignore") for path in event.paths):
            self._changed[event.slug] = {scan.EVERYTHING}


class NoteIndex:
    def __init__(self, memory: Path) -> None:
        #: Paths to read again before the next search. The event loop appends, and a search's thread takes.
        self.stale = deque([{scan.EVERYTHING}])
        self._place = Place(memory, Root(memory, writable=False), None)
        self._files: dict[str, _File] = {}
        self._lines: dict[int, Line] = {}
        self._passages: dict[bytes, Passage] | None = None
        self._lock = threading.Lock()

    @cached_property
    def _db(self) -> apsw.Connection:
        connection = apsw.Connection(":memory:")
        connection.execute(f"CREATE VIRTUAL TABLE lines USING fts5 (topic, words, {TOKENIZER})")
        return connection

    def by_words(self, keywords: list[str]) -> dict[Line, float]:
        sql = "SELECT rowid, -bm25(lines, 0.3, 1) AS score FROM lines(?) ORDER BY score DESC LIMIT ?"
        with self._lock:
            self._refresh()
            for loosely in (False, True) if keywords and self._lines else ():
                if found := Reader(self._db).rows(sql, (words.any_of(keywords, as_beginnings=loosely), CANDIDATES)):
                    return {self._lines[row]: score for row, score in found}
        return {}

    def passages(self) -> dict[bytes, Passage]:
        """What is searched by meaning, by the hash that its vector is stored under. The newest files come first."""
        with self._lock:
            self._refresh()
            if self._passages is None:
                newest = sorted(self._files.values(), key=lambda file: file.stamp, reverse=True)
                prose = (line for file in newest for line in file.lines.values() if line.is_prose)
                found = (Passage(line, *each) for line in prose for each in words.passages(line.text))
                most = islice(found, _MOST_FOR_MEANING)
                self._passages = {hashlib.blake2b(each.text.encode(), digest_size=16).digest(): each for each in most}
            return self._passages

    def _refresh(self) -> None:
        stale = {path for _ in range(len(self.stale)) for path in self.stale.popleft()}
        if stale:
            self._db.execute("BEGIN")  # The index is written out at each commit, so one serves all the files.
            try:
                self._read_again(stale)
            finally:
                self._db.execute("COMMIT")

    def _read_again(self, stale: set[str]) -> None:
        gone = set(self._files) if scan.EVERYTHING in stale else stale & self._files.keys()
        room = _MOST_BYTES - sum(file.size for path, file in self._files.items() if path not in gone)
        with suppress(Refusal):  # The Memory itself may be missing.
            for entry in self._notes_among(stale):
                with suppress(OSError):
                    status = os.stat(entry.name, dir_fd=entry.parent, follow_symlinks=False)
                    # Data and code get half of the room at most, so that they cannot crowd out the notes.
                    left = room - (0 if entry.path.lower().endswith(_PROSE) else _MOST_BYTES // 2)
                    if status.st_size <= min(left, _LARGEST_FILE_BYTES):
                        room -= status.st_size
                        self._update(entry, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
                        gone.discard(entry.path)
        for path in gone:
            self._remove(path)

    def _notes_among(self, paths: set[str]) -> Iterator[Entry]:
        on_the_way = paths.union(*map(folders_above, paths))

        def is_elsewhere(entry: Entry) -> bool:
            return scan.EVERYTHING not in paths and entry.path not in on_the_way

        for entry in entries(self._place, skips=lambda folder: is_elsewhere(folder) or _is_not_notes(folder)):
            if not (entry.is_folder or is_elsewhere(entry) or entry.path == _SOUL) and scan.matters(entry.path):
                yield entry

    def _update(self, entry: Entry, stamp: tuple[int, int, int]) -> None:
        if known := self._files.get(entry.path):
            if known.stamp == stamp:
                return
            self._remove(entry.path)
        file = self._files[entry.path] = _File(stamp, {})
        if not (lines := list(_lines(entry))):
            return
        for line in lines:
            self._db.execute("INSERT INTO lines VALUES (?, ?)", (words.spaced(line.topic), words.spaced(line.text)))
            file.lines[self._db.last_insert_rowid()] = line
        self._lines |= file.lines
        self._passages = None

    def _remove(self, path: str) -> None:
        for row in self._files.pop(path).lines:
            self._db.execute("DELETE FROM lines WHERE rowid = ?", (row,))
            del self._lines[row]
        self._passages = None


def _is_not_notes(folder: Entry) -> bool:
    """Installed packages, including a Python environment of any name."""
    return not scan.matters(folder.path) or os.access(f"{folder.name}/pyvenv.cfg", os.F_OK, dir_fd=folder.parent)


def _lines(entry: Entry) -> Iterator[Line]:
    """A line that repeats an earlier one under the same heading is left out."""
    try:
        content = files.read_bytes(entry.parent, entry.name, _LARGEST_FILE_BYTES)
        text = as_shown(decode(as_utf8(content), entry.name))
    except (OSError, Refusal):
        return
    name = topic = "" if entry.path == "MEMORY.md" else entry.path.rsplit(".", 1)[0]
    seen = {""}
    for number, line in enumerate(map(str.strip, [] if "\0" in text else text.split("\n")), 1):
        if line.startswith("#"):
            topic, seen = f"{name} {line[:100]}", {""}
        if line not in seen:
            seen.add(line)
            yield Line(entry.path, number, topic, line)
