"""What the Host says to a person: written once in English, and sent with what a client needs to translate it."""

from collections.abc import Iterable
from functools import reduce
from string import Formatter
from typing import Any, Self, TypeVar

import msgspec

T = TypeVar("T")

_FORMATTER = Formatter()


class Wording(msgspec.Struct, frozen=True):
    """How a sentence was made. `id` is its English template, and `params` fill the `{names}` in it."""

    id: str
    params: "dict[str, str | Wording]"


class Sentence(str):
    """English text that remembers its template: `Sentence("There is no folder {path}.", path=path)`.

    A parameter that is itself a `Sentence` is translated too, and any other is shown as it is. Without parameters the
    text is taken literally. String operations give a plain `str`, so what is redacted stays in no parameter.
    """

    wording: Wording

    def __new__(cls, template: str, /, **params: object) -> Self:
        if not params:
            return cls.made_from(
                template, template.wording if isinstance(template, Sentence) else Wording(template, {})
            )
        english, filled = "", dict[str, str | Wording]()
        for literal, name, spec, conversion in _FORMATTER.parse(template):
            english += literal
            if name is not None:
                value = params[name]
                shown = encodable(format(_FORMATTER.convert_field(value, conversion), spec or ""))
                english += shown
                filled[name] = value.wording if isinstance(value, Sentence) else shown
        return cls.made_from(english, Wording(template, filled))

    @classmethod
    def made_from(cls, english: str, wording: Wording) -> Self:
        sentence = str.__new__(cls, english)
        sentence.wording = wording
        return sentence


class Worded(msgspec.Struct, frozen=True):
    """The key that `encode_with_sentences` adds: each wording, by its English."""

    sentences: dict[str, Wording] = {}


def joined(sentences: Iterable[str]) -> str:
    """One after another, with a space between them. Empty ones are left out."""
    said = [each for each in sentences if each]
    return reduce(lambda first, second: Sentence("{first} {second}", first=first, second=second), said) if said else ""


def encodable(text: str) -> str:
    """A sentence may quote a path that is not UTF-8."""
    return text.encode(errors="replace").decode()


def plain(value: object) -> str:
    """The `enc_hook` that msgspec needs for a subclass of `str`."""
    if not isinstance(value, Sentence):
        raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")
    return str(value)


def encode_with_sentences(value: object) -> bytes:
    """A JSON object, which gains the key `sentences` if it holds one that is not its own id."""
    found: dict[str, Wording] = {}

    def collect(text: object) -> str:
        if isinstance(text, Sentence) and text.wording.id != text:
            found[str(text)] = text.wording
        return plain(text)

    encoded = msgspec.json.encode(value, enc_hook=collect)
    return b'%s,"sentences":%s}' % (encoded[:-1], msgspec.json.encode(found)) if found else encoded


def restore_sentences(value: T, stored: str | bytes) -> T:
    """`value` was decoded from what `encode_with_sentences` gave. Makes its sentences remember their wording again."""
    wordings = msgspec.json.decode(stored, type=Worded).sentences

    def restore(part: Any) -> Any:
        if isinstance(part, msgspec.Struct):
            fields = msgspec.structs.asdict(part)
            return msgspec.structs.replace(part, **{name: restore(each) for name, each in fields.items()})
        return Sentence.made_from(part, wordings[part]) if isinstance(part, str) and part in wordings else part

    return restore(value) if wordings else value
