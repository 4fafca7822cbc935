"""Globs and regular expressions, both run by RE2.

It takes linear time. With `re`, one unlucky pattern could hold the interpreter, and so every chat, for hours.
"""

import os
import re
from collections.abc import Callable
from typing import Any

import re2

from botharness.core.errors import InvalidInput
from botharness.core.text import normalized

_GLOB_TOKEN = re.compile(
    r"(?P<any_depth>(?<![^/{,])\*\*(?:/|(?![^,}])))|(?P<set>\[[!^]?[^/][^]/]{0,200}\])|\\?.", re.DOTALL
)
_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}


def line_regex(pattern: str) -> Any:
    """Matches within one line of a block of lines."""
    return _compile(f"(?m){pattern}", "Not a valid RE2 pattern", never_nl=True)


def glob_matcher(pattern: str) -> Callable[[str], bool]:
    pattern = normalized(pattern.removeprefix("./"))
    regex = _compile(f"(?s){_translated(pattern)}", "Not a usable glob", never_nl=False)
    return lambda path: regex.fullmatch(normalized(path).encode(errors="replace")) is not None


def _compile(pattern: str, complaint: str, *, never_nl: bool) -> Any:
    options = re2.Options()
    options.log_errors, options.never_nl = False, never_nl
    try:
        return re2.compile(pattern.encode(), options)
    except re2.error as error:
        raise InvalidInput(f"{complaint}: {os.fsdecode(error.args[0])}.") from error


def _translated(glob: str) -> str:
    parts, open_braces, last_comma = [], 0, glob.rfind(",", 0, glob.rfind("}") + 1)
    for found in _GLOB_TOKEN.finditer(glob):
        token = found[0]
        if token == "{" and found.end() <= last_comma:
            open_braces += 1
            parts.append("(?:")
        elif token in (",", "}") and open_braces:
            open_braces -= token == "}"
            parts.append("|" if token == "," else ")")
        elif found["any_depth"]:
            parts.append("(?:.*/)?" if token == "**/" else ".*")
        elif found["set"]:
            members = token[1:-1].replace("\\", r"\\").replace("[", r"\[")
            parts.append(f"[^{members[1:]}/]" if members[0] in "!^" else f"[{members}]")
        else:
            parts.append(_WILDCARDS.get(token) or re2.escape(token[-1]))
    return "".join(parts)
