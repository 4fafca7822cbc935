"""What is at a path at one moment."""

import os
import stat
from typing import NamedTuple

#: What comes before a digest that names a hard link, or a whole Git folder. Copied content has nothing before it.
LARGE_FILE, GIT_OBJECT, REPOSITORY = b"L", b"G", b"R"


def kind_of(digest: bytes | None) -> bytes:
    return digest[:-32] if digest else b""


def is_linked(digest: bytes | None) -> bool:
    return kind_of(digest) in (LARGE_FILE, GIT_OBJECT)


class Version(NamedTuple):
    #: Its type and permissions. 0 if nothing is there.
    mode: int
    #: Names what it holds in the store, or is None if that is not kept. Empty for a folder that is no repository.
    digest: bytes | None
    #: Its inode, and for a file its size and time. A rename leaves these as they are.
    stamp: str

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def inode(self) -> str:
        return self.stamp.partition(" ")[0]

    @property
    def is_kept(self) -> bool:
        return self.digest is not None

    @property
    def is_listed(self) -> bool:
        """A folder whose contents are known."""
        return self.is_folder and self.digest == b""

    @property
    def is_repository(self) -> bool:
        return kind_of(self.digest) == REPOSITORY

    def matches(self, other: "Version") -> bool:
        is_same = self.digest == other.digest if self.is_kept and other.is_kept else self.stamp == other.stamp
        return is_same and self.mode == other.mode


ABSENT = Version(0, b"", "")


def stamp_of(status: os.stat_result) -> str:
    return (
        str(status.st_ino) if stat.S_ISDIR(status.st_mode) else f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
    )


class Edit(NamedTuple):
    path: str
    before: Version
    after: Version

    @property
    def is_bare_folder(self) -> bool:
        """Its files have edits of their own, so it is not counted as one."""
        return all(each == ABSENT or each.is_listed for each in (self.before, self.after))

    @property
    def is_repository(self) -> bool:
        return self.before.is_repository or self.after.is_repository

    def reversed(self) -> "Edit":
        return Edit(self.path, self.after, self.before)
