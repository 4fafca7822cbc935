"""Puts a copy of a file in a Session's folder, on the Host or on a worker. It never replaces a file."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO, ClassVar

from msgspec.structs import replace

from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.services import Services
from botharness.engine.files.files import as_refusal
from botharness.engine.files.procedures import PIECE_BYTES
from botharness.engine.files.roots import Place, Root, Roots
from botharness.engine.files.sites import Procedure, TempName

#: How long a worker keeps the pieces of a file whose last one has not come.
_KEPT_SECONDS = 3600


def destination(roots: Roots, typed: str, name: str) -> Place:
    """A folder takes the file under its own name. Blocks."""
    place = roots.locate(typed, write=True)
    return roots.locate(str(place.path / name), write=True) if typed.endswith("/") or place.path.is_dir() else place


def save(source: BinaryIO, place: Place) -> None:
    """Blocks."""
    name = place.path.name
    with as_refusal(place), place.open_folder(place.path.parent, create=True) as folder:
        try:
            descriptor = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder)
        except FileExistsError as error:
            raise _exists(place) from error
        try:
            with os.fdopen(descriptor, "wb") as copy:
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(descriptor)
        except OSError:
            os.unlink(name, dir_fd=folder)
            raise


class Upload(Procedure[str | None], frozen=True):
    """One piece. They gather where no command sees them, and the last makes the file and gives its path."""

    name: str
    staged: TempName = "0"
    content: bytes = b""
    offset: int = 0
    size: int = 0
    effects: ClassVar[bool] = True

    async def run(self, roots: Roots, here: Services) -> str | None:
        staged = here[Profile].temps / self.staged
        if self.content and not self.offset:
            asyncio.get_running_loop().call_later(_KEPT_SECONDS, staged.unlink, True)
        return await asyncio.to_thread(self._add, roots, staged)

    def _add(self, roots: Roots, staged: Path) -> str | None:
        place = destination(roots, self.path, self.name)
        if os.path.lexists(place.path):
            raise _exists(place)
        if self.size and not self.content:
            return None
        with as_refusal(place):
            staged.parent.mkdir(parents=True, exist_ok=True)
            with staged.open("ab+") as pieces:
                if pieces.tell() != self.offset:
                    raise Refusal("worker-unavailable", f"The worker lost part of {self.name}. Try again.")
                if self.offset + pieces.write(self.content) < self.size:
                    return None
                staged.unlink()
                pieces.seek(0)
                save(pieces, place)
        return str(place.path)


class Stock(Upload, frozen=True, kw_only=True):
    """For a Session's temp folder, where a file that is there already will do."""

    temp: TempName
    effects: ClassVar[bool] = False

    def _add(self, roots: Roots, staged: Path) -> str | None:
        (temp := staged.parent / self.temp).mkdir(0o700, parents=True, exist_ok=True)
        if os.path.lexists(file := temp / self.path / self.name):
            return str(file)
        return super()._add(Roots(cwd=Root(temp, writable=True), profile=roots.profile, full_access=True), staged)


async def send(source: BinaryIO, upload: Upload, ask: Callable[[Upload], Awaitable[str | None]]) -> str:
    """Gives the copy's path. The first piece is empty, so that nothing travels to a place that cannot take it."""
    piece = replace(upload, staged=token_hex(8), size=os.fstat(source.fileno()).st_size)
    while not (path := await ask(piece)):
        if not (content := await asyncio.to_thread(source.read, PIECE_BYTES)):
            raise Refusal("file-changed", f"{upload.name} changed while it was copied. Try again.")
        piece = replace(piece, offset=piece.offset + len(piece.content), content=content)
    return path


def _exists(place: Place) -> Refusal:
    return Refusal("file-exists", f"{place.path} exists, and was left as it is. Give a new name.")
