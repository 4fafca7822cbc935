"""Text as the index sees it.

Chinese, Japanese and Korean are indexed one character at a time and searched as phrases, so a word of any length is
found with no dictionary. Doing this before SQLite's own tokenizer keeps the database readable by any SQLite.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from botharness.core.ids import derived_id
from botharness.core.text import normalized, one_line

_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]+")
_WORD = re.compile(r"[^\W_]")
_BETWEEN_WORDS = re.compile(r"[\W_]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_SHORTEST_PREFIX, _LONGEST_ENDING = 3, 9
_MOST_WEIGHED = 8
SAMPLE = 300

Hit = TypeVar("Hit")


def spaced(text: str) -> str:
    return _UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", normalized(text, "NFKC"))


def scope_word(owner: str) -> str:
    """One word for a Channel or a Bot. It ends in a digit, so the stemmer leaves it alone."""
    return f"{derived_id(owner)}0"


def terms(query: str) -> list[str]:
    return [term for term in query.replace("\0", " ").split() if _WORD.search(term)]


def whole(query: str) -> str:
    """All the terms, each quoted, so that nothing a person types is read as FTS5 syntax."""
    return " ".join(map(_phrase, terms(query)))


def begun(query: str) -> str | None:
    """The same, with the last term as the start of a word."""
    last = terms(query)[-1]
    return f"{whole(query)}*" if len(last) >= _SHORTEST_PREFIX and not _UNSPACED.match(last[-1]) else None


def begun_past_stem(query: str) -> str | None:
    """The index has "meet" for "meeting", which "meeti" does not begin. This matches too much: ask `has_begun`."""
    *before, last = terms(query)
    if _UNSPACED.match(last[-1]) or not (stems := _stems(last)):
        return None
    # These are stemmed in their turn, and "deploy" would become "deploi".
    guesses = [f"{_phrase(stem[:-1])}*" if len(stem) > 3 and stem[-1] in "sy" else _phrase(stem) for stem in stems]
    return " AND ".join([*map(_phrase, before), f"({_phrase(stems[0])}* OR {' OR '.join(guesses)})"])


def has_begun(text: str, query: str) -> bool:
    return _folded(terms(query)[-1]) in _folded(text)


def begins_a_word(term: str, text: str) -> bool:
    start, words = (_BETWEEN_WORDS.sub(" ", f" {_folded(spaced(each))}") for each in (term, text))
    return start.rstrip() in words


def within(expression: str, scopes: list[str] | None) -> str:
    return f"words: ({expression})" + (f" AND scope: ({' OR '.join(map(scope_word, scopes))})" if scopes else "")


def by_rarity(query: str, find: Callable[[str], Sequence[Hit]]) -> list[Hit]:
    """What holds any of the terms, with the most and the rarest first. `find` gives up to `SAMPLE` hits for a term."""
    scores: defaultdict[Hit, float] = defaultdict(float)
    for term in sorted(dict.fromkeys(terms(query)), key=len, reverse=True)[:_MOST_WEIGHED]:
        for hit in (hits := find(term)):
            scores[hit] += 1 / len(hits)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def excerpt(text: str, query: str, size: int = 198) -> str:
    """The part of `text` around the longest piece of a term that it holds."""
    start = 0
    if len(text := normalized(text)) > size:
        pieces = [piece for term in terms(_folded(query)) for piece in (term, *_stems(term))]
        places = map(_folded(text).find, sorted(pieces, key=len, reverse=True))
        start = max(0, next((place for place in places if place >= 0), 0) - size // 4)
    return "…" * (start > 0) + one_line(text[start : start + size]) + "…" * (start + size < len(text))


def _phrase(term: str) -> str:
    return '"' + spaced(term).replace('"', '""') + '"'


def _stems(term: str) -> list[str]:
    """What may be left of it without an ending, the longest first."""
    return [term[:length] for length in range(len(term) - 1, _SHORTEST_PREFIX - 1, -1)[:_LONGEST_ENDING]]


def _folded(text: str) -> str:
    """Without case or accents, and with each letter of composed text in its place."""
    return normalized(_ACCENT.sub("", normalized(text, "NFD"))).lower()
