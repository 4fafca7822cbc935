"""Makes a new Profile from a backup. It is checked and closed in staging, and one rename makes it real. Blocks."""

import hashlib
import math
import os
import re
import shutil
import stat
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import apsw

from botharness.bots.identity import store as bots
from botharness.core import archives
from botharness.core.archives import Archive, Entry
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.files import sync_folder
from botharness.core.migrations import Migration, Unusable, migrate, open_read_only
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader, Transaction
from botharness.data.backup import manifest, suspension
from botharness.data.backup.manifest import BackupSummary, Manifest, OnProgress, Progress, damaged
from botharness.data.backup.staging import require_vacant, staging
from botharness.data.deletion.eraser import old_databases

#: Runs a command on a Profile with every feature's reactions.
RunOffline = Callable[[Profile, Callable[[Transaction], object]], None]

#: These become folder names.
_NAMES = "SELECT slug FROM bots UNION ALL SELECT id FROM attachments UNION ALL SELECT id FROM sessions"
_PLAIN = re.compile(r"[a-z0-9-]+")
#: These are no fault of the backup, and whoever is told that it is damaged may throw it away.
_DISK_FAULTS = (apsw.FullError, apsw.IOError, apsw.CantOpenError, OSError)


def restore(
    file: Path,
    profile: Profile,
    migrations: Sequence[Migration],
    owners: Owners,
    run_offline: RunOffline,
    tell: OnProgress,
) -> BackupSummary:
    home = profile.home
    try:
        require_vacant(home)
        above = next(folder for folder in home.parents if folder.exists())
        limits = archives.Limits(expanded_bytes=2**63, entries=manifest.MOST_ENTRIES)
        with archives.opened(file, limits) as archive, staging(above / f".{home.name}.restoring") as folder:
            listed = manifest.read(archive)
            if listed.schema_generation > max(step.generation for step in migrations):
                raise manifest.too_new()
            staged = Profile(folder / "profile")
            size = _unpack(archive, listed, staged.home, tell)
            tell(Progress("checking", size, size))
            names = _check_database(staged, folder / "expected.db", migrations)
            run_offline(staged, lambda tx: suspension.make_cold(tx, owners, old_home=listed.home, home=str(home)))
            os.sync()  # Once for all the files: a rename that outlived them would leave a Profile with holes.
            home.parent.mkdir(parents=True, exist_ok=True)
            staged.home.rename(home)
            sync_folder(home.parent)
    except OSError as error:
        raise StorageUnavailable("Nothing was restored to {home}: {cause}.", home=home, cause=error.strerror) from error
    return BackupSummary(str(home), names, len(listed.files), size, [], [])


def _unpack(archive: Archive, listed: Manifest, home: Path, tell: OnProgress) -> int:
    total, done = sum(archive.entries[path].size for path in listed.files), 0
    if total > (free := shutil.disk_usage(home.parent).free):
        needs, has = math.ceil(total / 2**20), free // 2**20
        raise StorageUnavailable(
            "The backup needs {needs:,} MiB, and the disk has {has:,} MiB free.", needs=needs, has=has
        )
    # One file is hashed at a time, and checked as soon as it is whole.
    unchecked, digest, size = dict(listed.files), hashlib.sha256(), 0

    def observe(entry: Entry, chunk: bytes) -> None:
        nonlocal done, digest, size
        digest.update(chunk)
        done, size = done + len(chunk), size + len(chunk)
        if size == entry.size:
            if digest.hexdigest() != unchecked.pop(entry.path):
                raise damaged(Sentence("{path} does not match its hash.", path=entry.path))
            digest, size = hashlib.sha256(), 0
        tell(Progress("files", done, total))

    archive.extract(home, keep=listed.files.__contains__, observe=observe)
    if cut_short := [path for path, expected in unchecked.items() if expected != hashlib.sha256().hexdigest()]:
        raise damaged(Sentence("{path} does not match its hash.", path=cut_short[0]))
    for path in listed.files:
        (home / path).chmod(archive.entries[path].info.external_attr >> 16 & 0o777 | stat.S_IRUSR)
    _add_folders_and_links(listed, home)
    return total


def _add_folders_and_links(listed: Manifest, home: Path) -> None:
    """Links come last, into folders that are all there already, so nothing is written through one."""
    try:
        for folder in (*(home / path for path in listed.folders), *((home / path).parent for path in listed.links)):
            folder.mkdir(parents=True, exist_ok=True)
        for path, mode in listed.folder_modes.items():
            if (home / path).is_dir():
                (home / path).chmod(mode & 0o777 | stat.S_IRWXU)
        for path, target in listed.links.items():
            moved = target.startswith(f"{listed.home}/")
            (home / path).symlink_to(os.path.relpath(target, Path(listed.home, path).parent) if moved else target)
    except (FileExistsError, NotADirectoryError, ValueError) as error:
        raise damaged(Sentence("It has a link in the place of a file or a folder.")) from error


def _check_database(staged: Profile, scratch: Path, migrations: Sequence[Migration]) -> list[str]:
    """Brings it to this generation, and returns the names of its Bots."""
    try:
        staged.database.chmod(0o600)
        migrate(staged.database, migrations)
        migrate(scratch, migrations)
        with closing(apsw.Connection(str(staged.database))) as connection, closing(open_read_only(scratch)) as fresh:
            db = Reader(connection)
            if _shape(db) != _shape(Reader(fresh)):
                raise Unusable("Its tables are not those of this BotHarness")
            if (verdict := db.value("PRAGMA integrity_check(1)")) != "ok" or db.row("PRAGMA foreign_key_check"):
                raise Unusable(f"It is inconsistent ({'a row is missing' if verdict == 'ok' else verdict})")
            if not all(map(_PLAIN.fullmatch, db.column(_NAMES))):
                raise Unusable("It has an id that no Host would make")
            connection.pragma("journal_mode", "wal")
            names = [bot.identity.display_name for bot in bots.every(db)]
    except (Unusable, apsw.Error) as error:
        if isinstance(cause := error.__cause__ or error, _DISK_FAULTS):
            raise StorageUnavailable(
                "Nothing was restored: {cause}. Check that the disk has room.", cause=cause
            ) from error
        raise damaged(Sentence("Its database cannot be used. {cause}.", cause=str(error).rstrip("."))) from error
    except Refusal as refusal:
        raise manifest.too_new() from refusal
    for path in old_databases(staged):
        path.unlink()
    return names


def _shape(db: Reader) -> dict[tuple[str, str], set[str]]:
    """Names only: a table that was migrated has other SQL than one that was created as it is."""
    shape: dict[tuple[str, str], set[str]] = defaultdict(set)
    sql = "SELECT s.type, s.name, c.name FROM sqlite_schema s LEFT JOIN pragma_table_xinfo(s.name) c"
    for kind, name, column in db.rows(f"{sql} WHERE s.type != 'index' AND s.name NOT LIKE 'sqlite_%'"):
        shape[kind, name].add(column)
    return shape
