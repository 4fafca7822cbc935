"""A file's bytes as text, in whatever encoding its author's program saved it. Blocks."""

import codecs
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.engine.files import kinds

BOM = "\ufeff"

#: What Windows, Excel and macOS save. Each rare encoding added here would win some short files that are not its own.
_LEGACY = ("gb18030", "big5", "cp932", "euc-jp", "cp949", "cp874", "mac-roman")
_CANDIDATES = (*_LEGACY, *(f"cp125{digit}" for digit in range(9)), "utf-16", "utf-16-le", "utf-16-be", "utf-32")
#: A few characters fit several encodings equally well, and most such files are Western European or Chinese.
_WEIGHTS = {"cp1252": 1.6, "gb18030": 1.3}
#: With fewer bytes than this beyond ASCII, about one guess in fifty is wrong.
_TELLING_BYTES = 32
#: A rival has this share of the best confidence, give or take the noise. A needless doubt distracts a small model.
_RIVAL_SHARE, _NOISE = 0.15, 0.001
#: Python's own codecs for these would swallow the byte order mark.
_MARKED = {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF16_LE: "utf-16-le"}
_SAMPLE_BYTES = 64 * 1024
_SAMPLE_LINES = 5000
_SEPARATORS = lazy_regex(rb"[,;\t]")
#: Any of these may be a piece of a character. A sample that ended within one would rule its own encoding out.
_PIECES = bytes(range(0x30, 0x100))
_FOREIGN_WORD = lazy_regex(r"[A-Za-z]{0,8}[^\0-\x7f]+[A-Za-z]{0,8}")
_CONTROLS = lazy_regex(rb"[\x01-\x06\x0e-\x19\x1c-\x1f]")


class NotText(Refusal):
    def __init__(self, message: str, **params: object) -> None:
        super().__init__("not-text", message, **params)


class Decoded(NamedTuple):
    #: With its byte order mark and line endings, so that writing it back changes nothing else.
    text: str
    encoding: str = "utf-8"
    #: Some bytes meant nothing in the encoding, and are U+FFFD in `text`.
    is_damaged: bool = False
    #: If the encoding is only a guess, a line that says so to a model, which can tell words from nonsense.
    doubt: str = ""

    def require_whole(self, name: str) -> None:
        """Before changing a part of it, which must leave the rest as it is."""
        if self.is_damaged:
            raise Refusal(
                "not-text", "{name} has damaged characters that an edit would lose. It was left as it is.", name=name
            )

    def holding(self, text: str, name: str) -> "Decoded":
        """The same file with other text. It becomes UTF-8 only if its own encoding lacks one of the characters."""
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError:
            is_for_excel = PurePath(name).suffix.lower() in (".csv", ".tsv")  # It needs the mark to see UTF-8.
            return Decoded(BOM * is_for_excel + text.removeprefix(BOM))
        return Decoded(text, self.encoding)

    def encoded(self) -> bytes:
        return self.text.encode(self.encoding)


def decode(content: bytes, name: str, *, sought: str = "") -> Decoded:
    """Where the bytes fit several encodings, the words that are `sought` in them decide."""
    if b"\0" not in content:
        with suppress(UnicodeDecodeError):  # Spares the usual file the loading of the detector's models.
            return Decoded(content.decode())
    if not (readings := _readings(content)):
        raise NotText("{name} is not a text file.", name=name)
    known = (each for each, words in readings.items() if not "".join(set(words) & set(sought)).isascii())
    encoding = next(known, None) or next(iter(readings))
    text = content.decode(encoding, "replace")
    return Decoded(text, encoding, "\ufffd" in text, _doubt(encoding, readings))


def as_utf8(content: bytes) -> bytes:
    """For a diff or an index. What is not text stays as it is, and seldom costs the loading of the detector."""
    with suppress(NotText):
        if b"\0" not in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return decode(content, "It").text.encode()
    return content


def encoding_of(content: bytes) -> str | None:
    """Of bytes that are not plain UTF-8. None if they are not text."""
    return next(iter(_readings(content)), None)


def _doubt(encoding: str, readings: dict[str, str]) -> str:
    if not (rivals := [each for each in readings if each != encoding]):
        return ""
    others = (f" In {each} it has: {', '.join(_FOREIGN_WORD.findall(readings[each])[:3])}." for each in rivals[:2])
    return f"[The encoding, {encoding}, is a guess from few words.{''.join(others)}]\n"


def _readings(content: bytes) -> dict[str, str]:
    """The encoding. With too little to go by, each that gives other words, likeliest first, and those words."""
    if b"\0" in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if (found := _detected(content[:_SAMPLE_BYTES])) and found[0].startswith(("utf-16", "utf-32")):
            return {found[0]: ""}
        # A crash or a rotation leaves NULs in a log.
        rest = content.replace(b"\0", b"")[:_SAMPLE_BYTES]
        is_text = rest and not _CONTROLS.search(rest) and _is_mostly_utf8(rest) and not kinds.media_type_of(content)
        return {"utf-8": ""} if is_text else {}
    # ASCII would drown the one name near the end of a long table, and a repeated value looks like no language.
    lines = islice((line for line in content.splitlines() if not line.isascii()), _SAMPLE_LINES)
    cells = dict.fromkeys(cell for line in lines for cell in _SEPARATORS.split(line))
    telling = b"\n".join(cell for cell in cells if not cell.isascii())
    if _is_mostly_utf8(sample := telling[:_SAMPLE_BYTES]):
        return {"utf-8": ""}
    found = _detected((sample.rstrip(_PIECES) or sample) if len(telling) > _SAMPLE_BYTES else sample)
    if len(sample) - len(sample.decode("ascii", "ignore")) >= _TELLING_BYTES:
        return dict.fromkeys(found[:1], "")
    encodings: dict[str, str] = {}
    for encoding in found:
        if (words := sample.decode(encoding, "replace")) not in encodings or encoding in _WEIGHTS:
            encodings[words] = encoding
    return {encoding: words for words, encoding in encodings.items()}


@lru_cache(maxsize=32)  # A Bot reads a file page by page, and searches it again and again.
def _detected(sample: bytes) -> tuple[str, ...]:
    """The likeliest encoding, and then its rivals."""
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, compat_names=False, include_encodings=_CANDIDATES)
    scores = {name: each["confidence"] * _WEIGHTS.get(name, 1) for each in guesses if (name := each["encoding"])}
    ranked = sorted(scores, key=lambda name: -scores[name])
    if ranked[:1] in (["utf-16"], ["utf-32"]):
        return (next((marked for mark, marked in _MARKED.items() if sample.startswith(mark)), "utf-16-be"),)
    return tuple(name for name in ranked if scores[name] + _NOISE >= scores[ranked[0]] * _RIVAL_SHARE)


def _is_mostly_utf8(sample: bytes) -> bool:
    """As a log that was cut within a character is. The detector rules UTF-8 out at the first such byte."""
    text = sample.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.startswith(BOM) or text.count("\ufffd") * 5 <= beyond_ascii
