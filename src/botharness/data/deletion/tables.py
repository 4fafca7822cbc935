"""The schema as SQLite describes it. Working from this, no feature's table can be forgotten."""

from itertools import groupby
from typing import Any, NamedTuple

from botharness.core.transaction import Reader, Transaction


class Reference(NamedTuple):
    table: str
    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...]
    #: The row outlives its parent.
    is_weak: bool


def ordinary(db: Reader) -> list[str]:
    sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite_%'"
    return sorted(db.column(sql))


def full_text(db: Reader) -> list[str]:
    return db.column("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'")


def key_of(db: Reader, table: str) -> tuple[str, ...]:
    return tuple(db.column("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))) or ("rowid",)


def keys_where(db: Reader, table: str, condition: str, parameter: str) -> list[Any]:
    return db.rows(f"SELECT {', '.join(key_of(db, table))} FROM {table} WHERE {condition}", (parameter,))


def delete_where(table: str, condition: str, parameter: str, tx: Transaction, keys: list[Any]) -> None:
    """The condition is checked again, as a key may have been given to another row since it was read."""
    row = " AND ".join(f"{name} = ?{number}" for number, name in enumerate(key_of(tx, table), 2))
    for key in keys:
        tx.execute(f"DELETE FROM {table} WHERE {row} AND {condition}", (parameter, *key))


def text_columns(db: Reader, table: str) -> list[str]:
    return db.column("SELECT name FROM pragma_table_info(?) WHERE type IN ('TEXT', 'ANY')", (table,))


def references(db: Reader, table: str) -> list[Reference]:
    sql = 'SELECT id, "table", "from", "to", on_delete FROM pragma_foreign_key_list(?) ORDER BY id, seq'
    found = []
    for _, rows in groupby(db.rows(sql, (table,)), key=lambda row: row[0]):
        _, parents, columns, targets, actions = zip(*rows, strict=True)
        targets = targets if targets[0] else key_of(db, parents[0])
        found.append(Reference(table, columns, parents[0], targets, actions[0] == "SET NULL"))
    return found


def compact_indexes(tx: Transaction) -> None:
    """A deleted row's words stay in an index until its segments are merged."""
    for index in full_text(tx):
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
