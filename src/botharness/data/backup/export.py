"""Writes a backup, whether or not a Host runs. It only reads the Profile, and holds no more than a chunk. Blocks."""

import hashlib
import io
import os
import re
import shutil
import stat
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import apsw
import msgspec

from botharness import __version__
from botharness.bots.identity import store as bots
from botharness.chat.attachments import store as attachments
from botharness.core.clock import timestamp
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.files import sync_folder
from botharness.core.migrations import Migration, Unusable, migrate, open_read_only
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.transaction import Transaction
from botharness.data.backup import credentials, manifest, memory_objects
from botharness.data.backup.manifest import BackupSummary, Manifest, OnProgress, Progress
from botharness.data.backup.staging import staging
from botharness.data.deletion import unsent
from botharness.data.deletion.phrases import Finder
from botharness.engine.files import tree
from botharness.engine.files.tree import Node

#: Restored, these would tell Git that somebody is still at work.
_GIT_IN_PROGRESS = re.compile(r"(^|/)\.git/(.*\.lock|.*\.ipc|(.*/)?objects/.*tmp_\w+)$")
_LARGEST_GIT_TEXT = 16 * 2**20
_SAMPLE_BYTES, _SYNC_BYTES = 32 * 1024, 4 * 2**20
_LOOK_SECONDS = 0.005


def export(
    profile: Profile,
    file: Path,
    migrations: Sequence[Migration],
    owners: Owners,
    environment: Mapping[str, str],
    tell: OnProgress,
) -> BackupSummary:
    if not profile.database.is_file():
        raise Refusal("bad-profile", "There is no Profile at {home}. Name one with --home.", home=profile.home)
    file = _destination(profile, file)
    try:
        with staging(file.with_name(f".{file.name}.partial")) as folder:
            summary = _write(profile, folder, migrations, owners, environment, tell)
            (folder / "backup").replace(file)
            sync_folder(file.parent)
    except OSError as error:
        raise StorageUnavailable(
            "No backup was written to {file}: {cause}.", file=file, cause=error.strerror
        ) from error
    except (apsw.Error, Unusable) as error:
        raise StorageUnavailable(
            "The database could not be copied, so no backup was written: {cause}.", cause=error
        ) from error
    return msgspec.structs.replace(summary, path=str(file), bytes=file.stat().st_size)


def _destination(profile: Profile, typed: Path) -> Path:
    file = Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111 (Path's raises on ~nobody)
    if file.is_dir():
        file /= f"botharness-{datetime.now():%Y-%m-%d-%H%M%S}{manifest.SUFFIX}"
    if file.is_relative_to(profile.home) and not file.is_relative_to(profile.home / "tmp"):
        raise Refusal("bad-destination", "A backup inside the Profile would be lost with it. Write it somewhere else.")
    if file.exists() and file.suffix != manifest.SUFFIX:
        raise Refusal(
            "bad-destination",
            "{file} exists, and only a {suffix} is replaced. Use another name.",
            file=file,
            suffix=manifest.SUFFIX,
        )
    return file


def _write(
    profile: Profile,
    folder: Path,
    migrations: Sequence[Migration],
    owners: Owners,
    environment: Mapping[str, str],
    tell: OnProgress,
) -> BackupSummary:
    """The database comes first. A file is on disk before the row that names it, so none that it names is missed."""
    tell(Progress("database"))
    now, snapshot = timestamp(datetime.now(UTC)), folder / manifest.DATABASE
    with closing(open_read_only(profile.database)) as source, _synced_as_it_grows(snapshot):
        source.set_busy_timeout(10_000)
        source.execute("VACUUM INTO ?", (str(snapshot),))  # One moment's rows, and none of the free pages.
    migrate(snapshot, migrations)
    with closing(apsw.Connection(str(snapshot))) as connection:
        connection.execute(
            "PRAGMA journal_mode = memory; PRAGMA secure_delete = ON; PRAGMA synchronous = OFF"
        ).fetchall()
        with connection:
            tx = Transaction(connection, now, {})
            attachments.delete(tx, profile, unsent.files(tx))
            credentials.remove_from_database(tx, owners, keys := credentials.known(tx, profile, environment))
            credentials.note_model_keys(tx, profile, environment)
            every_bot, generation = bots.every(tx), tx.value("PRAGMA user_version")
            roots = [
                "skills",
                *(f"bots/{bot.slug}/{part}" for bot in every_bot for part in manifest.BOT_PARTS),
                *(f"attachments/{file_id}" for file_id in tx.column("SELECT id FROM attachments")),
            ]

    total = snapshot.stat().st_size + sum(_size_of(node) for _, node in _nodes(profile, roots))
    with _synced_as_it_grows(folder / "backup") as output:
        with zipfile.ZipFile(output, "w", compresslevel=1) as archive:
            writer = _Writer(archive, keys, total, tell)
            with snapshot.open("rb") as database:
                writer.add_file(manifest.DATABASE, database, Finder(()))
            snapshot.unlink()
            for root in roots:
                _add_root(writer, profile, root, folder / "pack")
            head = ("botharness-backup", manifest.VERSION, __version__, generation, now, str(profile.home))
            content = msgspec.json.encode(
                Manifest(*head, writer.files, writer.links, writer.folders, writer.folder_modes)
            )
            archive.writestr(manifest.NAME, content, zipfile.ZIP_DEFLATED)
            archive.writestr(manifest.DIGEST, hashlib.sha256(content).hexdigest())
        output.flush()
        os.fsync(output.fileno())
    names = [bot.identity.display_name for bot in every_bot]
    return BackupSummary("", names, len(writer.files), 0, writer.left_out, writer.masked)


def _add_root(writer: "_Writer", profile: Profile, root: str, scratch: Path) -> None:
    has_objects, writer.named_objects = False, set()
    for path, node in _nodes(profile, [root]):
        if memory_objects.is_object(path):
            has_objects = True
        elif not memory_objects.is_checkpoint(path):
            writer.add(path, node)
    if not has_objects:
        return
    try:
        for pack in memory_objects.pack(profile.home / root, writer.named_objects, scratch):
            with pack.open("rb") as file:
                writer.add_file(f"{root}/.git/objects/pack/{pack.name}", file, Finder(()))
    except Refusal:  # What is left of a damaged history may yet be repaired.
        for path, node in _nodes(profile, [root]):
            if memory_objects.is_object(path):
                writer.add(path, node)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _nodes(profile: Profile, roots: list[str]) -> Iterator[tuple[str, Node]]:
    for root in roots:
        for node in tree.nodes(profile.home / root):
            if not _GIT_IN_PROGRESS.search(node.path):
                yield f"{root}/{node.path}", node


def _size_of(node: Node) -> int:
    with suppress(OSError):
        return os.lstat(node.name, dir_fd=node.parent).st_size if node.kind == "file" else 0
    return 0


@contextmanager
def _synced_as_it_grows(path: Path) -> Iterator[BinaryIO]:
    """Creates it. Written out all at once, a large file would keep the disk from a running Host's commits."""

    def keep_up() -> None:
        synced = 0
        while not done.wait(_LOOK_SECONDS):
            if (size := os.fstat(file.fileno()).st_size) >= synced + _SYNC_BYTES:
                os.fsync(file.fileno())
                synced = size

    done = threading.Event()
    path.touch(0o600)
    with path.open("wb") as file, ThreadPoolExecutor(1) as pool:
        syncing = pool.submit(keep_up)
        try:
            yield file
        finally:
            done.set()
        syncing.result()


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, keys: Finder, total: int, tell: OnProgress) -> None:
        self._archive = archive
        self._keys, self._nothing = keys, Finder(())
        self._done, self._total = 0, total
        self._tell = tell
        self._latest = ""
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.folders: list[str] = []
        self.folder_modes: dict[str, int] = {}
        self.left_out: list[str] = []
        self.masked: list[str] = []
        #: By the Git files of the Memory that is being added.
        self.named_objects: set[str] = set()

    def add(self, path: str, node: Node) -> None:
        if len(self.files) + 2 >= manifest.MOST_ENTRIES:
            raise Refusal(
                "too-large",
                "A backup holds {limit:,} files at most. Clear out scratch folders.",
                limit=manifest.MOST_ENTRIES,
            )
        if not manifest.can_hold(path) or node.kind in ("special", "unreadable"):
            self._leave_out(path)
        elif node.kind == "folder":
            with suppress(OSError):
                self.folder_modes[path] = os.lstat(node.name, dir_fd=node.parent).st_mode & 0o777
            # It comes after what it holds, and only an empty one needs naming.
            if not self._latest.startswith(f"{path}/"):
                self.folders.append(path)
                self._latest = path
        else:
            self._add_leaf(path, node)

    def add_file(self, path: str, file: BinaryIO, keys: Finder) -> None:
        mode, digest, was_masked = os.fstat(file.fileno()).st_mode, hashlib.sha256(), False
        if credentials.may_name_a_remote(path):
            file = io.BytesIO(credentials.without_sign_ins(path, file.read(_LARGEST_GIT_TEXT)))
        if memory_objects.may_name_objects(path):
            file = io.BytesIO(content := memory_objects.without_checkpoints(path, file.read()))
            self.named_objects.update(memory_objects.named_in(content))
        chunks = keys.masked_chunks(file)
        first = next(chunks)
        self._archive.compression = zipfile.ZIP_DEFLATED if _shrinks(first[0]) else zipfile.ZIP_STORED
        with self._archive.open(path, "w", force_zip64=True) as entry:
            for chunk, had_key in chain([first], chunks):
                entry.write(chunk)
                digest.update(chunk)
                was_masked |= had_key
                self._done += len(chunk)
                self._tell(Progress("files", self._done, max(self._done, self._total)))
        self._archive.getinfo(path).external_attr = (stat.S_IFREG | mode & 0o777) << 16
        self.files[path] = digest.hexdigest()
        self.masked += [path] * was_masked

    def _add_leaf(self, path: str, node: Node) -> None:
        try:
            opened = node.target().encode().decode() if node.kind == "link" else node.open()
        except FileNotFoundError:
            return
        except (OSError, UnicodeError):
            self._leave_out(path)
            return
        self._latest = path
        if isinstance(opened, str):
            self.links[path] = opened
        else:
            with opened:
                self.add_file(path, opened, self._nothing if "/.git/" in path else self._keys)  # Git has hashed it.

    def _leave_out(self, path: str) -> None:
        self.left_out.append(path.encode(errors="replace").decode())


def _shrinks(content: bytes) -> bool:
    """Deflating pictures, packs and archives takes most of the time and saves nothing."""
    sample = content[:_SAMPLE_BYTES]
    return len(sample) > 512 and len(zlib.compress(sample, 1)) < 0.9 * len(sample)
