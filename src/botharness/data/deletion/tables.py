"""The schema as SQLite describes it. Working from this, no feature's table can be forgotten."""

from itertools import groupby
from typing import NamedTuple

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


def remove_orphans(tx: Transaction) -> None:
    """After rows were deleted with foreign keys off: deletes all that hung from them.

    SQLite's own cascade would read each table without an index once for every deleted row.
    """
    every = [reference for table in ordinary(tx) for reference in references(tx, table)]
    shrunk = {each.parent for each in every}
    while shrunk:
        parent = shrunk.pop()
        for each in every:
            if each.parent == parent and tx.execute(_repair(each)) and not each.is_weak:
                shrunk.add(each.table)


def _repair(reference: Reference) -> str:
    table, columns, parent, parent_columns, is_weak = reference
    present = " AND ".join(f'"{column}" IS NOT NULL' for column in columns)
    same = " AND ".join(
        f'p."{theirs}" = "{table}"."{ours}"' for ours, theirs in zip(columns, parent_columns, strict=True)
    )
    orphaned = f'{present} AND NOT EXISTS (SELECT 1 FROM "{parent}" p WHERE {same})'
    emptied = ", ".join(f'"{column}" = NULL' for column in columns)
    return f'UPDATE "{table}" SET {emptied} WHERE {orphaned}' if is_weak else f'DELETE FROM "{table}" WHERE {orphaned}'


def compact_indexes(tx: Transaction) -> None:
    """A deleted row's words stay in an index until its segments are merged."""
    for index in full_text(tx):
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
