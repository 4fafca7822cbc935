"""A private folder beside a destination, in which it is made whole before one rename puts it there."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.files import remove


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """The same destination always gets the same folder, so what a killed run left is cleared by the next."""
    folder.mkdir(0o700, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        if os.fstat(lock).st_uid not in (os.geteuid(), folder.parent.stat().st_uid):
            raise Refusal("busy", "{folder} belongs to another user. Choose another destination.", folder=folder)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("busy", "Another backup command is writing to the same place. Wait for it.") from None
        try:
            for left_over in folder.iterdir():
                remove(left_over)
            yield folder
        finally:
            with suppress(OSError):
                remove(folder)
    finally:
        os.close(lock)


def require_vacant(home: Path) -> None:
    if os.path.ismount(home):
        raise Refusal("profile-exists", "{home} is a mount point. Restore into a new folder inside it.", home=home)
    if home.exists() and (not home.is_dir() or any(home.iterdir())):
        raise Refusal(
            "profile-exists", "{home} is in use, and a restore never replaces anything. Name a new folder.", home=home
        )
