"""Markdown in Discord's dialect of it, which keeps line breaks and has neither tables nor rules."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any
from urllib.parse import quote

from botharness.im.markdown import Block, Code, Span, Spans, Table, Text, grid, parse, plain, split

_LONGEST = 2000
_SUPPRESS_EMBEDS = 1 << 2
_INVISIBLE = "\u200b"
#: The last three would start a link or an emoji, a quote, heading or list, and a numbered list.
_SPECIAL = re.compile(r"[\\*_~`|\[\]<]|:(?=//|[\w+-]+:)|(?:^|(?<=^ )|(?<=^  ))[>#-]|(?<=\d)\.(?= )", re.MULTILINE)
#: In a bare address Discord shows a backslash as it is. The last mark of a sentence is left out.
_BARE_URL = re.compile(r"(https?://(?:[\w\-.~:/?#@!$&+,;=%]|\([\w%-]*\))+(?<![.,:;!?]))", re.ASCII)


def render(markdown: str) -> list[str]:
    return [_write(part) for part in split(parse(markdown), lambda part: _fits(_write(part)))]


def content(written: str) -> dict[str, Any]:
    # For a preview Discord fetches the address, which would carry out whatever a misled Bot put in it.
    return {"content": written, "embeds": [], "flags": _SUPPRESS_EMBEDS}


def literal(text: str) -> dict[str, Any]:
    """An embed holds twice as much as a message, and code needs no backslashes."""
    if _fits(escaped := _escape(text)):
        return content(escaped)
    return {"content": "", "embeds": [{"description": _fenced(text)}], "flags": 0}


def _fits(written: str) -> bool:
    return len(written.encode("utf-16-le")) <= 2 * _LONGEST


def _write(part: Sequence[Block]) -> str:
    written = ""
    for before, block in zip([None, *part], part, strict=False):
        if before:
            in_list = isinstance(before, Text) and before.depth and isinstance(block, Text) and block.depth
            written += "\n" if in_list else "\n\n"
        written += _block(block)
    return written


def _block(block: Block) -> str:
    match block:
        case Text():
            marker = "-" if block.marker == "•" else block.marker
            indent = "  " * (block.depth - 1) + f"{marker} " if marker else "  " * block.depth
            heading = "#" * min(3, block.heading) + " " if block.heading else ""
            text = indent + heading + _inline(block.spans)
            return "> " + text.replace("\n", "\n> ") if block.quoted else text
        case Code():
            return _fenced(block.text, block.language if re.fullmatch(r"[\w+#.-]{1,20}", block.language) else "")
        case Table():
            return _fenced(grid(block))
        case _:
            return plain([block])


def _fenced(text: str, language: str = "") -> str:
    """There is no longer fence, so three backticks in a row must not occur inside."""
    return f"```{language}\n{re.sub('``(?=`)', f'``{_INVISIBLE}', text)}\n```"


def _inline(spans: Spans) -> str:
    written = ""
    for (bold, italic, strike), run in groupby(spans, lambda span: (span.bold, span.italic, span.strike)):
        text, mark = "".join(map(_span, run)), "~~" * strike + "**" * bold + "*" * italic
        if mark and (core := text.strip()):
            text = text.replace(core, f"{mark}{core}{mark[::-1]}", 1)
        written += _INVISIBLE * (written.endswith("*") and text.startswith("*")) + text
    return written


def _span(span: Span) -> str:
    if span.url and span.url.startswith(("http://", "https://")):
        address = f"<{quote(span.url, safe='%/:?#@!$&+,;=~')}>"
        if _BARE_URL.search(span.text):  # Discord does not let one address stand for another.
            return address if span.text == span.url else f"{_escape(span.text)} ({address})"
        return f"[{_escape(span.text)}]({address})"
    if span.code:
        return f"`` {span.text.replace('`', f'`{_INVISIBLE}')} ``" if "`" in span.text else f"`{span.text}`"
    pieces = _BARE_URL.split(span.text if span.url in (None, span.text) else f"{span.text} ({span.url})")
    return "".join(f"<{piece}>" if index % 2 else _escape(piece) for index, piece in enumerate(pieces))


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
