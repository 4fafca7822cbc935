"""Finds the credentials in the Human's `.env` files, so that they are masked whichever tool prints them. Blocks."""

import os
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from botharness.core import credentials
from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.core.secrets import MASK, SHORTEST_SECRET, Secrets
from botharness.engine.files import files
from botharness.engine.files.roots import Roots

_NAME = lazy_regex(r"(?i)(?!.*\b(example|sample|template|dist)\b)(\.env(rc|[._-].+)?|.+\.env|\.dev\.vars|\.flaskenv)")
_NOT_THE_HUMANS = lazy_regex(r"node_modules|__pycache__|\.?venv|site-packages|vendor|target|\.(git|tox|next|\w*cache)")
_WORD = lazy_regex(r"""[^\s"'`;|&<>()=]+""")
_OUTPUT = lazy_regex(r"""(?:>|\btee(?: +-\S+)*)[ "']*([^\s"';|&<>()]+)""")
#: So many folders of a root are searched before every call. A search of the others holds for a multiple of its time.
_NEAREST_FOLDERS, _REST_BETWEEN_SEARCHES = 500, 200
_LARGEST_BYTES = 256 * 1024


def is_one(path: str) -> bool:
    return bool(_NAME.fullmatch(path.rpartition("/")[2]))


def named_in(command: str) -> list[str]:
    return [*filter(is_one, _WORD.findall(command))]


def written_by(command: str) -> list[str]:
    """Those that it redirects its output to."""
    return [*filter(is_one, _OUTPUT.findall(command))]


def mask_would_be_saved() -> Refusal:
    return Refusal(
        "would-lose-secret",
        "{mask} stands for a secret, and this would save that word in its place. "
        "Use edit or sed to change the other lines, or cp to copy the file.",
        mask=MASK,
    )


def folders_of(roots: Roots) -> list[Path]:
    """Does not block."""
    return [root.path for root in roots.all if not root.path.is_relative_to(roots.profile)]


def learn(secrets: Secrets, roots: Roots, starts: Iterable[str], *, anywhere: bool = False) -> None:
    """Searches the top of each root, and of `starts`, where a tool works. For one that reads `anywhere`, it searches
    all of each Grant, though not the whole disk that full access opens.
    """
    folders = {folder: anywhere and folder != folder.parent for folder in folders_of(roots)}
    for start in starts:
        with suppress(Refusal):
            folders.setdefault(roots.locate(start).path, False)
    for folder, is_whole in folders.items():
        for file in [str(folder)] if is_one(folder.name) else _under(str(folder), is_whole):
            with suppress(Refusal, OSError):
                if os.stat(file).st_size <= _LARGEST_BYTES:  # noqa: PTH116
                    secrets.hide(masks_for(files.read_text(roots.locate(file))))


@lru_cache(maxsize=256)
def masks_for(text: str) -> dict[str, str]:
    """A password that is short, or an ordinary word, is masked only where its name comes before it."""
    masks: dict[str, str] = {}
    for found in credentials.assignments(text):
        name, value = found["name"], found["value"]
        secrets = [*credentials.in_setting(name, value)]
        if value and credentials.names_a_secret(name) and not value.startswith("$"):
            lead = found.string[found.start("name") : found.start("value")]
            masks |= {lead + value: lead + MASK, f"{name}={value}": f"{name}={MASK}"}
        for secret in secrets:
            masks[f":{secret}@"] = f":{MASK}@"
            # A search shows one line of a private key.
            pieces = (secret, *filter(credentials.is_random, re.split(r"\s+|\\n", secret)))
            masks |= {
                each: MASK for each in pieces if len(each) >= SHORTEST_SECRET and not credentials.is_ordinary(each)
            }
    return masks


def _under(root: str, is_whole: bool) -> Iterator[str]:
    waiting = deque([root])
    for _ in range(_NEAREST_FOLDERS):
        if not waiting:
            return
        with suppress(OSError):
            folder = waiting.popleft()
            found, inner = _remembered_listing(folder, os.stat(folder).st_mtime_ns)  # noqa: PTH116 (much quicker)
            yield from found
            waiting += inner
    if is_whole:
        yield from _far_search(root).files(waiting)


class _FarSearch:
    def __init__(self) -> None:
        self._found: list[str] = []
        self._due = 0.0

    def files(self, waiting: deque[str]) -> list[str]:
        if (started := time.monotonic()) >= self._due:
            found = []
            while waiting:
                with suppress(OSError):
                    here, inner = _listing(waiting.pop())
                    found += here
                    waiting += inner
            self._found, self._due = found, started + (time.monotonic() - started) * _REST_BETWEEN_SEARCHES
        return self._found


@lru_cache(maxsize=256)
def _far_search(_root: str) -> _FarSearch:
    return _FarSearch()


@lru_cache(maxsize=8 * _NEAREST_FOLDERS)
def _remembered_listing(folder: str, _changed_at: int) -> tuple[list[str], list[str]]:
    return _listing(folder)


def _listing(folder: str) -> tuple[list[str], list[str]]:
    """Its `.env` files, and the folders to look in next."""
    with os.scandir(folder) as scan:
        entries = [(each, each.is_dir(follow_symlinks=False)) for each in scan]
    found = [each.path for each, is_folder in entries if not is_folder and is_one(each.name)]
    inner = (each for each, is_folder in entries if is_folder and not _NOT_THE_HUMANS.fullmatch(each.name))
    return found, [each.path for each in sorted(inner, key=lambda each: (each.name.startswith("."), each.name))]
