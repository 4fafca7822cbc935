"""What is at a path at one moment."""

import os
import stat
from typing import NamedTuple


class Version(NamedTuple):
    #: Its type and permissions. 0 if nothing is there.
    mode: int
    #: Names a file's content or a link's target in the store. Empty for a folder. None if what it holds is not kept.
    digest: bytes | None
    #: Its inode, and for a file its size and time. A rename leaves these as they are.
    stamp: str

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_kept(self) -> bool:
        return self.digest is not None

    @property
    def is_listed(self) -> bool:
        """A folder whose contents are known."""
        return self.is_folder and self.is_kept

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

    def reversed(self) -> "Edit":
        return Edit(self.path, self.after, self.before)
