"""What is in one output of a check and not in another. It takes linear time, since each may be 2 MiB."""

from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix

from botharness.core.regex import lazy_regex

#: In characters. Of a longer line, such as minified JSON or HTML, only what changed is given, with context.
_LONG_LINE, _CONTEXT = 1000, 60
_PIECE = lazy_regex(r"[^\s,>，。]{1,100}")


def gone_and_added(before: str, now: str) -> tuple[str, str]:
    before, now = _without_shared_ends(before, now)
    lines = [Counter(text.splitlines()) for text in (before, now)]
    gone, added = ("\n".join((one - other).elements()) for one, other in (lines, lines[::-1]))
    if any(len(line) > _LONG_LINE for line in f"{gone}\n{added}".splitlines()):
        gone, added = _passages_only_in(gone, added), _passages_only_in(added, gone)
    return (gone, added) if gone or added else (before, now)  # Then only the order or the spacing has changed.


def _without_shared_ends(before: str, now: str) -> tuple[str, str]:
    """Lines stay whole, unless they are long."""
    start = _shared_start(before, now)
    end = _shared_start(before[start:][::-1], now[start:][::-1])
    start -= _context(start - before.rfind("\n", 0, start) - 1)
    end -= _context(len(before[len(before) - end :].partition("\n")[0]))
    return before[start : len(before) - end], now[start : len(now) - end]


def _shared_start(one: str, other: str) -> int:
    return len(commonprefix([one, other]))  # noqa: RUF071


def _context(rest_of_line: int) -> int:
    return rest_of_line if rest_of_line <= _LONG_LINE // 4 else 2 * _CONTEXT


def _passages_only_in(text: str, other: str) -> str:
    spare = Counter(key for key, _, _ in _pieces(other))
    passages: list[list[int]] = []
    for key, start, end in _pieces(text):
        if spare[key]:
            spare[key] -= 1
        elif passages and start <= passages[-1][1]:
            passages[-1][1] = end
        else:
            passages.append([start, end])
    return "\n".join(f"…{text[start:end]}…" for start, end in passages)


def _pieces(text: str) -> Iterator[tuple[int, int, int]]:
    """Each is known by its context, which tells one price of 100 from the others."""
    for piece in _PIECE.finditer(text):
        start, end = max(0, piece.start() - _CONTEXT), piece.end() + _CONTEXT // 4
        yield hash(text[start:end]), start, end
