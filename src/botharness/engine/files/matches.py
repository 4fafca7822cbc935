"""What a search found. Lines are kept wide until the Host has redacted them, since half a secret is not recognised."""

from collections.abc import Callable, Sequence

import msgspec

from botharness.core.text import shorten

NOTHING = "[No matches. What .gitignore names is left out, and grep passes over binary files.]"

_LINE_CHARACTERS = 300
_MARGIN_BYTES = 16 * 1024


class Match(msgspec.Struct, frozen=True):
    #: Its file and line number.
    label: str
    #: The line, split where it first matches.
    before: str
    rest: str

    @classmethod
    def at(cls, label: str, line: bytes, column: int) -> "Match":
        before, rest = line[max(0, column - _MARGIN_BYTES) : column], line[column : column + _MARGIN_BYTES]
        return cls(label, before.decode(errors="replace"), rest.decode(errors="replace"))

    def width(self) -> int:
        return len(self.label) + min(len(self.before) + len(self.rest), _LINE_CHARACTERS)

    def shown(self, redact: Callable[[str], str]) -> str:
        text = redact(self.before + self.rest)
        skipped = min(len(redact(self.before)) - _LINE_CHARACTERS // 2, len(text) - _LINE_CHARACTERS)
        return self.label + shorten(f"…{text[skipped + 1 :]}" if skipped > 0 else text, _LINE_CHARACTERS)


class Matches(msgspec.Struct, frozen=True):
    found: list[Match]
    notes: list[str]

    @classmethod
    def joined(cls, searches: Sequence["Matches"]) -> "Matches":
        found = [match for each in searches for match in each.found]
        notes = dict.fromkeys(note for each in searches for note in each.notes)
        return cls(found, [note for note in notes if not (found and note == NOTHING)])

    def shown(self, redact: Callable[[str], str] = str) -> str:
        return "\n".join([*(match.shown(redact) for match in self.found), *self.notes])
