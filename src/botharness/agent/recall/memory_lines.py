"""Searches a Memory's files as they are now, so there is no index to go stale. Blocks."""

import re
from contextlib import suppress
from pathlib import Path

from botharness.agent.recall import words
from botharness.core.errors import Refusal
from botharness.engine.files import files
from botharness.engine.files.roots import Roots

_HIT = re.compile(r"^(.+?):(\d+):(.*)$", re.MULTILINE)
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


def closest(roots: Roots, query: str, limit: int) -> list[str]:
    from botharness.engine.files import search

    # A term at a time: grep stops at a page of hits, which one common word would fill.
    def lines_with(term: str) -> list[tuple[str, str, str]]:
        pattern = "(?i)" + _SPECIAL.sub(r"\\\g<0>", term)
        return _HIT.findall(search.grep(roots.locate(""), pattern, None, Path()).shown())

    return [
        f"{path}:{number}:{words.excerpt(_uncut(roots, path, int(number), shown), query)}"
        for path, number, shown in words.by_rarity(query, lines_with)[:limit]
    ]


def _uncut(roots: Roots, path: str, number: int, shown: str) -> str:
    """A paragraph is often one line, of which grep shows only the start."""
    if shown.endswith("…"):
        with suppress(Refusal, IndexError):
            return files.read_text(roots.locate(f"./{path}")).split("\n")[number - 1]
    return shown
