"""A file's bytes as text, in whatever encoding its author's program saved it. Blocks."""

import codecs
import re
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from botharness.core.errors import Refusal
from botharness.engine.files import kinds

BOM = "\ufeff"

#: What Windows, Excel and macOS save. Each rare encoding added here would win some short files that are not its own.
_LEGACY = ("gb18030", "big5", "cp932", "euc-jp", "cp949", "cp874", "mac-roman")
_CANDIDATES = (*_LEGACY, *(f"cp125{digit}" for digit in range(9)), "utf-16", "utf-16-le", "utf-16-be", "utf-32")
#: A few accents fit several code pages equally well, and most such files are Western European.
_WEIGHTS = {"cp1252": 1.6}
#: Python's own codecs for these would swallow the byte order mark.
_MARKED = {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be", codecs.BOM_UTF16_LE: "utf-16-le"}
_SAMPLE_BYTES = 64 * 1024
_SAMPLE_LINES = 5000
_SEPARATORS = re.compile(rb"[,;\t]")
#: Any of these may be a piece of a character. A sample that ended within one would rule its own encoding out.
_PIECES = bytes(range(0x30, 0x100))
_CONTROLS = re.compile(rb"[\x01-\x06\x0e-\x19\x1c-\x1f]")


class NotText(Refusal):
    def __init__(self, message: str, **params: object) -> None:
        super().__init__("not-text", message, **params)


class Decoded(NamedTuple):
    #: With its byte order mark and line endings, so that writing it back changes nothing else.
    text: str
    encoding: str = "utf-8"
    #: Some bytes meant nothing in the encoding, and are U+FFFD in `text`.
    is_damaged: bool = False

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


def decode(content: bytes, name: str) -> Decoded:
    if b"\0" not in content:
        with suppress(UnicodeDecodeError):  # Spares the usual file the loading of the detector's models.
            return Decoded(content.decode())
    if not (encoding := encoding_of(content)):
        raise NotText("{name} is not a text file.", name=name)
    text = content.decode(encoding, "replace")
    return Decoded(text, encoding, "\ufffd" in text)


def encoding_of(content: bytes) -> str | None:
    """Of bytes that are not plain UTF-8. None if they are not text."""
    if b"\0" in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        if (found := _detected(content[:_SAMPLE_BYTES])) and found.startswith(("utf-16", "utf-32")):
            return found
        # A crash or a rotation leaves NULs in a log.
        rest = content.replace(b"\0", b"")[:_SAMPLE_BYTES]
        is_text = rest and not _CONTROLS.search(rest) and _is_mostly_utf8(rest) and not kinds.media_type_of(content)
        return "utf-8" if is_text else None
    # ASCII would drown the one name near the end of a long table, and a repeated value looks like no language.
    lines = islice((line for line in content.splitlines() if not line.isascii()), _SAMPLE_LINES)
    cells = dict.fromkeys(cell for line in lines for cell in _SEPARATORS.split(line))
    telling = b"\n".join(cell for cell in cells if not cell.isascii())
    if _is_mostly_utf8(sample := telling[:_SAMPLE_BYTES]):
        return "utf-8"
    return _detected((sample.rstrip(_PIECES) or sample) if len(telling) > _SAMPLE_BYTES else sample)


@lru_cache(maxsize=32)  # A Bot reads a file page by page, and searches it again and again.
def _detected(sample: bytes) -> str | None:
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, compat_names=False, include_encodings=_CANDIDATES)
    best = max(guesses, key=lambda guess: guess["confidence"] * _WEIGHTS.get(guess["encoding"] or "", 1))["encoding"]
    if best in ("utf-16", "utf-32"):
        return next((marked for mark, marked in _MARKED.items() if sample.startswith(mark)), "utf-16-be")
    return best


def _is_mostly_utf8(sample: bytes) -> bool:
    """As a log that was cut within a character is. The detector rules UTF-8 out at the first such byte."""
    text = sample.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.startswith(BOM) or text.count("\ufffd") * 5 <= beyond_ascii
