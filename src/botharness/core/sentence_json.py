"""JSON that carries the wording of each `Sentence` in it. Apart from `sentences`, which commands import at start."""

from typing import Any, TypeVar

import msgspec

from botharness.core.sentences import Sentence, Wording, plain

T = TypeVar("T")


class _Worded(msgspec.Struct, frozen=True):
    #: Each wording, by its English.
    sentences: dict[str, Wording] = {}


def encode_with_sentences(value: object) -> bytes:
    """A JSON object, which gains the key `sentences` if it holds one that is not its own id."""
    found: dict[str, Wording] = {}

    def collect(text: object) -> str:
        if isinstance(text, Sentence) and text.wording["id"] != text:
            found[str(text)] = text.wording
        return plain(text)

    encoded = msgspec.json.encode(value, enc_hook=collect)
    return b'%s,"sentences":%s}' % (encoded[:-1], msgspec.json.encode(found)) if found else encoded


def restore_sentences(value: T, stored: str | bytes) -> T:
    """`value` was decoded from what `encode_with_sentences` gave. Makes its sentences remember their wording again."""
    wordings = msgspec.json.decode(stored, type=_Worded).sentences

    def restore(part: Any) -> Any:
        if isinstance(part, msgspec.Struct):
            fields = msgspec.structs.asdict(part)
            return msgspec.structs.replace(part, **{name: restore(each) for name, each in fields.items()})
        return Sentence.made_from(part, wordings[part]) if isinstance(part, str) and part in wordings else part

    return restore(value) if wordings else value
