"""Text as the index sees it.

Chinese, Japanese and Korean are indexed one character at a time and searched as phrases, so a word of any length is
found with no dictionary. Doing this before SQLite's own tokenizer keeps the database readable by any SQLite.
"""

import re
from itertools import islice

from botharness.core.ids import derived_id
from botharness.core.regex import lazy_regex
from botharness.core.text import normalized, one_line

_UNSPACED_RANGES = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
UNSPACED = lazy_regex(f"[{_UNSPACED_RANGES}]+")
_SPACED_LETTER = rf"[^\W_{_UNSPACED_RANGES}]"
_PUNCTUATED = lazy_regex(r"^[\W_]+|[\W_]+$")
_WORD = lazy_regex(r"[^\W_]")
_BETWEEN_WORDS = lazy_regex(r"[\W_]+")
_ACCENT = lazy_regex(r"[\u0300-\u036f]")
_SHORTEST_PREFIX, _LONGEST_ENDING = 3, 9
#: Up to 600 characters, ending with a sentence if it can, or else with a word.
_PASSAGE = lazy_regex(r"(?s).{1,600}\Z|.{200,599}(?:[。！？\n]|[.!?]\s)|.{200,599}\s|.{600}")
_SHORTEST_PASSAGE_BYTES = 12
SAMPLE = 300


def spaced(text: str) -> str:
    return UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", normalized(text, "NFKC"))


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
    return f"{whole(query)}*" if len(last) >= _SHORTEST_PREFIX and not UNSPACED.match(last[-1]) else None


def begun_past_stem(query: str) -> str | None:
    """The index has "meet" for "meeting", which "meeti" does not begin. This matches too much: ask `has_begun`."""
    *before, last = terms(query)
    if UNSPACED.match(last[-1]) or not (stems := _stems(last)):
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


def any_of(keywords: list[str], *, as_beginnings: bool = False) -> str:
    return " OR ".join(_phrase(each) + "*" * (as_beginnings and len(each) > _SHORTEST_PREFIX) for each in keywords)


def passages(text: str, most: int = 8) -> list[tuple[int, str]]:
    """The parts that each get a vector, with where they start. A mere "ok" is near everything, and has none."""
    parts = ((part.start(), part[0].strip()) for part in islice(_PASSAGE.finditer(text), most))
    return [(start, part) for start, part in parts if len(part.encode()) >= _SHORTEST_PASSAGE_BYTES]


def best_part(text: str, keywords: list[str], otherwise: int) -> str:
    """The passage with the most keywords, or else the one that starts at `otherwise`."""
    roots = [_folded(each)[: max(_SHORTEST_PREFIX + 1, len(each) - 3)] for each in keywords]

    def merit(part: re.Match[str]) -> tuple[int, bool]:
        folded = _folded(part[0])
        return sum(root in folded for root in roots), part.start() == otherwise

    best = max(_PASSAGE.finditer(text), key=merit, default=None)
    return "…" * (best.start() > 0) + best[0].strip() + "…" * (best.end() < len(text)) if best else text


def excerpt(text: str, query: str, size: int = 198) -> str:
    """The part of `text` around the longest piece of a term that it holds."""
    start = 0
    if len(text := normalized(text)) > size:
        pieces = [piece for term in terms(_folded(query)) for piece in (term, *_stems(term))]
        places = map(_folded(text).find, sorted(pieces, key=len, reverse=True))
        start = max(0, next((place for place in places if place >= 0), 0) - size // 4)
    return "…" * (start > 0) + one_line(text[start : start + size]) + "…" * (start + size < len(text))


def as_written(text: str, query: str) -> list[str]:
    """The word of `text` that each term found, such as "Café" for "cafe", or "booked" for "booking"."""
    text = normalized(text)
    folded, written = _folded(text), []
    for term in terms(_folded(normalized(query, "NFKC"))):
        bare = _PUNCTUATED.sub("", term)
        patterns = (_word_from(piece) for piece in (bare, *_stems(bare)) if piece in folded)
        if found := next(filter(None, (re.search(pattern, folded) for pattern in patterns)), None):
            written.append(text[found.start() : found.end()])
    return list(dict.fromkeys(written))


def _word_from(start: str) -> str:
    before = "" if UNSPACED.match(start[0]) else f"(?<!{_SPACED_LETTER})"
    return before + re.escape(start) + ("" if UNSPACED.match(start[-1]) else f"{_SPACED_LETTER}{{0,40}}")


def _phrase(term: str) -> str:
    return '"' + spaced(term).replace('"', '""') + '"'


def _stems(term: str) -> list[str]:
    """What may be left of it without an ending, the longest first."""
    return [term[:length] for length in range(len(term) - 1, _SHORTEST_PREFIX - 1, -1)[:_LONGEST_ENDING]]


def _folded(text: str) -> str:
    """Without case or accents, and with each letter of composed text in its place."""
    return normalized(_ACCENT.sub("", normalized(text, "NFD"))).lower()
