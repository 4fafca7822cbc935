"""What the file tools do at a path, on the Host or on a worker."""

import asyncio
import os
from collections.abc import Callable
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import ClassVar

import msgspec

from botharness.core.errors import Refusal
from botharness.core.services import Services
from botharness.engine.files import changes, files, naming
from botharness.engine.files.converters.protocol import Window
from botharness.engine.files.matches import NOTHING, Matches
from botharness.engine.files.roots import Place, Roots
from botharness.engine.files.sites import Procedure
from botharness.models.interface import Image

PIECE_BYTES = 1024 * 1024
_SMALL_FOLDER = 40


class Contents(msgspec.Struct, frozen=True):
    #: Of a folder, what is in it.
    content: str
    #: The full path, if the file was not where the given one led.
    found_at: str | None = None
    #: These three are as in `Document`.
    pictures: tuple[Image, ...] = ()
    lines: int | None = None
    doubt: str = ""

    def with_doubt(self, page: str) -> str:
        return page.removesuffix("\n") + f"\n{self.doubt}" if self.doubt and not page.isascii() else page


class Read(Procedure[Contents], frozen=True):
    #: The files that the Human named.
    named: tuple[str, ...] = ()
    window: Window = Window()

    async def run(self, roots: Roots, here: Services) -> Contents:
        try:
            path = await asyncio.to_thread(naming.to_read, roots, self.path, self.named)
            place = await asyncio.to_thread(roots.locate, path)
            if await asyncio.to_thread(os.path.isdir, place.path):
                return Contents(await asyncio.to_thread(_listing, place))
            document = await files.read_any(place, self.window)
            found_at = path if path != self.path else None
            return Contents(document.text, found_at, document.pictures, document.lines, document.doubt)
        except Refusal as refusal:
            raise await asyncio.to_thread(naming.with_suggestions, roots, self.path, refusal) from None


class Changed(msgspec.Struct, frozen=True, tag=True):
    #: As it was given, if that is where it led.
    path: str
    places: int
    #: The encoding that the file had, if it could not hold the new text.
    lost_encoding: str | None = None
    #: The encoding that it was taken to have, if that is in doubt and mattered.
    guessed_encoding: str | None = None
    notes: tuple[str, ...] = ()

    def note(self) -> str:
        lost, guessed = self.lost_encoding, self.guessed_encoding
        encoding = (f" It is now UTF-8, because {lost} lacks some of the new characters." if lost else "") + (
            f" It had too little text to be sure of its encoding, which was taken to be {guessed}." if guessed else ""
        )
        return " ".join([encoding, *self.notes])


class Proposal(msgspec.Struct, frozen=True, tag=True):
    """A change that was not made, because the Host must look at it first."""

    path: str
    before: str
    after: str
    is_git_setting: bool

    def digest(self) -> str:
        return sha256(repr((self.path, self.is_git_setting, self.before)).encode()).hexdigest()


class Change(Procedure[Changed | Proposal], frozen=True):
    new: str
    #: None replaces the whole file.
    old: str | None = None
    everywhere: bool = False
    #: Without `old`: `new` goes after what the file has.
    append: bool = False
    #: The digest of the proposal that the Host has passed.
    passed: str | None = None
    #: What the Human called a new file, for when a small model gives only its folder as `path`.
    name: str | None = None
    effects: ClassVar[bool] = True

    async def run(self, roots: Roots, here: Services) -> Changed | Proposal:
        return await asyncio.to_thread(self._apply, roots)

    def target(self, roots: Roots) -> Callable[[], Path]:
        return lambda: self._locate(roots)[1].path

    def with_notes(self, result: Changed | Proposal, notes: list[str]) -> Changed | Proposal:
        return msgspec.structs.replace(result, notes=tuple(notes)) if isinstance(result, Changed) else result

    def _locate(self, roots: Roots) -> tuple[str, Place]:
        is_there = self.old is not None or (self.append and naming.elsewhere(roots, self.path))
        path = (naming.existing if is_there else naming.to_write)(roots, self.path)
        place = roots.locate(path, write=True, may_ask=True)
        if self.name and place.path.is_dir() and not os.path.lexists(place.path / self.name):
            place = roots.locate(path := str(place.path / self.name), write=True, may_ask=True)
        return path, place

    def _apply(self, roots: Roots) -> Changed | Proposal:
        path, place = self._locate(roots)
        is_git_setting = roots.needs_approval(place)
        with files.lock(place):
            is_afresh = self.old is None and not (self.append and os.path.lexists(place.path))
            stored = files.stored_text(place, replacing=is_afresh, sought=self.old or "")
            before = stored.text
            if not is_afresh:
                stored.require_whole(place.path.name)
            if self.old is None:
                after, count = (changes.rewritten if is_afresh else changes.appended)(before, self.new), 1
            else:
                after, count = changes.edited(before, self.old, self.new, everywhere=self.everywhere)
            proposal = Proposal(str(place.path), before, after, is_git_setting)
            if (is_git_setting or changes.may_lose_secret(after)) and proposal.digest() != self.passed:
                return proposal
            saved = stored.holding(after, place.path.name)
            files.write(place, saved.encoded())
        lost = stored.encoding if saved.encoding != stored.encoding else None
        return Changed(path, count, lost, stored.encoding if stored.doubt and not self.new.isascii() else None)


class Glob(Procedure[str], frozen=True):
    pattern: str
    #: The worker's name, if the model must put it before these paths.
    named: str | None

    async def run(self, roots: Roots, here: Services) -> str:
        def find() -> str:
            from botharness.engine.files import search

            places = _searched(roots, self.path)
            found = (search.glob(place, self.pattern, _shown(roots, place, self.named)) for place in places)
            return "\n".join(each for each in found if each != NOTHING) or NOTHING

        return await asyncio.to_thread(find)


class Grep(Procedure[Matches], frozen=True):
    pattern: str
    only: str | None
    named: str | None
    reads_anywhere: ClassVar[bool] = True

    async def run(self, roots: Roots, here: Services) -> Matches:
        def find() -> Matches:
            from botharness.engine.files import search

            places = {place: _shown(roots, place, self.named) for place in _searched(roots, self.path)}
            found = [search.grep(each, self.pattern, self.only, shown, roots.profile) for each, shown in places.items()]
            return Matches.joined(found)

        return await asyncio.to_thread(find)


class Piece(msgspec.Struct, frozen=True):
    content: bytes
    #: These are the whole file's.
    name: str
    size: int
    version: tuple[int, int]


class ReadPiece(Procedure[Piece], frozen=True):
    offset: int

    async def run(self, roots: Roots, here: Services) -> Piece:
        return await asyncio.to_thread(self._read, roots)

    def _read(self, roots: Roots) -> Piece:
        place = roots.locate(self.path)
        with files.as_refusal(place), files.open_any(place) as file:
            content, status = os.pread(file.fileno(), PIECE_BYTES, self.offset), os.fstat(file.fileno())
        return Piece(content, place.path.name, status.st_size, (status.st_ino, status.st_ctime_ns))


def _listing(folder: Place) -> str:
    """Everything in a small folder, and the top of a large one."""
    from botharness.engine.files import search, walk

    found = list(islice(walk.entries(folder), _SMALL_FOLDER + 1))
    if len(found) > _SMALL_FOLDER:
        return f"[The folder {folder.path} has:]\n{search.glob(folder, '*', Path())}"
    names = [entry.path + "/" * entry.is_folder for entry in found]
    return "\n".join([f"[The folder {folder.path} has:]", *(names or ["nothing"])])


def _searched(roots: Roots, path: str) -> list[Place]:
    """With no path, a search covers the granted folders too."""
    if path:
        return [roots.locate(naming.existing(roots, path))]
    granted = [root.path for root in roots.granted if root.path.is_dir()]
    outermost = [path for path in granted if not any(other in path.parents for other in granted)]
    return [roots.locate(str(path)) for path in (*outermost, roots.cwd.path)]


def _shown(roots: Roots, place: Place, named: str | None) -> Path:
    """The place's path as the model would pass it back."""
    if named:
        return Path(f"{named}:{place.path}")
    return place.path.relative_to(roots.cwd.path) if place.root == roots.cwd and not roots.base else place.path
