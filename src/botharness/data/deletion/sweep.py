"""Finds phrases in every text column of every table, and masks them wherever that breaks nothing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import msgspec

from botharness.agent.memory import about_human
from botharness.core.owner import Owners
from botharness.core.records import to_json
from botharness.core.regex import lazy_regex
from botharness.core.transaction import Reader, Transaction
from botharness.data.deletion import tables
from botharness.data.deletion.phrases import Finder

#: Columns and fields that are free text, whatever they look like.
_PROSE = lazy_regex(
    r"body|text|content|arguments|title|purpose|prompt|summary|command|output|objective|progress|answers"
)
#: Those that identify or configure something. Anything not named here is taken for text.
_FIXED = lazy_regex(
    r"(.*_)?(id|slug|at|on|by|path|name|hash|url)|.*[a-z](Ids?|Slug|At|By|Url|Name)"
    r"|author|owner|creator|route|plan|provider|model|cadence|tools?|folders|scope|mime|sha256|fingerprint|revision|day"
    r"|account|settings|version"
)
_ENUMERATED = lazy_regex(r"[a-z]+([-_][a-z]+)*|[A-Z][a-z]+([A-Z][a-z]+)*")
#: Bytes in base64, where a match is chance, and the product's own words.
_NOT_TEXT = ("images", "avatar", "data_url", "tools")
#: A row longer than this is searched by itself, which bounds the joined text to 32 MiB.
_ROWS_AT_ONCE, _LONG = 256, 128 * 1024


class Hit(NamedTuple):
    table: str
    key: tuple[Any, ...]
    column: str
    #: The phrases that masking removes from it, and those that it must leave.
    maskable: set[str]
    fixed: set[str]


def find(db: Reader, finder: Finder, skipping: dict[str, str] | None = None) -> Iterator[Hit]:
    """`skipping` has, for some tables, an SQL condition on the rows that are not to be read."""
    for table in tables.ordinary(db) if finder else ():
        key, columns = tables.key_of(db, table), tables.text_columns(db, table)
        keys = {*key, *(column for reference in tables.references(db, table) for column in reference.columns)}
        for row in _suspects(db, finder, table, key, columns, (skipping or {}).get(table, "false")):
            configures = table == "settings" and row[0] != about_human.SETTING.name
            for column, value in zip(columns, row[len(key) :], strict=True):
                if isinstance(value, str) and finder.within(value):
                    masking = _Masking(finder)
                    masking.column(column, value, is_fixed=column in keys or configures)
                    if masking.masked or masking.left:
                        yield Hit(table, row[: len(key)], column, masking.masked, masking.left)


def _suspects(
    db: Reader, finder: Finder, table: str, key: tuple[str, ...], columns: list[str], skipped: str
) -> Iterator[Any]:
    """The key and columns of each row that may hold a phrase. Few do, so SQLite joins many into one text to search."""
    if not columns:
        return
    named, marks = ", ".join(f'"{name}"' for name in key), ", ".join("?" * len(key))
    text = " || ".join(f"""coalesce("{name}", '')""" for name in columns)
    size = " + ".join(f'coalesce(octet_length("{name}"), 0)' for name in columns)
    listed = ", ".join(f'"{name}"' for name in (*key, *columns))
    left_out = cache(lambda: set(db.each(f'SELECT {named} FROM "{table}" WHERE {skipped}')))
    after: tuple[Any, ...] = ()
    while True:
        rest = f'FROM "{table}" WHERE ' + (f"({named}) > ({marks})" if after else "true")
        last = db.row(f"SELECT {named} {rest} ORDER BY {named} LIMIT 1 OFFSET {_ROWS_AT_ONCE - 1}", after) or ()
        batch, bounds = rest + (f" AND ({named}) <= ({marks})" if last else ""), (*after, *last)
        joined, has_long = db.row(
            f"SELECT CAST(group_concat(iif({size} > {_LONG}, '', {text}), '') AS BLOB), max({size}) > {_LONG} {batch}",
            bounds,
        )
        if has_long or finder.is_in(joined or b""):
            yield from (row for row in db.each(f"SELECT {listed} {batch}", bounds) if row[: len(key)] not in left_out())
        if not (after := last):
            return


def mask(tx: Transaction, owners: Owners, finder: Finder, hits: Iterable[Hit]) -> list[Hit]:
    """Returns those that it changed. A row may have changed or gone since it was found."""
    changed = []
    for hit in hits:
        table, key, column, maskable, _ = hit
        row = " AND ".join(f'"{name}" = ?' for name in tables.key_of(tx, table))
        value = tx.value(f'SELECT "{column}" FROM "{table}" WHERE {row}', key) if maskable else None
        masking = _Masking(finder)
        masked = masking.column(column, value) if isinstance(value, str) else None
        if masking.masked:
            tx.execute(f'UPDATE OR REPLACE "{table}" SET "{column}" = ? WHERE {row}', (masked, *key))
            for owner in owners:
                owner.row_masked(tx, table, key[0])
            changed.append(hit)
    return changed


class _Masking:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self.masked: set[str] = set()
        self.left: set[str] = set()

    def column(self, name: str, value: str, *, is_fixed: bool = False) -> str:
        is_json = value.startswith(("{", "[", '"')) and not _PROSE.fullmatch(name)
        if is_json:
            with suppress(msgspec.DecodeError):
                return to_json(self._field(name, msgspec.json.decode(value), is_fixed))
        return str(self._field(name, value, is_fixed))

    def _field(self, name: str, value: Any, is_fixed: bool) -> Any:
        if name in _NOT_TEXT:
            return value
        is_fixed = is_fixed or bool(_FIXED.fullmatch(name))
        if isinstance(value, dict):
            return {key: self._field(key, each, is_fixed) for key, each in value.items()}
        if isinstance(value, list):
            return [self._field(name, each, is_fixed) for each in value]
        if not isinstance(value, str) or not (found := self._finder.within(value)):
            return value
        if is_fixed or (len(value) <= 24 and _ENUMERATED.fullmatch(value) and not _PROSE.fullmatch(name)):
            self.left |= found
            return value
        self.masked |= found
        if name == "opaque":  # It is signed.
            return None
        masked = self._finder.masked(value)
        return _still_an_object(masked) if name == "arguments" else masked


def _still_an_object(arguments: str) -> str:
    """A masked number is no JSON, and a provider would refuse the whole history for it."""
    try:
        msgspec.json.decode(arguments)
    except msgspec.DecodeError:
        return "{}"
    return arguments
