"""Puts the formatting that changes what cells mean into a sheet's rows, or into a note above them."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from python_calamine import CellError

from botharness.engine.files.converters.number_formats import PLAIN, Look, NumberFormat, plain
from botharness.engine.files.converters.parts import some, styled

Rows: TypeAlias = list[list[Any]]
#: A piece of a cell's text, and whether it is struck out. With None, that is up to the cell.
Run: TypeAlias = tuple[str, bool | None]

#: From this many numbers on, a note costs fewer tokens than a sign in each cell.
_WORTH_A_NOTE = 10


class Style(NamedTuple):
    format: NumberFormat
    is_struck: bool

    @property
    def is_telling(self) -> bool:
        return self.is_struck or self.format.is_telling


class Formatting(NamedTuple):
    #: By column, and then by row in order. Both count from 1.
    styles: dict[int, dict[int, Style]]
    #: By row and column.
    runs: dict[tuple[int, int], list[Run]]


def show(rows: Rows, formatting: Formatting) -> Iterator[str]:
    """Rows have no numbers, so a range is named only where nobody has to count rows to use it."""
    units: dict[str, list[str]] = {}
    scaled: list[str] = []
    struck: set[tuple[int, int]] = set()
    for column, styles in sorted(formatting.styles.items()):
        looks: dict[int, Look] = {}
        for row, style in styles.items():
            if row <= len(rows) and column <= len(rows[row - 1]) and (value := rows[row - 1][column - 1]) != "":
                if style.is_struck:
                    struck.add((row, column))
                if type(value) in (int, float) and (look := style.format.look(value)) != PLAIN:
                    looks[row] = look
        scaled += [_range(column, *ends) for ends in consecutive(row for row, look in looks.items() if look.is_scaled)]
        if unit := _shared_unit(rows, column, looks):
            units.setdefault(unit, []).append(_range(column, min(looks), max(looks)))
        else:
            for row, look in looks.items():
                rows[row - 1][column - 1] = look.spell(rows[row - 1][column - 1])
    _strike(rows, struck, formatting.runs)
    yield from (f"[In {unit}: {', '.join(ranges)}]\n" for unit, ranges in units.items())
    if scaled:
        yield f"[Shown scaled down, but given in full below: {some(scaled)}]\n"


def _shared_unit(rows: Rows, column: int, looks: dict[int, Look]) -> str | None:
    if len(looks) < _WORTH_A_NOTE:
        return None
    units = {f"{each.before} {each.after}".strip() if each.is_unit else None for each in set(looks.values())}
    if len(units) > 1 or None in units:
        return None
    numbers = sum(
        type(row[column - 1]) in (int, float) for row in rows[min(looks) - 1 : max(looks)] if row[column - 1 :]
    )
    return units.pop() if numbers == len(looks) else None


def _strike(rows: Rows, struck: set[tuple[int, int]], runs: dict[tuple[int, int], list[Run]]) -> None:
    for (row, column), pieces in runs.items():
        marks = [(text, (row, column) in struck if own is None else own) for text, own in pieces]
        if all(is_struck for text, is_struck in marks if text.strip()):
            struck.add((row, column))
        elif any(is_struck for _, is_struck in marks) or (row, column) in struck:
            struck.discard((row, column))
            joined = ((key, "".join(text for text, _ in group)) for key, group in groupby(marks, lambda mark: mark[1]))
            put(rows, row, column, "".join(styled(text, is_struck=is_struck) for is_struck, text in joined))
    for row in {row for row, _ in struck}:
        cells = rows[row - 1] if row <= len(rows) else []
        filled = [at for at, each in enumerate(cells) if each != ""]
        if len(filled) > 1 and all((row, at + 1) in struck for at in filled):
            cells[filled[0]] = f"[Struck-out row] {written(cells[filled[0]])}"
        else:
            for at in (at for at in filled if (row, at + 1) in struck):
                cells[at] = styled(str(written(cells[at])), is_struck=True)


def written(value: object) -> object:
    if isinstance(value, float):
        return plain(value)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
        return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value


def put(rows: Rows, row: int, column: int, text: str) -> None:
    rows.extend([] for _ in range(row - len(rows)))
    cells = rows[row - 1]
    cells.extend([""] * (column - len(cells)))
    cells[column - 1] = text


def consecutive(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each run."""
    for _, group in groupby(enumerate(numbers), lambda at: at[1] - at[0]):
        run = [number for _, number in group]
        yield run[0], run[-1]


@cache
def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def column_name(number: int) -> str:
    return column_name((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def _range(column: int, first: int, last: int) -> str:
    return ":".join(f"{column_name(column)}{row}" for row in dict.fromkeys((first, last)))
