"""Reading a zip that came from elsewhere. All of this blocks, and streams: do it on a thread.

The whole listing is checked before a byte is written. `zipfile` never yields more of an entry than the size that the
listing states, so the limit holds for an archive that lies too.
"""

import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence

_CHUNK = 256 * 1024
_LONGEST_LINK, _MOST_LINK_HOPS = 1024, 40
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
#: What Finder and Explorer add to a folder.
_LITTER = lazy_regex(r"(^|/)(__MACOSX/|(\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError, OSError)


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    expanded_bytes: int
    entries: int


class Entry(msgspec.Struct, frozen=True):
    """A file or a symbolic link. `path` is relative, with `/` and no `.` or `..`."""

    path: str
    info: zipfile.ZipInfo
    #: Where a link points, which is inside the archive.
    link: str | None = None

    @property
    def size(self) -> int:
        return self.info.file_size

    @property
    def is_executable(self) -> bool:
        return bool(self.info.external_attr >> 16 & stat.S_IXUSR)


class Archive:
    def __init__(self, source: zipfile.ZipFile, limits: Limits, *, as_folder: bool) -> None:
        self._source = source
        infos = source.infolist()
        if len(infos) > limits.entries:
            raise Refusal(
                "archive-too-large", "The zip has more than the limit of {entries:,} entries.", entries=limits.entries
            )
        if sum(info.file_size for info in infos) > limits.expanded_bytes:
            limit = f"{limits.expanded_bytes / 2**20:,.0f} MiB"
            raise Refusal("archive-too-large", "The zip expands to more than the limit of {limit}.", limit=limit)
        named = [(path, info) for info in infos if (path := _checked_path(info))]
        if as_folder:
            named = _unwrapped([(path, info) for path, info in named if not _LITTER.search(path)])
        #: Folders that the archive lists by name, which is how it holds an empty one.
        self.folders = [path.rstrip("/") for path, _ in named if path.endswith("/")]
        self.entries: dict[str, Entry] = {}
        for path, info in named:
            if path in self.entries:
                raise _unsafe(Sentence("It has {path!r} twice.", path=path))
            if not path.endswith("/"):
                self.entries[path] = self._entry(path, info)
        self._check_links()

    def read(self, path: str, limit: int) -> bytes:
        """One small file, whole."""
        if self.entries[path].size > limit:
            raise Refusal(
                "archive-too-large", "{path} in the zip is over the limit of {limit:,} bytes.", path=path, limit=limit
            )
        return b"".join(self.chunks(self.entries[path]))

    def chunks(self, entry: Entry) -> Iterator[bytes]:
        with _as_damage(), self._source.open(entry.info) as stream:
            while chunk := stream.read(_CHUNK):
                yield chunk

    def extract(
        self,
        folder: Path,
        *,
        keep: Callable[[str], bool] = lambda path: True,
        observe: Callable[[Entry, bytes], object] = lambda entry, chunk: None,
    ) -> None:
        """Into a new `folder`, which is gone again after any failure. `observe` sees each chunk of each entry."""
        folder.mkdir(0o700)
        try:
            for path in filter(keep, self.folders):
                (folder / path).mkdir(parents=True, exist_ok=True)
            wanted = [entry for entry in self.entries.values() if keep(entry.path)]
            for parent in {(folder / entry.path).parent for entry in wanted}:
                parent.mkdir(parents=True, exist_ok=True)
            # Every folder is made before any link and no name is opened twice, so nothing is written through a link.
            for entry in wanted:
                self._write(entry, folder / entry.path, observe)
            for entry in wanted:  # Only the disk knows which names it takes for the same.
                if entry.link and not Path(os.path.realpath(folder / entry.path)).is_relative_to(folder.resolve()):
                    raise _leaves(entry)
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, FileExistsError):
                raise _unsafe(
                    Sentence("Two of its names are one on this disk: {name!r}.", name=Path(error.filename).name)
                ) from error
            if isinstance(error, OSError):
                raise StorageUnavailable("The zip could not be unpacked: {cause}.", cause=error.strerror) from error
            raise

    def _write(self, entry: Entry, target: Path, observe: Callable[[Entry, bytes], object]) -> None:
        if entry.link:
            target.symlink_to(entry.link)
            observe(entry, entry.link.encode())
            return
        mode = 0o755 if entry.is_executable else 0o644
        with os.fdopen(os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            for chunk in self.chunks(entry):
                file.write(chunk)
                observe(entry, chunk)

    def _entry(self, path: str, info: zipfile.ZipInfo) -> Entry:
        if info.flag_bits & _ENCRYPTED:
            raise Refusal("bad-archive", "The zip has a password. Make it again without one.")
        # `zipfile` expands bzip2 and LZMA with no bound on memory.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(
                "bad-archive", "{path} is not compressed with Deflate. Make the zip again with that method.", path=path
            )
        if not stat.S_ISLNK(info.external_attr >> 16):
            return Entry(path, info)
        if not 0 < info.file_size <= _LONGEST_LINK:
            raise _unsafe(Sentence("The link {path!r} is malformed.", path=path))
        with _as_damage():
            return Entry(path, info, b"".join(self.chunks(Entry(path, info))).decode())

    def _check_links(self) -> None:
        links = {path: entry.link for path, entry in self.entries.items() if entry.link}
        for path in (*self.entries, *self.folders):
            parent = path
            while parent := parent.rpartition("/")[0]:
                if parent in self.entries:
                    raise _unsafe(
                        Sentence("{path!r} lies under {parent!r}, which is not a folder.", path=path, parent=parent)
                    )
        for path in links:
            if not _stays_inside(path, links):
                raise _leaves(self.entries[path])


@contextmanager
def opened(file: Path, limits: Limits, *, as_folder: bool = False) -> Iterator[Archive]:
    """`as_folder` is for a folder that a person zipped: it drops a desktop's litter, and one folder around it all."""
    try:
        stream = file.open("rb")
    except OSError as error:
        raise Refusal("bad-archive", "Cannot read {file}: {cause}.", file=file, cause=error.strerror) from error
    with stream:
        with _as_damage():
            source = zipfile.ZipFile(stream)
        yield Archive(source, limits, as_folder=as_folder)


def _checked_path(info: zipfile.ZipInfo) -> str:
    """A folder keeps its final `/`. The root itself is empty."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:  # Finder writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = unicodedata.normalize("NFC", name.encode("cp437").decode())
    if info.create_system != 3:  # Only on Unix can a backslash be part of a name.
        name = name.replace("\\", "/")
    if re.match(r"[/\\]|[A-Za-z]:[/\\]", name) or ".." in re.split(r"[/\\]", name) or "\0" in info.orig_filename:
        raise _unsafe(Sentence("The path {name!r} leads out of it.", name=name))
    path = "/".join(part for part in name.split("/") if part not in ("", "."))
    return f"{path}/" if path and name.endswith("/") else path


def _unwrapped(named: list[tuple[str, zipfile.ZipInfo]]) -> list[tuple[str, zipfile.ZipInfo]]:
    tops = {"".join(path.partition("/")[:2]) for path, _ in named}
    top = tops.pop() if len(tops) == 1 else ""
    if not top.endswith("/") or top.startswith("."):
        return named
    return [(path.removeprefix(top), info) for path, info in named if path != top]


def _stays_inside(path: str, links: Mapping[str, str]) -> bool:
    """Follows a link as the kernel would, since `..` after another link is not what it seems."""
    reached: list[str] = []
    ahead, hops = path.split("/")[::-1], 0
    while ahead:
        part = ahead.pop()
        if part == "..":
            if not reached:
                return False
            reached.pop()
        elif target := links.get("/".join((*reached, part))):
            hops += 1
            if target.startswith("/") or "\0" in target or hops > _MOST_LINK_HOPS:
                return False
            ahead += target.split("/")[::-1]
        elif part not in ("", "."):
            reached.append(part)
    return True


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refusal(
            "bad-archive", "The file is not a zip, or is damaged or incomplete: {cause}.", cause=error
        ) from error


def _leaves(entry: Entry) -> Refusal:
    return _unsafe(Sentence("The link {path!r} leads out of it, to {link!r}.", path=entry.path, link=entry.link))


def _unsafe(why: str) -> Refusal:
    return Refusal("unsafe-archive", "The zip was refused. {why}", why=why)
