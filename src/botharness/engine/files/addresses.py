"""A path on another machine, spelled as scp does: `build-box:/srv/app`, or `@builders:/srv/app` for a pool."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from botharness.core.regex import lazy_regex

NAME = r"[a-z0-9][a-z0-9._-]{1,62}"
_ADDRESS = lazy_regex(rf"(@?{NAME}):(/(?!/).*)", re.DOTALL)


class Address(NamedTuple):
    #: A worker's name, or a pool's after an @. None is the Host.
    site: str | None
    path: str

    @classmethod
    def parse(cls, typed: str) -> "Address":
        return cls(found[1], found[2]) if (found := _ADDRESS.fullmatch(typed)) else cls(None, typed)

    def contains(self, other: "Address") -> bool:
        """Also true of itself."""
        return self.site == other.site and PurePosixPath(other.path).is_relative_to(self.path)

    def __str__(self) -> str:
        return f"{self.site}:{self.path}" if self.site else self.path


def is_pool(site: str) -> bool:
    return site.startswith("@")
