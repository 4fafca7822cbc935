"""Keeps out of a backup what a Memory's repository holds and no longer names, such as a key that was deleted again.

So its Git objects are not copied. Those that its other Git files name are packed anew, except for the checkpoints that
the first release kept there. This blocks.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_GIT = r"bots/[^/]+/memory/\.git/"
_STATE = re.compile(_GIT + r"(?!objects/|hooks/|modules/|lfs/)")
_CHECKPOINT = re.compile(_GIT + r"(logs/)?refs/botharness/recovery/")
_OBJECT = re.compile(_GIT + r"objects/")
_PACKED_CHECKPOINT = re.compile(rb"(?m)^\w+ refs/botharness/recovery/.*\n")
_IN_TEXT = re.compile(rb"\b[0-9a-f]{40}\b")
#: After an entry's mode, owner and size, or after a cached tree's counts. A chance match names no object.
_IN_INDEX = re.compile(rb"(?s)(?=(?:\0\0(?:\x81[\xa4\xed]|\xa0\0).{12}|\0\d+ \d+\n)(.{20}))")


def is_checkpoint(path: str) -> bool:
    return bool(_CHECKPOINT.match(path))


def is_object(path: str) -> bool:
    return bool(_OBJECT.match(path))


def may_name_objects(path: str) -> bool:
    return bool(_STATE.match(path))


def without_checkpoints(path: str, content: bytes) -> bytes:
    return _PACKED_CHECKPOINT.sub(b"", content) if path.endswith("/packed-refs") else content


def named_in(content: bytes) -> Iterator[str]:
    if content.startswith(b"DIRC"):
        return (raw.hex() for raw in _IN_INDEX.findall(content))
    return (name.decode() for name in _IN_TEXT.findall(content))


def pack(memory: Path, named: Iterable[str], folder: Path) -> list[Path]:
    """Writes all that those objects reach into a new `folder`. Refuses a repository that Git cannot read."""
    from pygit2 import Oid

    from botharness.bots.soul import objects, repository

    folder.mkdir()
    with repository.opened(memory) as git:
        tips = [Oid(hex=name) for name in named if name.strip("0")]
        return objects.pack(git, objects.reachable(git, tips, lambda oid: oid not in git.odb), folder)
