"""Tables and JSON. Names, purposes and commands come from Bots, so no character of them may drive the terminal."""

import json
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import click

from botharness.core.regex import lazy_regex

#: Controls, and what reorders or hides text. They are spelled out, not dropped: a person may be about to allow them.
_UNSEEN = lazy_regex(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)
_LEAST_LAST_COLUMN = 30

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def print_json(value: object, *, indent: int | None = 2) -> None:
    """`visible` spells a character as JSON does, so the value is unchanged."""
    click.echo(visible(json.dumps(value, ensure_ascii=False, indent=indent)).encode())


def print_result(value: object, as_json: bool, line: str) -> None:
    if as_json:
        print_json(value)
    else:
        click.echo(_cell(line))


def print_fields(value: object, as_json: bool, fields: Mapping[str, str | None]) -> None:
    if as_json:
        print_json(value)
        return
    width = max(map(len, fields)) + 2
    for name, text in fields.items():
        if text:
            # Further lines are indented, so that none can pass for another field.
            click.echo(name.ljust(width) + visible(text).replace("\n", "\n" + " " * width))


def print_table(value: object, as_json: bool, headings: str, rows: Iterable[Sequence[str]]) -> None:
    """On a terminal, the last column is cut to fit."""
    if as_json:
        print_json(value)
        return
    table = [headings.split(), *([_cell(text) or "-" for text in row] for row in rows)]
    widths = [max(map(_width, column)) + 2 for column in zip(*table, strict=True)][:-1]
    room = max(shutil.get_terminal_size().columns - sum(widths), _LEAST_LAST_COLUMN) if sys.stdout.isatty() else None
    lines = []
    for *cells, last in table:
        padded = (text + " " * (width - _width(text)) for text, width in zip(cells, widths, strict=True))
        lines.append("".join(padded) + (_cut(last, room) if room else last))
    # A script always gets the headings. To a person they alone would look like a fault.
    click.echo("There are none." if room and len(table) == 1 else "\n".join(lines))


def local_time(timestamp: str | None) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M %Z}" if timestamp else ""


def _cell(text: str) -> str:
    return visible(text).replace("\n", "\\n").replace("\t", " ")


def _cut(text: str, room: int) -> str:
    kept = text[: room + 1]
    if _width(kept) <= room:
        return text
    while _width(kept) >= room:
        kept = kept[:-1]
    return kept + "…"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") - bool(unicodedata.combining(each)) for each in text)
