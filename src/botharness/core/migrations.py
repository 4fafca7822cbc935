"""Brings the database to the current Schema Generation without ever changing it in place."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import apsw

from botharness.core.errors import Refusal
from botharness.core.files import sync_folder

APPLICATION_ID = int.from_bytes(b"BotH")
#: These generations were made of several steps, and this many.
_STEPS_IN = {1: 32, 2: 6}


class Migration(NamedTuple):
    """One change to the database. Give it the next generation, which counts up across all features.

    Never edit one that is on main: a Profile that has passed its generation does not run it again.
    `python -m tests.core.stored` records a new one, and from then on a test notices an edit.
    """

    generation: int
    change: str | Callable[[apsw.Connection], None]


class Unusable(Exception):
    """The database cannot be trusted or upgraded. It has not been changed."""


def in_sequence(by_feature: Mapping[str, Iterable[Migration]]) -> list[Migration]:
    """Refuses steps that some Profile would never run: one that shares its generation, or leaves a gap to fill."""
    steps = [(feature, step) for feature, own in by_feature.items() for step in own]
    generations = {step.generation for _, step in steps}
    for generation in sorted(generations):
        features = [feature for feature, step in steps if step.generation == generation]
        if generation != 1 and generation - 1 not in generations:
            raise ValueError(f"{features[0]} has generation {generation}, but there is no generation {generation - 1}.")
        if len(features) != _STEPS_IN.get(generation, 1):
            raise ValueError(
                f"Generation {generation} must have {_STEPS_IN.get(generation, 1)} step(s), and has {len(features)}: "
                f"{', '.join(features)}. Give the new migration generation {max(generations) + 1}."
            )
    return sorted((step for _, step in steps), key=lambda step: step.generation)


def migrate(path: Path, migrations: Iterable[Migration]) -> None:
    """Creates or upgrades the database. An upgrade keeps the old file as `<name>.generation-<n>`."""
    steps = sorted(migrations, key=lambda step: step.generation)
    target = steps[-1].generation
    current = _generation_of(path) if path.exists() else 0
    if current > target:
        raise Refusal(
            "schema-too-new",
            f"{path} was written by a newer BotHarness (schema {current}; this one knows {target}). "
            "Upgrade BotHarness to open it.",
        )
    if current == target:
        return

    copy = path.with_name(f"{path.name}.migrating")
    copy.unlink(missing_ok=True)
    try:
        _build(copy, path if current else None, [step for step in steps if step.generation > current])
        if current:
            _keep_old(path, path.with_name(f"{path.name}.generation-{current}"))
        _set_aside_log(path)
        copy.replace(path)
        sync_folder(path.parent)
    except Exception as error:
        raise Unusable(f"Preparing schema {target} failed: {error}") from error
    finally:
        copy.unlink(missing_ok=True)


def open_existing(path: Path, flags: int) -> apsw.Connection:
    """One Turn runs more kinds of statement than APSW keeps by default, so each would be compiled again."""
    return apsw.Connection(str(path), flags=flags, statementcachesize=512)


def open_read_only(path: Path) -> apsw.Connection:
    return open_existing(path, apsw.SQLITE_OPEN_READONLY)


def _generation_of(path: Path) -> int:
    # SQLite takes an empty file for a new database, and would delete its write-ahead log.
    if path.stat().st_size == 0:
        raise Unusable("The file is empty.")
    with closing(open_read_only(path)) as connection:
        if connection.pragma("application_id") != APPLICATION_ID:
            raise Unusable("The file is not a BotHarness database.")
        return int(connection.pragma("user_version"))


def _build(copy: Path, original: Path | None, steps: list[Migration]) -> None:
    copy.touch(0o600)
    if original:
        with closing(open_read_only(original)) as source:
            source.execute("VACUUM INTO ?", (str(copy),))  # Without whatever deleted rows have left in it.
    with closing(apsw.Connection(str(copy))) as connection:
        connection.pragma("secure_delete", True)
        connection.pragma("journal_mode", "memory")  # A copy that fails is thrown away whole.
        with connection:
            for step in steps:
                if isinstance(step.change, str):
                    connection.execute(step.change)
                else:
                    step.change(connection)
            connection.pragma("application_id", APPLICATION_ID)
            connection.pragma("user_version", steps[-1].generation)
        if (verdict := connection.pragma("integrity_check")) != "ok":
            raise Unusable(f"the result is inconsistent ({verdict})")
        if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
            raise Unusable(f"a row of {orphan[0]} lost its row in {orphan[2]}")
        connection.pragma("journal_mode", "wal")


def _keep_old(path: Path, kept: Path) -> None:
    with closing(apsw.Connection(str(path))) as connection:
        connection.pragma("user_version")  # A connection that has read nothing does not know of the log.
        connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
    kept.unlink(missing_ok=True)
    os.link(path, kept)


def _set_aside_log(path: Path) -> None:
    """A write-ahead log left by a database that was moved away would be replayed into the new one."""
    log = path.with_name(f"{path.name}-wal")
    if log.exists() and log.stat().st_size:
        log.replace(log.with_name(f"{log.name}.orphaned"))
