"""Makes one order out of what words and meaning found."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

#: How many each way of searching puts forward.
CANDIDATES = 100
#: The cosine under which the model's nearest texts have nothing to do with a query.
UNRELATED = 0.62
#: A best match that is less than this above the rest is a weak one, and counts for less.
_CLEAR_LEAD = 0.1
_MEANING_WEIGHT = 1.2
_FULL_MESSAGE_BYTES = 150
#: The share of a message's score that goes to the one so many places later. An answer seldom repeats its question.
NEIGHBOURS = {1: 0.4, -1: 0.3, 2: 0.3, -2: 0.2}


def fused(
    by_words: Mapping[Key, float], by_meaning: Mapping[Key, float], not_embedded: Iterable[Key] = ()
) -> dict[Key, float]:
    """Gets BM25 scores and cosines. Each counts by how far it stands out from the others of its kind.

    A text that still waits for its vector is taken to be as near as its words are, or all the others would outrank it.
    """
    words, meaning = _standing(by_words, 0, 0), _standing(by_meaning, UNRELATED, _CLEAR_LEAD)
    meaning |= {key: words[key] for key in not_embedded if key in words}
    return {key: words.get(key, 0) + _MEANING_WEIGHT * meaning.get(key, 0) for key in words | meaning}


def weight_of_length(size_bytes: int) -> float:
    """Both ways of searching overrate a short remark that only names the subject."""
    return float(min(1, size_bytes / _FULL_MESSAGE_BYTES) ** 0.4)


def best_first(scores: Mapping[Key, float]) -> list[Key]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _standing(scores: Mapping[Key, float], floor: float, least_lead: float) -> dict[Key, float]:
    if len(scores) >= CANDIDATES:
        floor = 0.999 * min(scores.values())  # Not quite all, as they may be equal.
    lead = max(max(scores.values(), default=0) - floor, least_lead)
    return {key: (score - floor) / lead for key, score in scores.items() if score > floor}
