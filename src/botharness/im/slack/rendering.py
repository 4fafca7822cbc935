"""Markdown as Block Kit. Rich text holds its words literally, so nothing in them can become a mention."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from botharness.core.records import encode_json
from botharness.core.text import shorten
from botharness.im.adapter import Button
from botharness.im.markdown import Block, Code, Rule, Span, Spans, Table, Text, parse, plain, split

Json = dict[str, Any]

#: Slack refuses blocks at about 13,000 characters in all, and does not say how it counts.
_MOST_BYTES = 11_000
_MOST_BLOCKS, _MOST_ROWS, _MOST_COLUMNS, _DEEPEST_INDENT = 50, 100, 20, 6
#: Rich text does not make links by itself. Brackets count only in pairs, and a sentence's last mark is left out.
_BARE_URL = re.compile(r"(https?://(?:[\w\-.~:/?#@!$&*+,;=%]|\([\w%-]*\))+(?<![.,:;!?*]))", re.ASCII)


class Message(msgspec.Struct, frozen=True):
    blocks: list[Json]
    #: The same words unformatted, for notifications and in case Slack refuses the blocks.
    plain: str

    @property
    def summary(self) -> str:
        return escape(shorten(self.plain, 700))


def render(markdown: str) -> list[Message]:
    return [Message(_blocks(part), plain(part)) for part in split(parse(markdown), _fits)]


def with_buttons(text: str, buttons: Sequence[Button] = ()) -> Message:
    blocks = [_rich_text([_section([{"type": "text", "text": text}])])]
    if buttons:
        blocks.append({"type": "actions", "elements": [_button(*numbered) for numbered in enumerate(buttons)]})
    return Message(blocks, text)


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def _fits(part: Sequence[Block]) -> bool:
    """A message takes one table, and shows it at the bottom."""
    *others, last = part
    if any(isinstance(block, Table) for block in others):
        return False
    if isinstance(last, Table) and (len(last.rows) > _MOST_ROWS or len(last.align) > _MOST_COLUMNS):
        return False
    blocks = _blocks(part)
    return len(blocks) <= _MOST_BLOCKS and len(encode_json(blocks)) <= _MOST_BYTES


def _blocks(part: Sequence[Block]) -> list[Json]:
    blocks: list[Json] = []
    for block in part:
        if isinstance(block, Table):
            blocks.append(_table(block))
        elif isinstance(block, Rule):
            blocks.append({"type": "divider"})
        elif blocks and blocks[-1]["type"] == "rich_text":
            _append(blocks[-1]["elements"], _element(block))
        else:
            blocks.append(_rich_text([_element(block)]))
    return blocks


def _element(block: Text | Code) -> Json:
    if isinstance(block, Code):
        return {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": block.text}]}
    section = _section(_inline(_bold(block.spans) if block.heading else block.spans))
    if not block.marker:
        return section | {"type": "rich_text_quote"} if block.quoted else section
    number = block.marker.removesuffix(".")
    style = {"style": "ordered", "offset": max(0, int(number) - 1)} if number.isdecimal() else {"style": "bullet"}
    place = {"indent": min(block.depth - 1, _DEEPEST_INDENT), "border": int(block.quoted)}
    return {"type": "rich_text_list", **style, **place, "elements": [section]}


def _append(elements: list[Json], new: Json) -> None:
    """Joins the items of a list, and paragraphs, between which Slack would leave no gap."""
    last = elements[-1]
    if last["type"] == new["type"] and new["type"] in ("rich_text_section", "rich_text_quote"):
        last["elements"] += [{"type": "text", "text": "\n\n"}, *new["elements"]]
    elif _continues(last, new):
        last["elements"] += new["elements"]
    else:
        elements.append(new)


def _continues(last: Json, new: Json) -> bool:
    alike = "style" in new and all(last.get(key) == new[key] for key in ("style", "indent", "border"))
    return alike and (new["style"] == "bullet" or new["offset"] == last["offset"] + len(last["elements"]))


def _table(table: Table) -> Json:
    header, *body = table.rows
    rows = [[_cell(cell) for cell in row] for row in (map(_bold, header), *body)]
    columns = [{"align": align, "is_wrapped": True} for align in table.align]
    return {"type": "table", "rows": rows, "column_settings": columns}


def _cell(spans: Spans) -> Json:
    elements = _inline(spans)
    if all(element.keys() == {"type", "text"} for element in elements):
        return {"type": "raw_text", "text": "".join(span.text for span in spans) or " "}  # It refuses an empty one.
    return _rich_text([_section(elements)])


def _inline(spans: Spans) -> list[Json]:
    elements = []
    for span in _linked(spans):
        element: Json = {"type": "link", "url": span.url} if span.url else {"type": "text"}
        if style := {name: True for name in ("bold", "italic", "strike", "code") if getattr(span, name)}:
            element["style"] = style
        elements.append(element | {"text": span.text})
    return elements


def _linked(spans: Spans) -> Iterator[Span]:
    for span in spans:
        pieces = [span.text] if span.url or span.code else _BARE_URL.split(span.text)
        for index, piece in enumerate(pieces):
            if piece:
                yield replace(span, text=piece, url=piece if index % 2 else span.url)


def _bold(spans: Spans) -> Spans:
    return tuple(replace(span, bold=True) for span in spans)


def _button(number: int, button: Button) -> Json:
    label = {"type": "plain_text", "text": shorten(button.label, 75), "emoji": False}
    style = {} if button.style == "plain" else {"style": button.style}
    return {"type": "button", "action_id": f"choice-{number}", "text": label, "value": button.value, **style}


def _rich_text(elements: list[Json]) -> Json:
    return {"type": "rich_text", "elements": elements}


def _section(elements: list[Json]) -> Json:
    return {"type": "rich_text_section", "elements": elements}
