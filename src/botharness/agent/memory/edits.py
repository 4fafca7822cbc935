"""The changes to a list of notes that a model proposes, and which of them are made.

The model may be tiny. So it never rewrites the list: it proposes single lines, each of which must come from what the
Human said. A line is replaced only by one on the same subject, and none is ever just removed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from botharness.core.regex import lazy_regex
from botharness.core.text import one_line

_PROPOSAL = lazy_regex(r"(?im)^[\W\d]*(?:(NOTE|PERSON)|REPLACE +(\d{1,5}))[* ]*[:：][* ]*(\S.*)$")
#: Words, or pairs of characters in the scripts that have no spaces.
_TERM = lazy_regex(r"(?=([\u2e80-\ud7ff]{2}))|([^\W\u2e80-\ud7ff]{2,})")
_MOST_EDITS, _MOST_REPLACED, _FEWEST_TERMS, _LONGEST = 20, 5, 2, 400
#: The share of a proposal's terms that the Human must have used, and of a line's that its replacement must keep.
_GROUNDED, _SAME_SUBJECT = 0.5, 0.3


class Edit(NamedTuple):
    text: str
    #: The line that it takes the place of.
    replaces: str | None = None
    is_about_human: bool = False


def proposed(answer: str, lines: Sequence[str], said: str) -> list[Edit]:
    """`lines` were shown numbered from 1, and `said` is what the Human wrote."""
    spoken, known, edits = _terms(said), [_terms(line) for line in lines], list[Edit]()
    for kind, number, words in _PROPOSAL.findall(answer):
        text = one_line(words).removeprefix("- ")
        terms = _terms(text)
        if len(terms) < _FEWEST_TERMS or terms in known or len(text) > _LONGEST or text.endswith(("?", "？")):
            continue
        old = lines[int(number) - 1] if number and 0 < int(number) <= len(lines) else None
        replaced = [each.replaces for each in edits if each.replaces]
        if old and (old in replaced or len(replaced) >= _MOST_REPLACED or not _may_replace(old, terms)):
            old = None
        new_terms = terms - _terms(old or "")
        if new_terms and len(new_terms & spoken) >= _GROUNDED * len(new_terms):
            edits.append(Edit(text, old, kind.upper() == "PERSON"))
            known.append(terms)
    return edits[:_MOST_EDITS]


def applied(text: str, edit: Edit) -> str:
    """If the line to replace has been edited meanwhile, it stays."""
    lines, new = text.splitlines(), f"- {edit.text}"
    if edit.replaces in lines:
        lines[lines.index(edit.replaces)] = new
    elif new not in lines:
        lines.append(new)
    return "".join(f"{line}\n" for line in lines)


def applied_within(text: str, changes: Sequence[Edit], longest: int) -> tuple[str, list[Edit]]:
    """Also returns those that would have made it too long. An outdated line is replaced if at all possible."""
    left = []
    for edit in sorted(changes, key=lambda each: each.replaces is None):
        if len(changed := applied(text, edit)) <= max(longest, len(text)):
            text = changed
        else:
            left.append(edit)
    return text, left


def _may_replace(old: str, terms: set[str]) -> bool:
    before = _terms(old)
    is_one_note = bool(before) and len(old) <= _LONGEST and not old.startswith("#")
    return is_one_note and len(before & terms) >= _SAME_SUBJECT * len(before)


def _terms(text: str) -> set[str]:
    """A word counts by its start, so that "lives" is "live"."""
    return {pair or word[:4] for pair, word in _TERM.findall(text.casefold())}
