"""Reading and writing one text file at a checked `Place`. All but `read_any` block."""

import asyncio
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.engine.files import documents, kinds
from botharness.engine.files.changes import as_shown
from botharness.engine.files.converters.protocol import Window
from botharness.engine.files.decoding import Decoded, NotText, decode
from botharness.engine.files.documents import Document
from botharness.engine.files.opening import NotRegular, open_regular
from botharness.engine.files.roots import Place

MAX_FILE_BYTES = 16 * 1024 * 1024
PAGE_CHARACTERS = 24_000

#: Shared out by path, so that two Sessions changing one file take turns.
_LOCKS = [threading.Lock() for _ in range(32)]


def read_text(place: Place) -> str:
    return as_shown(decode(load(place), place.path.name).text)


async def read_any(place: Place, window: Window) -> Document:
    """Also a document or a picture. Any other file is refused with what it is."""
    found = await asyncio.to_thread(_text_or_bytes, place)
    return found if isinstance(found, Document) else await documents.read(place.path.name, found, window)


def _text_or_bytes(place: Place) -> Document | bytes:
    if kinds.is_converted(name := place.path.name):
        return load(place, documents.MAX_DOCUMENT_BYTES)
    try:
        content = load(place)
    except Refusal as refusal:
        if refusal.code == "too-large":
            with open_any(place) as file:
                if kinds.media_type_of(start := file.read(kinds.SIGNATURE_BYTES)):
                    raise Refusal("too-large", f"{refusal.message} It {kinds.described('', start)}") from refusal
        raise
    with suppress(NotText):
        if not content.startswith(kinds.SIGNATURES):
            decoded = decode(content, name)
            return Document(as_shown(decoded.text), doubt=decoded.doubt)
    return content


def page(text: str, first_line: int, first_column: int, limit: int | None, room: int) -> str:
    lines = text.removesuffix("\n").split("\n")
    if not text:
        return "[The file is empty.]"
    if first_line > len(lines):
        raise InvalidInput(f"The file has only {len(lines)} lines.")
    if first_column > max(1, width := len(lines[first_line - 1])):
        raise InvalidInput(f"Line {first_line} has only {width} characters.")
    shown = "\n".join(lines[first_line - 1 :][:limit])[first_column - 1 :]
    if len(shown) > room:
        whole_lines, ended, _ = shown[: room + 1].rpartition("\n")
        if not ended:
            onward = f"offset={first_line}, column={first_column + room}"
            return f"{shown[:room]}\n[Line {first_line} has {width} characters. Go on with {onward}.]"
        shown = whole_lines
    last_line = first_line + shown.count("\n")
    if last_line < len(lines):
        return f"{shown}\n[Lines {first_line}-{last_line} of {len(lines)}. Go on with offset={last_line + 1}.]"
    return shown + "\n" * text.endswith("\n")


def stored_text(place: Place, *, replacing: bool, sought: str = "") -> Decoded:
    """As it is on disk. What is about to be replaced may be missing, or not text."""
    try:
        return decode(load(place), place.path.name, sought=sought)
    except Refusal as refusal:
        if replacing and refusal.code in ("not-found", "not-text", "too-large"):
            return Decoded("")
        raise


def lock(place: Place) -> threading.Lock:
    return _LOCKS[hash(str(place.path).casefold()) % len(_LOCKS)]


def write(place: Place, content: str | bytes) -> None:
    """Replaces the file in one step, keeping its mode: a crash leaves the old content or the new."""
    name, draft = place.path.name, f".botharness-{new_id()}"
    with as_refusal(place), place.open_folder(place.path.parent, create=True) as folder:
        existing = None
        with suppress(FileNotFoundError):
            existing = os.stat(name, dir_fd=folder, follow_symlinks=False)
        if existing:
            _require_regular(existing)
            # Replacing needs permission from the folder alone, so the file's own protection has to be asked for.
            if not existing.st_mode & 0o222 or not os.access(name, os.W_OK, dir_fd=folder):
                raise Refusal("read-only", f"{place.path} is marked read-only, and was left as it is.")
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder)
        try:
            with os.fdopen(descriptor, "wb") as file:
                if existing:
                    os.fchmod(descriptor, stat.S_IMODE(existing.st_mode))
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        except OSError:
            os.unlink(draft, dir_fd=folder)
            raise


def move(source: Place, target: Place | None) -> None:
    """Renames a file or a link, over no other. Without a `target`, deletes it."""
    name = source.path.name
    with as_refusal(source), source.open_folder(source.path.parent) as folder:
        if stat.S_ISDIR((status := os.lstat(name, dir_fd=folder)).st_mode):
            raise InvalidInput(Sentence("{name} is a folder.", name=name))
        if target is None:
            os.unlink(name, dir_fd=folder)
            return
        with as_refusal(target), target.open_folder(target.path.parent, create=True) as into:
            with suppress(FileNotFoundError):
                # Where case is ignored, a name that differs only in that is the file itself.
                is_itself = os.path.samestat(status, os.lstat(target.path.name, dir_fd=into)) and status.st_nlink == 1
                if not is_itself:
                    raise Refusal("duplicate", "{path} exists already.", path=target.path.name)
            os.rename(name, target.path.name, src_dir_fd=folder, dst_dir_fd=into)


def open_any(place: Place) -> BinaryIO:
    """A regular file of any kind and size."""
    with as_refusal(place), place.open_folder(place.path.parent) as folder:
        try:
            return open_regular(place.path.name, folder)
        except NotRegular as error:
            raise InvalidInput("That is not a regular file. To send a folder, make a ZIP of it.") from error


def read_bytes(folder: int, name: str, most: int = MAX_FILE_BYTES) -> bytes:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        status = os.fstat(descriptor)
        _require_regular(status)
        if status.st_size > most:
            raise Refusal("too-large", f"{name} is over the file tools' limit of {most >> 20} MiB.")
        with os.fdopen(descriptor, "rb", closefd=False) as file:
            return file.read(status.st_size or most)
    finally:
        os.close(descriptor)


@contextmanager
def as_refusal(place: Place) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        if not os.path.exists(place.root.path):  # noqa: PTH110 (never raises)
            gone = f"The folder {place.root.path} is missing. It may have been moved, deleted or unmounted."
            raise Refusal("not-found", gone) from error
        raise Refusal("not-found", f"{place.path} does not exist.") from error
    except OSError as error:
        raise Refusal("file-error", f"{place.path}: {error.strerror}.") from error


def load(place: Place, most: int = MAX_FILE_BYTES) -> bytes:
    with as_refusal(place), place.open_folder(place.path.parent) as folder:
        return read_bytes(folder, place.path.name, most)


def _require_regular(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise InvalidInput("That is a folder. Add the file's name to the path.")
    if not stat.S_ISREG(status.st_mode):
        raise InvalidInput("That is not a regular file.")
