"""The pieces of a text by which a quotation of it is known, and finding many of them in one pass."""

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, AnyStr, BinaryIO, Generic

from botharness.core.owner import MASK
from botharness.core.regex import lazy_regex

#: In UTF-8, which makes it four English words or seven Chinese characters. A shorter one may be anybody's.
_SHORTEST_SENTENCE_BYTES = 20
_SENTENCE_END = lazy_regex(rf"[\r\n。！？{MASK}]+|(?<![.!?])[.!?]++(?:\s+|$)")
_WORDS = (re.compile(r"[!#-&*+\--:=?-Z^_a-z|~]{6,}"), re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{5,}"))
_DATE_OR_TIME = lazy_regex(r"\d{4}-\d\d(-\d\d)?|[\d:]{1,5}:\d\d")
_CHUNK = 1024 * 1024
_START = 16


def of(text: str) -> set[str]:
    """Its sentences, and its words that look like a key, a number or an address."""
    sentences = (sentence.strip() for sentence in _SENTENCE_END.split(text))
    words = (word.strip(".:?!*_~|#-") for pattern in _WORDS for word in pattern.findall(text))
    return {each for each in sentences if _is_long(each)} | set(filter(_is_telling, words))


def _is_long(sentence: str) -> bool:
    return len(sentence.encode()) >= _SHORTEST_SENTENCE_BYTES and len(set(sentence)) > 4  # Not a table's rule.


def _is_telling(word: str) -> bool:
    if len(word) < 6 or _DATE_OR_TIME.fullmatch(word):
        return False
    has_digit, has_inner_capital = any(map(str.isdigit, word)), word[1:] != word[1:].lower()
    return has_digit or len(word) >= 15 or (len(word) >= 8 and (has_inner_capital or "@" in word))


class Finder:
    """Finds phrases as they are, and as JSON or an attribute spells them."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._meanings = {spelling: phrase for phrase in phrases for spelling in _spellings(phrase)}

    def __bool__(self) -> bool:
        return bool(self._meanings)

    def prepare(self) -> None:
        """Does now what the first search would, which for many phrases takes long."""
        _ = self._in_text

    def within(self, text: str) -> set[str]:
        return {self._meanings[spelling] for _, spelling in self._in_text.matches(text)}

    def masked(self, text: str) -> str:
        characters = list(text)
        for start, spelling in self._in_text.matches(text):
            characters[start : start + len(spelling)] = MASK * len(spelling)
        return "".join(characters)

    def is_in(self, content: bytes) -> bool:
        return bool(self._in_bytes.matches(content))

    def is_in_any(self, contents: Iterable[bytes]) -> bool:
        """Searches many at once. A search drops the GIL and takes it straight back, so a run of short ones would
        starve the event loop: a waiting thread asks for its turn only if the GIL has been held without a break.
        """
        batch = bytearray()
        for content in contents:
            batch += content + b"\0"
            if len(batch) >= _CHUNK:
                if self.is_in(bytes(batch)):
                    return True
                batch.clear()
        return self.is_in(bytes(batch))

    def is_in_file(self, file: BinaryIO) -> bool:
        return any(was_masked for _, was_masked in self.masked_chunks(file))

    def masked_chunks(self, file: BinaryIO) -> Iterator[tuple[bytes, bool]]:
        """The file with asterisks over each phrase, and whether one was found on the way to this chunk."""
        held = b""
        while chunk := file.read(_CHUNK):
            window = held + chunk
            if matches := self._in_bytes.matches(window):
                masked = bytearray(window)
                for start, spelling in matches:
                    masked[start : start + len(spelling)] = b"*" * len(spelling)
                window = bytes(masked)
            ready = max(0, len(window) - self._in_bytes.longest)
            yield window[:ready], bool(matches)
            held = window[ready:]
        yield held, False

    @cached_property
    def _in_text(self) -> "_Search[str]":
        from ahocorasick_rs import AhoCorasick

        return _Search(self._meanings, AhoCorasick)

    @cached_property
    def _in_bytes(self) -> "_Search[bytes]":
        from ahocorasick_rs import BytesAhoCorasick

        return _Search(map(str.encode, self._meanings), BytesAhoCorasick)


class _Search(Generic[AnyStr]):
    """The automaton knows only how each needle begins. A whole Channel's sentences would take hundreds of MiB."""

    def __init__(self, needles: Iterable[AnyStr], automaton: Callable[[list[AnyStr]], Any]) -> None:
        by_start: dict[AnyStr, list[AnyStr]] = {}
        for needle in needles:
            by_start.setdefault(needle[:_START], []).append(needle)
        self._needles: list[list[AnyStr]] = list(by_start.values())
        self._automaton = automaton(list(by_start))
        self.longest = max((len(needle) for alike in self._needles for needle in alike), default=0)

    def matches(self, haystack: AnyStr) -> list[tuple[int, AnyStr]]:
        starts = self._automaton.find_matches_as_indexes(haystack, overlapping=True) if self._needles else ()
        return [(at, each) for index, at, _ in starts for each in self._needles[index] if haystack.startswith(each, at)]


def _spellings(phrase: str) -> set[str]:
    """A tool's arguments are JSON inside the JSON of a log."""
    once = {phrase, html.escape(phrase), json.dumps(phrase)[1:-1], json.dumps(phrase, ensure_ascii=False)[1:-1]}
    return once | {json.dumps(each, ensure_ascii=False)[1:-1] for each in once}
