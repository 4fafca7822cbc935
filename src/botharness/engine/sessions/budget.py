"""How a model's context window is shared out."""

from collections.abc import Iterable
from typing import assert_never

import msgspec

from botharness.models.interface import Message, Reply, ToolMessage, UserMessage

#: Between English prose at four and Chinese or code at three.
BYTES_PER_TOKEN = 3.5
_IMAGE_TOKENS = 1500
_MESSAGE_TOKENS = 8


class Budget(msgspec.Struct, frozen=True):
    #: The working window: the model's, or less where filling that would make every request expensive.
    window: int = 128_000

    @property
    def compact_at(self) -> int:
        return int(self.window * 0.8)

    @property
    def inbox_characters(self) -> int:
        """What one step takes in from an Inbox."""
        return min(48_000, self.window // 3)

    @property
    def result_characters(self) -> int:
        return min(24_000, self.window // 4)

    @property
    def pictures(self) -> int:
        """How many are shown unasked with one step's messages."""
        return min(10, self.window // 4 // _IMAGE_TOKENS)

    @property
    def step_characters(self) -> int:
        """All the results of one step."""
        return min(72_000, self.window // 2)


def tokens_in(text: str) -> int:
    return int((len(text) if text.isascii() else len(text.encode())) / BYTES_PER_TOKEN)


def tokens_of(messages: Iterable[Message]) -> int:
    return sum(_MESSAGE_TOKENS + _content_tokens(message) for message in messages)


def _content_tokens(message: Message) -> int:
    match message:
        case UserMessage():
            return tokens_in(message.text) + _IMAGE_TOKENS * len(message.images)
        case ToolMessage():
            return tokens_in(message.content) + _IMAGE_TOKENS * len(message.images)
        case Reply():
            return tokens_in(message.text) + sum(_MESSAGE_TOKENS + tokens_in(call.arguments) for call in message.calls)
        case _:
            assert_never(message)
