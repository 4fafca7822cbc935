"""Keeps large files as hard links, which take no time, and no space while the original exists. Blocks.

A write in place changes the kept file too. Its digest is therefore made from what such a write would change, and a
link is good only while that still comes out the same.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from botharness.agent.undo.versions import GIT_OBJECT, LARGE_FILE, kind_of, stamp_of
from botharness.engine.files.opening import open_regular

#: A loose object or a pack. Git never writes to one again, though it does renew its time.
OBJECT_PATH = re.compile(r"/objects/(?:[0-9a-f]{2}/[0-9a-f]{38,62}|pack/[\w-]+\.pack)\Z")
_SAMPLE_BYTES = 2**16
_CHUNK_BYTES = 2**20


class Links:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, digest: bytes) -> Path:
        return self._folder / digest.hex()

    def add(self, folder: int, name: str, kind: bytes) -> bytes | None:
        """None if it cannot be linked, as on another file system."""
        with suppress(OSError), open_regular(name, folder) as file:
            digest = _digest_of(file, kind)
            self._folder.mkdir(0o700, exist_ok=True)
            with suppress(FileExistsError):
                os.link(name, self.path(digest), src_dir_fd=folder, follow_symlinks=False)
            if self.is_unchanged(digest):
                return digest
            self.remove(digest)
        return None

    def remove(self, digest: bytes) -> None:
        self.path(digest).unlink(missing_ok=True)

    def sizes(self) -> dict[bytes, int]:
        """The disk space of each."""
        sizes = {}
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError, ValueError):
                sizes[bytes.fromhex(path.name)] = path.lstat().st_blocks * 512
        return sizes

    def held_bytes(self, digests: Iterable[bytes]) -> int:
        """The disk space that only these links keep in use."""
        total = 0
        for digest in digests:
            with suppress(FileNotFoundError):
                status = self.path(digest).lstat()
                total += status.st_blocks * 512 * (status.st_nlink == 1)
        return total

    def is_unchanged(self, digest: bytes) -> bool:
        with suppress(OSError), open_regular(self.path(digest)) as file:
            return _digest_of(file, kind_of(digest)) == digest
        return False

    def is_sound(self, digest: bytes) -> bool:
        """Also reads all of a Git object, since its time says nothing."""
        if kind_of(digest) == LARGE_FILE:
            return self.is_unchanged(digest)
        with suppress(OSError, zlib.error), open_regular(self.path(digest)) as file:
            is_pack = os.pread(file.fileno(), 4, 0) == b"PACK"
            return self.is_unchanged(digest) and (_has_its_checksum(file) if is_pack else _inflates(file))
        return False

    def chunks(self, digest: bytes) -> Iterator[bytes]:
        """They overlap, so that a search finds what lies across two."""
        with suppress(OSError), open_regular(self.path(digest)) as file:
            tail = b""
            while chunk := file.read(8 * _CHUNK_BYTES):
                yield tail + chunk
                tail = chunk[-_CHUNK_BYTES:]


def _digest_of(file: BinaryIO, kind: bytes) -> bytes:
    """With its two ends, for the editors of tags and headers that set a file's time back."""
    status = os.fstat(file.fileno())
    identity = f"{status.st_ino} {status.st_size}" if kind == GIT_OBJECT else stamp_of(status)
    ends = (os.pread(file.fileno(), _SAMPLE_BYTES, at) for at in (0, max(0, status.st_size - _SAMPLE_BYTES)))
    return kind + hashlib.sha256(b"".join([identity.encode(), *ends])).digest()


def _has_its_checksum(pack: BinaryIO) -> bool:
    for running in (hashlib.sha1(usedforsecurity=False), hashlib.sha256()):
        left = os.fstat(pack.fileno()).st_size - running.digest_size
        pack.seek(0)
        while left > 0 and (chunk := pack.read(min(left, _CHUNK_BYTES))):
            running.update(chunk)
            left -= len(chunk)
        if pack.read() == running.digest():
            return True
    return False


def _inflates(file: BinaryIO) -> bool:
    stream = zlib.decompressobj()
    while chunk := file.read(_SAMPLE_BYTES):
        stream.decompress(chunk)
    return stream.eof and not stream.unused_data
