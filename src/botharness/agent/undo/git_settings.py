"""Keeps an undo from giving Git a hook or a setting that a command could not have left behind. Blocks.

The store also has what a Bot wrote before a file counted as a setting, and what a running command had written before
it was put right. So an undo is guarded like a command, except that what no Bot wrote may come back.
"""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from botharness.agent.undo.store import Store
from botharness.engine.files.scanning import is_within, outermost
from botharness.engine.sandbox.git_guard import GitGuard


class _Humans:
    """The contents that the store has, and that no Bot is known to have written."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __contains__(self, content: object) -> bool:
        assert isinstance(content, bytes)
        sql = "SELECT 1 FROM contents WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM by_bots WHERE digest = ?1)"
        with self._store.transaction() as tx:
            return bool(tx.value(sql, (hashlib.sha256(content).digest(),)))


@contextmanager
def guarded(store: Store, profile: Path, granted: Collection[str], paths: Collection[str]) -> Iterator[list[str]]:
    """The list gets the settings that were set aside."""
    folders = {folder for folder in granted if any(is_within(path, folder) for path in paths)}
    if revoked := [Path(path).parent for path in paths if not any(is_within(path, each) for each in folders)]:
        folders.add(os.path.commonpath(revoked))
    guards = [GitGuard(Path(folder), profile, seals=False) for folder in outermost(folders)]
    set_aside: list[str] = []
    try:
        yield set_aside
    finally:
        set_aside += [str(path) for guard in guards for path in guard.put_right(allowed=_Humans(store))]
