"""Finds the credentials in the Human's `.env` files, so that they are masked whichever tool prints them. Blocks."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from botharness.core import credentials
from botharness.core.errors import Refusal
from botharness.core.secrets import MASK, SHORTEST_SECRET, Secrets
from botharness.engine.files import files
from botharness.engine.files.roots import Roots

_NAME = re.compile(r"(?i)(?!.*\b(example|sample|template|dist)\b)(\.env(rc|[._-].+)?|.+\.env|\.dev\.vars|\.flaskenv)")
_NOT_THE_HUMANS = re.compile(r"node_modules|__pycache__|\.?venv|site-packages|vendor|target|\.(git|tox|next|\w*cache)")
_WORD = re.compile(r"""[^\s"'`;|&<>()=]+""")
_OUTPUT = re.compile(r"""(?:>|\btee(?: +-\S+)*)[ "']*([^\s"';|&<>()]+)""")
#: Of each root, nearest first.
_MOST_FOLDERS = 500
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


def learn(secrets: Secrets, roots: Roots, starts: Iterable[str]) -> None:
    """`starts` are where a tool works, which may lie deeper than the search of a root goes."""
    folders = folders_of(roots)
    for start in starts:
        with suppress(Refusal):
            folders.append(roots.locate(start).path)
    for folder in dict.fromkeys(folders):
        for file in [str(folder)] if is_one(folder.name) else _under(str(folder)):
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


def _under(root: str) -> Iterator[str]:
    waiting = deque([root])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        with suppress(OSError):
            folder = waiting.popleft()
            found, inner = _listing(folder, os.stat(folder).st_mtime_ns)  # noqa: PTH116 (several times quicker)
            yield from found
            waiting += inner[:_MOST_FOLDERS]


@lru_cache(maxsize=8 * _MOST_FOLDERS)
def _listing(folder: str, _changed_at: int) -> tuple[list[str], list[str]]:
    """Its `.env` files, and the folders to look in next."""
    with os.scandir(folder) as scan:
        entries = [(each, each.is_dir(follow_symlinks=False)) for each in scan]
    found = [each.path for each, is_folder in entries if not is_folder and is_one(each.name)]
    inner = (each for each, is_folder in entries if is_folder and not _NOT_THE_HUMANS.fullmatch(each.name))
    return found, [each.path for each in sorted(inner, key=lambda each: (each.name.startswith("."), each.name))]
