"""Names what is using the Profile's disk, when that is short of room."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from botharness.cli.doctor.finding import Finding
from botharness.core.profile import Profile
from botharness.engine.sandbox.limits import LEFT_FREE, MIB, free_space

_SECONDS_A_FOLDER = 2
_MOST_NAMED = 5


def examine(profile: Profile, granted: Sequence[Path]) -> Finding | None:
    """Blocks."""
    try:
        free, device = free_space(profile.home), profile.home.stat().st_dev
    except OSError:
        return None
    if free >= LEFT_FREE:
        return None
    text = f"The disk holding {profile.home} has {free // MIB:,} MiB left."
    sizes: dict[Path, int] = {}
    for folder in (*granted, profile.home):
        sizes |= _largest_parts(folder, device)
    named = [f"{size // MIB:>7,} MiB  {path}" for path, size in Counter(sizes).most_common(_MOST_NAMED) if size >= MIB]
    advice = ["Make room on it.", *["In the Profile and the granted folders, the largest are:"] * bool(named)]
    return Finding("FAIL" if free < MIB else "warn", text, "\n".join([" ".join(advice), *named]))


def _largest_parts(top: Path, device: int) -> dict[Path, int]:
    """Each entry of the folder, or whatever deeper file or folder accounts for most of that entry."""
    sizes: dict[Path, Counter[Path]] = {}
    deadline = time.monotonic() + _SECONDS_A_FOLDER

    def measure(path: Path) -> int:
        size = 0
        with suppress(OSError, RecursionError):
            if (status := path.lstat()).st_dev == device and time.monotonic() < deadline:
                size = status.st_blocks * 512
                if not path.is_symlink():
                    sizes[path] = Counter({path / name: measure(path / name) for name in os.listdir(path)})  # noqa: PTH208
                    size += sizes[path].total()
        return size

    def narrowed(path: Path, size: int) -> tuple[Path, int]:
        inside = [each for each in sizes.get(path, Counter()).most_common(1) if each[1] > size // 2]
        return narrowed(*inside[0]) if inside else (path, size)

    measure(top)
    return dict(narrowed(*each) for each in sizes.get(top, Counter()).items())
