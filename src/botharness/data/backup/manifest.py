"""The format: a zip of the Profile's own paths, with a manifest that lists each of them with its hash."""

import hashlib
import re
from collections.abc import Callable
from typing import Literal

import msgspec

from botharness.core.archives import Archive
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence

SUFFIX = ".botharness-backup"
VERSION = 1
NAME, DIGEST = "manifest.json", "manifest.sha256"
DATABASE = "botharness.db"
#: Of a Bot's folder. With attachments and shared skills, these are all the files that a backup may hold.
BOT_PARTS = ("memory", "scratch", "spill")
MOST_ENTRIES = 1_000_000

_ROOT = rf"(bots/[a-z0-9-]+/({'|'.join(BOT_PARTS)})|attachments/[a-z0-9]+|skills)"
_INSIDE = lazy_regex(rf"{_ROOT}(/(?!\.\.?(/|\Z))[^/\0]+)+")
_LARGEST_BYTES = 256 * 2**20


class Versioned(Record, frozen=True):
    format: str
    version: int


class Manifest(Versioned, frozen=True):
    app_version: str
    schema_generation: int
    created_at: str
    #: Where the Profile was, as its Session logs name it.
    home: str
    #: The SHA-256 of each file.
    files: dict[str, str]
    #: Here rather than in the zip, where an ordinary unzip could be led out of its folder by one.
    links: dict[str, str]
    folders: list[str]
    folder_modes: dict[str, int] = msgspec.field(default_factory=dict)


class Progress(Record, frozen=True):
    stage: Literal["database", "files", "checking"]
    done_bytes: int = 0
    total_bytes: int = 0


class BackupSummary(Record, frozen=True):
    #: The backup that was written, or the Profile that was made.
    path: str
    bots: list[str]
    files: int
    bytes: int
    #: Files that could not be read, and names that a zip cannot hold.
    left_out: list[str]
    #: Files that held one of the Host's keys. It is masked in the backup.
    masked: list[str]


OnProgress = Callable[[Progress], None]


def read(archive: Archive) -> Manifest:
    if not {NAME, DIGEST} <= archive.entries.keys():
        raise Refusal("bad-backup", "This is a zip, but not a {suffix}: it has no manifest.", suffix=SUFFIX)
    content = archive.read(NAME, _LARGEST_BYTES)
    if archive.read(DIGEST, 100).strip() != hashlib.sha256(content).hexdigest().encode():
        raise damaged(Sentence("Its manifest does not match its hash."))
    try:
        if msgspec.json.decode(content, type=Versioned).version > VERSION:
            raise too_new()
        manifest = msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged(Sentence("Its manifest cannot be read: {cause}.", cause=error)) from error
    held = {path for path, entry in archive.entries.items() if not entry.link} - {NAME, DIGEST}
    if odd := (held ^ manifest.files.keys()) | ({DATABASE} - held) | set(archive.folders):
        raise damaged(Sentence("It and its manifest disagree about {odd!r}.", odd=min(odd)))
    for path in (*(held - {DATABASE}), *manifest.links, *manifest.folders, *manifest.folder_modes):
        if not _INSIDE.fullmatch(path):
            raise damaged(Sentence("{path!r} is not a path that a backup holds.", path=path))
    return manifest


def can_hold(path: str) -> bool:
    """A zip's names are UTF-8, and readers take a backslash for a separator."""
    return path.encode(errors="ignore").decode() == path and ".." not in re.split(r"[/\\]", path)


def damaged(why: str) -> Refusal:
    return Refusal("bad-backup", "The backup is damaged, so nothing was restored. {why}", why=why)


def too_new() -> Refusal:
    return Refusal("backup-too-new", "The backup was made by a newer BotHarness. Upgrade this one to restore it.")
