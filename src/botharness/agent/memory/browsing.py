"""The working tree, for the Human to list, read and edit. These functions block."""

import os
from pathlib import Path

from botharness.agent.memory.records import Entry, File, MemoryFolder
from botharness.agent.memory.scan import version_of
from botharness.bots.soul import places
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.sentences import encodable
from botharness.core.text import MAX_BODY_BYTES
from botharness.engine.files import changes, files
from botharness.engine.files.decoding import Decoded, NotText, decode
from botharness.engine.files.files import load
from botharness.engine.files.roots import Place


def list_folder(memory: Path, path: str, limit: int) -> MemoryFolder:
    place = places.locate(memory, path)
    with files.as_refusal(place), place.open_folder(place.path) as handle:
        folder = os.open(".", os.O_RDONLY, dir_fd=handle)
        try:
            with os.scandir(folder) as found:
                entries = [_entry(each) for each in found if each.name.casefold() != ".git"]
        finally:
            os.close(folder)
    entries.sort(key=lambda entry: (entry.kind != "folder", entry.name.casefold(), entry.name))
    return MemoryFolder(entries[:limit], len(entries))


def read(memory: Path, path: str) -> File:
    from botharness.bots.soul import repository

    place = places.locate(memory, path)
    try:
        with repository.opened(memory) as git:
            head = repository.head_id(git)
    except Refusal:  # The files of a damaged repository can still be read.
        head = None
    with files.as_refusal(place):
        size = place.path.lstat().st_size
    if size > MAX_BODY_BYTES:
        return File(size, head, None, problem="too-large")
    content = load(place)
    try:
        stored = decode(content, place.path.name)
    except NotText:
        return File(size, head, version_of(content), problem="binary")
    if "\0" in stored.text:
        return File(size, head, version_of(content), problem="binary")
    if stored.is_damaged:  # Saving it would lose the bytes that mean nothing.
        return File(size, head, version_of(content), problem="not-utf8")
    return File(size, head, version_of(content), changes.as_shown(stored.text))


def save(memory: Path, path: str, body: str, expected_head: str | None, expected_version: str | None) -> str:
    """Returns the path of the file that was written, which differs when `path` is a link."""
    from botharness.bots.soul import repository

    if len(body.encode()) > MAX_BODY_BYTES:
        raise InvalidInput("The text is over the limit of 1 MiB.")
    place = places.locate(memory, path)
    if path.endswith("/") or place.path == memory:
        raise InvalidInput("Give the file a name.")
    real_path = place.path.relative_to(memory).as_posix()
    with repository.opened(memory) as git:
        old = _content(place)
        new = _in_style_of(old or b"", body, place.path.name)
        # The same text again is a retry, or the same edit made twice: either way it overwrites nothing.
        if old != new:
            if old is not None and expected_version is None:
                raise Refusal("duplicate", "{path} exists already.", path=path)
            if (None if old is None else version_of(old)) != expected_version:
                raise Refusal("memory-changed", "{path} has changed since you opened it. Nothing was saved.", path=path)
            if old is not None and repository.head_id(git) != expected_head:
                raise Refusal("memory-changed", "The Memory has moved to another commit since. Nothing was saved.")
        repository.save(git, place, new, f"{'Add' if old is None else 'Edit'} {real_path}")
    return real_path


def move(memory: Path, path: str, new_path: str | None) -> None:
    """A link is itself renamed or deleted, and not what it leads to."""
    from botharness.bots.soul import repository

    if new_path is not None and not new_path.rpartition("/")[2]:
        raise InvalidInput("Give the file a name.")
    source = places.exactly(memory, path)
    target = None if new_path is None else places.exactly(memory, new_path)
    with repository.opened(memory) as git:
        repository.move(git, source, target, f"Rename {path} to {new_path}" if target else f"Delete {path}")


def _entry(found: "os.DirEntry[str]") -> Entry:
    return Entry(encodable(found.name), "link" if found.is_symlink() else "folder" if found.is_dir() else "file")


def _content(place: Place) -> bytes | None:
    try:
        return load(place)
    except Refusal as refusal:
        if refusal.code == "not-found":
            return None
        raise


def _in_style_of(old: bytes, body: str, name: str) -> bytes:
    """A browser drops the encoding, its mark and the carriage returns, which would make every line a change."""
    try:
        stored = decode(old, name)
    except NotText:
        stored = Decoded("")
    return stored.holding(changes.restyled(stored.text, body), name).encoded()
