"""Reaching into a Memory. The Bot can change it, so the Host goes there under the rules of the Bot's own tools."""

import os
from collections.abc import Iterable
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.engine.files.roots import Place, Root, Roots


def locate(memory: Path, path: str) -> Place:
    """Follows the links that stay inside. Blocks."""
    try:
        # "./" keeps a leading "~" from being taken for a home folder.
        place = Roots(cwd=Root(memory, writable=True), profile=memory).locate(str(memory / f"./{path}"))
    except Refusal as refusal:
        raise _outside(path) if refusal.code == "outside-roots" else refusal from None
    if path.startswith("/") or _has_git((*path.split("/"), *place.path.relative_to(memory).parts)):
        raise _outside(path)
    return place


def exactly(memory: Path, path: str) -> Place:
    """For a path that Git names, which is itself what is meant even if it is a link."""
    parts = path.split("/")
    if _has_git(parts) or {"", ".", ".."} & {*parts} or "\0" in path:
        raise _outside(path)
    return Place(memory / path, Root(memory, writable=True), None)


def checkpoints(memory: Path) -> Path:
    """Beside the Memory, where no Bot can reach."""
    return memory.with_name("checkpoints")


def checkpoint_list(memory: Path) -> Path:
    """Until this exists, the folder of checkpoints is not ready."""
    return checkpoints(memory) / "packed-refs"


def lacks_repository(memory: Path) -> bool:
    """Whether `.git` is gone, or a part of it without which Git does not know it for a repository."""
    return not all(os.path.lexists(memory / ".git" / name) for name in ("HEAD", "objects", "refs"))


def _has_git(parts: Iterable[str]) -> bool:
    return any(part.casefold() == ".git" for part in parts)


def _outside(path: str) -> Refusal:
    return Refusal("outside-memory", "{path} leads out of the Memory, or into .git.", path=path)
