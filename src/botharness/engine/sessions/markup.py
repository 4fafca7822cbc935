"""The tags that tell a model who is speaking. Text inside one cannot close it or open another."""

import re
from collections.abc import Mapping
from html import escape
from typing import Literal

from botharness.core.regex import lazy_regex
from botharness.core.text import cut_from_prose

_BEFORE_A_NAME = r"(?=[\s/]*(?i:inbox-item|host-note))"
#: What `defused` shows as `SHOWN`.
OPENING, SHOWN = f"<{_BEFORE_A_NAME}", "&lt;"
_OUR_TAGS, _DEFUSED = re.compile(OPENING), re.compile(SHOWN + _BEFORE_A_NAME)
#: One that starts a line may be unfinished. In the middle of a line it must be whole, or it is being talked about.
_WHOLE = lazy_regex(
    r"(?ms)^<(host-note|inbox-item|tool_response)\b[^<>]*+>(?! ).*?(?:</\1>|\Z)"
    r"|<(host-note|inbox-item|tool_response)\b[^<>]*+>(?! )(?:(?!<\2).)*?</\2>"
)


def defused(text: str) -> str:
    return _OUR_TAGS.sub(SHOWN, text)


def restored(text: str, original: str) -> str:
    """Undoes `defused` in what a model writes in place of `original`, unless that was written so to begin with."""
    if not _OUR_TAGS.search(original):
        return text
    kept = set(original.splitlines())
    return "".join(line if line.rstrip("\r\n") in kept else _DEFUSED.sub("<", line) for line in text.splitlines(True))


def without_tags(text: str) -> str:
    """What a model wrote, less what it copied of the Host's own messages, or made up in their likeness."""
    return cut_from_prose(_WHOLE, text)[0].rstrip().lstrip("\r\n")


def tagged(tag: Literal["inbox-item", "host-note"], text: str, attributes: Mapping[str, str] | None = None) -> str:
    head = "".join(f' {name}="{escape(value)}"' for name, value in (attributes or {}).items())
    return f"<{tag}{head}>\n{defused(text)}\n</{tag}>"
