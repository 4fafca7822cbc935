"""Rules for text that people and models supply."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal
from unicodedata import category, normalize

from msgspec import Meta

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence, Wording

MAX_BODY_BYTES = 1024 * 1024

NonEmpty = Annotated[str, Meta(min_length=1)]

#: Letters and symbols by their category, which fonts leave empty: the Hangul fillers, and Braille and music blanks.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"
_FEW_WORDS = lazy_regex(r"(?s).{1,400}[^\s,，。、]{0,100}")
_CODE = lazy_regex(r"(?ms)^[ \t]*(`{3,}+|~{3,}+).*?(?:^[ \t]*\1|\Z)|(?<!`)(`{1,2})[^`\n]+\2")


def require_body(text: str, what: str) -> None:
    if not text.strip():
        raise InvalidInput("{what} is empty.", what=what)
    if len(text.encode()) > MAX_BODY_BYTES:
        raise InvalidInput("{what} is over the limit of 1 MiB. Send it in parts.", what=what)


def one_line(text: str) -> str:
    return " ".join(text.split())


def label(text: str) -> str:
    """On one line, and fit for a terminal. Empty if it draws nothing: nobody could see or find such a row."""
    line = one_line(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))
    return line if any(category(each)[0] in "LNPS" and each not in _BLANKS for each in line) else ""


def require_name(text: str, what: str) -> str:
    if not (name := label(text)):
        raise InvalidInput("Give the {what} a name.", what=what)
    return name


def normalized(text: str, form: Literal["NFC", "NFD", "NFKC"] = "NFC") -> str:
    """A few words at a time, because the work grows with the square of a run of accents."""
    return text if text.isascii() else _FEW_WORDS.sub(lambda words: normalize(form, words[0]), text)


def shorten(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    short = text[: limit - 1] + "…"
    return Sentence.made_from(short, _shorten_params(text.wording, limit)) if isinstance(text, Sentence) else short


def _shorten_params(wording: Wording, limit: int) -> Wording:
    params = {
        name: shorten(value, limit) if isinstance(value, str) else _shorten_params(value, limit)
        for name, value in wording["params"].items()
    }
    return Wording(id=wording["id"], params=params)


def fence_for(text: str, shortest: int = 3) -> str:
    """Backticks for Markdown code that `text` cannot close."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def find_in_prose(pattern: re.Pattern[str], markdown: str) -> Iterator[re.Match[str]]:
    """The matches that do not start inside code, where a writer shows markup instead of using it."""
    spans = _CODE.finditer(markdown)
    start = end = 0
    for found in pattern.finditer(markdown):
        while end <= found.start():
            start, end = code.span() if (code := next(spans, None)) else (len(markdown), len(markdown) + 1)
        if found.start() < start:
            yield found


def cut_from_prose(pattern: re.Pattern[str], markdown: str) -> tuple[str, list[re.Match[str]]]:
    """The text without those matches, and the matches."""
    matches = list(find_in_prose(pattern, markdown))
    starts, ends = [0, *(each.end() for each in matches)], [*(each.start() for each in matches), len(markdown)]
    return "".join(markdown[start:end] for start, end in zip(starts, ends, strict=True)), matches


def decode(content: bytes, name: str) -> str:
    """Keeps a byte order mark, so that writing the text back changes nothing else."""
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise Refusal(
            "not-text", "{name} is not UTF-8 text (byte {start}). Save it as UTF-8.", name=name, start=error.start
        ) from error


def shorten_middle(text: str, limit: int) -> str:
    """Keeps both ends, where commands put their headings and their verdicts."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[… {len(text) - limit // 2 * 2} characters left out …]\n{text[-(limit // 2) :]}"
