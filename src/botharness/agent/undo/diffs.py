"""One file of a change, as a unified diff. Blocks."""

import stat
from collections.abc import Callable
from typing import Literal

from botharness.agent.undo.store import Store
from botharness.agent.undo.versions import Edit, is_linked
from botharness.core.records import Record
from botharness.engine.files.decoding import as_utf8

_LARGEST_BYTES = 2**20


class ChangedFileDiff(Record, frozen=True):
    #: Its hunks. Empty for a folder, or if only the permissions changed.
    diff: str
    #: Why there are none.
    problem: Literal["binary", "too-large", "not-kept", "repository"] | None = None
    #: Before and after, if they differ, as `ls -l` shows them.
    modes: list[str] | None = None


def of(store: Store, edit: Edit, redact: Callable[[str], str]) -> ChangedFileDiff:
    from pygit2 import Patch

    _, before, after = edit
    differs = before.mode and after.mode and before.mode != after.mode
    modes = [stat.filemode(before.mode), stat.filemode(after.mode)] if differs else None
    if before.digest is None or after.digest is None:
        return ChangedFileDiff("", "not-kept", modes)
    if edit.is_repository:
        return ChangedFileDiff("", "repository")
    if is_linked(before.digest) or is_linked(after.digest):
        return ChangedFileDiff("", "too-large", modes)
    old, new = store.content(before.digest), store.content(after.digest)
    if max(len(old), len(new)) > _LARGEST_BYTES:
        return ChangedFileDiff("", "too-large", modes)
    patch = Patch.create_from(as_utf8(old), as_utf8(new))
    if patch.delta.is_binary:
        return ChangedFileDiff("", "binary", modes)
    _, start, hunks = (patch.data or b"").decode(errors="replace").partition("@@")
    return ChangedFileDiff(redact(start + hunks), None, modes)
