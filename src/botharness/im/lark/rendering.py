"""Markdown as messages: rich text, which looks like anyone's message, or a card for what that cannot show."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from botharness.core.records import encode_json, to_json
from botharness.core.text import one_line, shorten
from botharness.im import markdown
from botharness.im.adapter import Button
from botharness.im.lark import card_markdown
from botharness.im.markdown import Block, Code, Rule, Span, Table, Text

#: A request may be 30 KB, and the platform adds markup of its own before it measures.
MOST_BYTES = 26_000
#: The manual allows four in one element, but cards with more than three are reported refused.
MOST_TABLES = 3
_MENTION = re.compile(r"<(?=at\s+\w+\s*=)|@(?=_all\b)", re.IGNORECASE)
_TEXT_TAG = re.compile(r"<(?=/?(?:at|b|i|u|s)\b)", re.IGNORECASE)
_BUTTON_TYPES = {"plain": "default", "primary": "primary_filled", "danger": "danger"}


class Part(msgspec.Struct, frozen=True):
    kind: str
    content: str
    #: To send as text if the platform refuses `content`.
    plain: str | None = None


def render(source: str) -> list[Part]:
    return [
        Part(*_message(blocks), to_json({"text": _TEXT_TAG.sub("<\u200b", _defused(markdown.plain(blocks)))}))
        for blocks in markdown.split(markdown.parse(source), _fits)
    ]


def plain_card(text: str, buttons: Sequence[Button] = ()) -> str:
    columns = [
        {
            "tag": "column",
            "elements": [
                {
                    "tag": "button",
                    "text": {"tag": "plain_text", "content": button.label},
                    "type": _BUTTON_TYPES[button.style],
                    "behaviors": [{"type": "callback", "value": {"value": button.value}}],
                }
            ],
        }
        for button in buttons
    ]
    row = [{"tag": "column_set", "flex_mode": "flow", "columns": columns}] if columns else []
    return _card([{"tag": "div", "text": {"tag": "plain_text", "content": text}}, *row], text)


def _fits(blocks: Sequence[Block]) -> bool:
    """The content is JSON, inside a string in the request's JSON."""
    tables = sum(isinstance(block, Table) for block in blocks)
    return tables <= MOST_TABLES and len(encode_json(_message(blocks)[1])) <= MOST_BYTES


def _message(blocks: Sequence[Block]) -> tuple[str, str]:
    if any(map(_needs_card, blocks)):
        element = {"tag": "markdown", "content": _defused(card_markdown.write(blocks))}
        return "interactive", _card([element], markdown.plain(blocks[:1]))
    return "post", to_json({"zh_cn": {"content": _paragraphs(blocks)}})


def _needs_card(block: Block) -> bool:
    if isinstance(block, Text):
        return bool(block.heading or block.quoted) or any(span.code for span in block.spans)
    return isinstance(block, Table)


def _card(elements: list[Any], summary: str) -> str:
    """Without a summary, the chat list and notifications say only that it is a card."""
    config = {"update_multi": True, "summary": {"content": _defused(shorten(one_line(summary), 80))}}
    return to_json({"schema": "2.0", "config": config, "body": {"elements": elements}})


def _paragraphs(blocks: Sequence[Block]) -> list[list[dict[str, Any]]]:
    paragraphs: list[list[dict[str, Any]]] = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        match block:
            case Text():
                if isinstance(before, Text) and not (before.depth and block.depth):
                    paragraphs.append([{"tag": "text", "text": ""}])
                spans = [Span(markdown.prefix(block)), *block.spans]
                paragraphs.append([_element(span) for span in spans if span.text])
            case Code():
                language = card_markdown.language_of(block).upper()
                paragraphs.append([{"tag": "code_block", "language": language, "text": _defused(block.text)}])
            case Rule():
                paragraphs.append([{"tag": "hr"}])
    return paragraphs


def _element(span: Span) -> dict[str, Any]:
    element: dict[str, Any] = {"tag": "a", "href": span.url} if span.url else {"tag": "text"}
    styles = [name for name, on in (("bold", span.bold), ("italic", span.italic), ("lineThrough", span.strike)) if on]
    return element | {"text": _defused(span.text)} | ({"style": styles} if styles else {})


def _defused(text: str) -> str:
    """Code should be taken literally, but notifying a whole company must not hang on that."""
    return _MENTION.sub(lambda found: found[0] + "\u200b", text)
