"""A Bot's zip into a folder that can become a Memory. These functions block."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from botharness.bots.soul import descriptor
from botharness.bots.soul.descriptor import Descriptor
from botharness.core import archives
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.text import decode
from botharness.data.sharing.records import (
    HISTORY_PATH,
    MAX_BYTES,
    MOST_FILES,
    SCHEDULES_PATH,
    SharedSchedule,
    SkippedFile,
)

_LIMITS = archives.Limits(expanded_bytes=MAX_BYTES, entries=MOST_FILES)
_MAX_SCHEDULES_BYTES = 4 * 2**20
NO_GIT = Sentence("A foreign Git folder could run commands here.")


class Unpacked(NamedTuple):
    descriptor: Descriptor
    files: int
    schedules: list[SharedSchedule]
    bundle: Path | None
    skipped: list[SkippedFile]


def unpack(file: Path, memory: Path) -> Unpacked:
    with archives.opened(file, _LIMITS, as_folder=True) as archive:
        unwanted = git_folders([*archive.entries, *(f"{folder}/" for folder in archive.folders)])
        unwanted |= {path for path, entry in archive.entries.items() if entry.link and git_folders([entry.link])}
        skipped = [SkippedFile(path, NO_GIT) for path in sorted(unwanted)]
        dropped = unwanted | {HISTORY_PATH, SCHEDULES_PATH}

        def keep(path: str) -> bool:
            return not lies_in(path, dropped)

        if not (files := sum(map(keep, archive.entries))):
            raise Refusal("bad-archive", "The zip has no files to make a Bot from.")
        if "manifest.json" in archive.entries and "botharness.db" in archive.entries:
            raise Refusal("bad-archive", "That is a backup of a whole Profile. Use: botharness backup restore")
        found, schedules, bundle = Descriptor(), [], None
        try:
            if descriptor.PATH in archive.entries:
                found = descriptor.parse(archive.read(descriptor.PATH, descriptor.MAX_BYTES))
        except Refusal as refusal:
            skipped.append(SkippedFile(Sentence("The name and roles"), refusal.sentence))
        if SCHEDULES_PATH in archive.entries:
            schedules = _schedules(archive.read(SCHEDULES_PATH, _MAX_SCHEDULES_BYTES))
        if entry := archive.entries.get(HISTORY_PATH):
            with (bundle := memory.with_name("history.bundle")).open("wb") as target:
                target.writelines(archive.chunks(entry))
        archive.extract(memory, keep=keep)
    return Unpacked(found, files, schedules, bundle, skipped)


def git_folders(paths: Iterable[str]) -> set[str]:
    """Each `.git` in any spelling that a disk takes for it, and each folder that Git would take for a repository."""
    found, heads, stores = set(), set(), set()
    for path in paths:
        parts = path.split("/")
        for depth, part in enumerate(parts):
            name = part.casefold() if part.isascii() else _without_invisibles(part).casefold()
            if re.fullmatch(r"\.git[. ]*|git~1", name):
                found.add("/".join(parts[: depth + 1]))
                break
            if depth and name == "head":
                heads.add("/".join(parts[:depth]))
            elif depth and name in ("objects", "commondir"):
                stores.add("/".join(parts[:depth]))
    return found | (heads & stores)


def lies_in(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)


def _without_invisibles(name: str) -> str:
    return "".join(character for character in name if unicodedata.category(character) != "Cf")


def _schedules(content: bytes) -> list[SharedSchedule]:
    try:
        return msgspec.json.decode(decode(content, SCHEDULES_PATH).removeprefix("\ufeff"), type=list[SharedSchedule])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(
            "bad-archive", "{schedules_path} cannot be read: {cause}.", schedules_path=SCHEDULES_PATH, cause=error
        ) from error
