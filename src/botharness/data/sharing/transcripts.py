"""A Channel as NDJSON or Markdown, a few megabytes at a time. `piece` blocks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, Literal, assert_never
from zoneinfo import ZoneInfo

import msgspec

from botharness.bots.identity import store as bots
from botharness.chat.messaging import channels, names, timeline
from botharness.chat.messaging.records import (
    Author,
    BotAuthor,
    BridgedAuthor,
    ChannelId,
    HumanAuthor,
    Message,
    SystemAuthor,
)
from botharness.core import time_zone
from botharness.core.sentences import plain
from botharness.core.text import fence_for, one_line
from botharness.core.transaction import Reader

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Format = Literal["ndjson", "markdown"]

_PIECE_MESSAGES, _PIECE_BYTES = 2000, 4 * 2**20
_SIZES = """SELECT p.revision, octet_length(e.body) FROM placements p JOIN source_events e ON e.seq = p.event_seq
            WHERE p.channel_id = ? AND p.revision BETWEEN ? AND ? ORDER BY p.revision"""
#: Signs that always mean something, and those that only start a list or underline. One class first makes it quick.
_MARKUP = re.compile(r"[-+=.)\\`*_\[\]<>&~|#$](?:(?<![-+=.)])|(?<=^[-+=])|(?<=\d[.)])(?= |$))")
_LONGEST_PARSED = 50_000


@dataclass(frozen=True)
class Transcript:
    channel_id: ChannelId
    format: Format
    name: str
    #: The last revision. What is said during the export is not in it.
    last: int
    bot_names: Mapping[str, str]
    zone: ZoneInfo

    @classmethod
    def of(cls, db: Reader, channel_id: ChannelId, format: Format) -> "Transcript":
        last = channels.revision(db, channel_id)
        called = {str(bot.slug): bot.identity.display_name for bot in bots.every(db)}
        return cls(channel_id, format, channels.get(db, channel_id).name, last, called, time_zone.of_human(db))

    def heading(self) -> bytes:
        return f"# {_inline(self.name)}\n\nTimes are in {self.zone.key}.\n".encode() * (self.format == "markdown")

    def piece(self, db: Reader, first: int) -> tuple[bytes, int]:
        """From revision `first`. Also returns where the next piece starts."""
        last, room = min(first + _PIECE_MESSAGES - 1, self.last), _PIECE_BYTES
        for revision, size in db.rows(_SIZES, (self.channel_id, first, last)):
            if (room := room - size) < 0:
                last = revision
                break
        messages = timeline.between(db, self.channel_id, first, last)
        if self.format == "ndjson":
            return msgspec.json.Encoder(enc_hook=plain).encode_lines(messages), last + 1
        return "".join(map(self._as_markdown, messages)).encode(), last + 1

    def _as_markdown(self, message: Message) -> str:
        """Each body is in a quotation, which ends whatever it leaves open and keeps it from passing for another."""
        time = datetime.fromisoformat(message.at).astimezone(self.zone).isoformat(" ", "minutes")[:16]
        parts = [f"\n**{self._name(message.author)}** · {time}"]
        if quote := message.reply_to_preview:
            parts[0] += f" · in reply to {self._name(quote.author)}: “{_inline(quote.body)}”"
        if body := names.spelled(message.body, message.mentions).replace("\r\n", "\n").replace("\r", "\n"):
            shown = body if isinstance(message.author, BotAuthor) and _is_inert(body) else _literal(body)
            # Indented, so that a tab still counts as four columns.
            mark = "  > " if "\t" in shown else "> "
            parts.append(mark + shown.replace("\n", f"\n{mark}"))
        if message.attachments:
            parts.append("Attached: " + ", ".join(_inline(file.name) for file in message.attachments))
        return "\n\n".join(parts) + "\n"

    def _name(self, author: Author) -> str:
        match author:
            case BotAuthor():
                return _inline(self.bot_names.get(author.slug, author.slug))
            case BridgedAuthor():
                return _inline(f"{author.display_name} ({author.platform})")
            case HumanAuthor():
                return "Human"
            case SystemAuthor():
                return "System"
            case _:
                assert_never(author)


def _inline(text: str) -> str:
    return _escaped(one_line(text))


def _escaped(line: str) -> str:
    return _MARKUP.sub(lambda sign: f"\\{sign[0]}", line)


def _literal(text: str) -> str:
    """Reads as it was typed."""
    if text == one_line(text):
        return _escaped(text)
    fence = fence_for(text)
    return f"{fence}text\n{text}\n{fence}"


def _is_inert(markdown: str) -> bool:
    """Whether a viewer would find no HTML to run and no image to fetch."""
    if "<" not in markdown and "![" not in markdown:
        return True
    if len(markdown) > _LONGEST_PARSED:
        return False
    tokens = (token for block in _parser().parse(markdown) for token in (block, *(block.children or ())))
    return not any(
        token.type in ("html_block", "html_inline", "image") or (token.type == "text" and "![" in token.content)
        for token in tokens
    )


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    parser.parse("Any text")  # Its first use is not safe beside another thread's.
    return parser
