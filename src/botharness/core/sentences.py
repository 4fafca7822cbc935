"""What the Host says to a person: written once in English, and sent with what a client needs to translate it."""

from collections.abc import Iterable
from functools import reduce
from string import Formatter
from typing import Self, TypedDict

_FORMATTER = Formatter()


class Wording(TypedDict):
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
                template, template.wording if isinstance(template, Sentence) else Wording(id=template, params={})
            )
        english, filled = "", dict[str, str | Wording]()
        for literal, name, spec, conversion in _FORMATTER.parse(template):
            english += literal
            if name is not None:
                value = params[name]
                shown = encodable(format(_FORMATTER.convert_field(value, conversion), spec or ""))
                english += shown
                filled[name] = value.wording if isinstance(value, Sentence) else shown
        return cls.made_from(english, Wording(id=template, params=filled))

    @classmethod
    def made_from(cls, english: str, wording: Wording) -> Self:
        sentence = str.__new__(cls, english)
        sentence.wording = wording
        return sentence


def joined(sentences: Iterable[str]) -> str:
    """One after another, with a space between them. Empty ones are left out."""
    said = [each for each in sentences if each]
    return reduce(lambda first, second: Sentence("{first} {second}", first=first, second=second), said) if said else ""


def encodable(text: str) -> str:
    """A file name need not be UTF-8, which JSON must be."""
    return text.encode(errors="replace").decode()


def plain(value: object) -> str:
    """The `enc_hook` that msgspec needs for a subclass of `str`."""
    if not isinstance(value, Sentence):
        raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")
    return str(value)
