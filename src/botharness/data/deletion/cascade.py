"""Deleting whatever hung from deleted rows, at a cost that grows with those rows and not with the database.

SQLite's own cascade would read each table without an index once for every deleted row.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import apsw
import msgspec

from botharness.core.clock import Timestamp
from botharness.core.owner import Owners
from botharness.core.transaction import AMONG, Reactions, Reader, Transaction
from botharness.data.deletion import tables
from botharness.data.deletion.tables import Reference

#: By a table and one of its columns, all that refers to it.
Referrers = dict[tuple[str, str], list[Reference]]


def referrers(db: Reader) -> Referrers:
    found: Referrers = {}
    for table in tables.ordinary(db):
        for each in tables.references(db, table):
            found.setdefault((each.parent, each.parent_columns[0]), []).append(each)
    return found


class Cascading(Transaction):
    """A transaction with foreign keys off, in which temporary triggers note the rows that are deleted."""

    def __init__(
        self, connection: apsw.Connection, now: Timestamp, reactions: Reactions, owners: Owners, referrers: Referrers
    ) -> None:
        super().__init__(connection, now, reactions)
        self.owners = owners
        self._referrers = referrers

    @contextmanager
    def running(self) -> Iterator[None]:
        self.execute("PRAGMA foreign_keys = OFF; PRAGMA recursive_triggers = ON")  # So that a REPLACE is noted too.
        try:
            with self._connection:
                self.execute("CREATE TEMP TABLE deleted (parent, parent_column, value)")
                for table, column in self._referrers:
                    self.execute(f"""
                        CREATE TEMP TRIGGER "{table}.{column}" AFTER DELETE ON main."{table}"
                        BEGIN INSERT INTO deleted VALUES ('{table}', '{column}', old."{column}"); END""")
                yield
                self.remove_orphans()
                for table, column in self._referrers:
                    self.execute(f'DROP TRIGGER temp."{table}.{column}"')
                self.execute("DROP TABLE temp.deleted")
        finally:
            self.execute("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = OFF")

    def remove_orphans(self) -> None:
        """It is done before the commit in any case. Do it sooner if a deleted row's key could be used again."""
        while found := self.rows("SELECT parent, parent_column, json_group_array(value) FROM deleted GROUP BY 1, 2"):
            self.execute("DELETE FROM deleted")
            for table, column, values in found:
                for reference in self._referrers[table, column]:
                    self.execute(_repair(reference), (values,))
                for owner in self.owners if tables.key_of(self, table) == (column,) else ():
                    owner.rows_deleted(self, table, msgspec.json.decode(values))


def _repair(reference: Reference) -> str:
    table, columns, parent, parent_columns, is_weak = reference
    same = " AND ".join(
        f'p."{theirs}" = "{table}"."{ours}"' for ours, theirs in zip(columns, parent_columns, strict=True)
    )
    orphaned = f'"{columns[0]}" {AMONG} AND NOT EXISTS (SELECT 1 FROM "{parent}" p WHERE {same})'
    emptied = ", ".join(f'"{column}" = NULL' for column in columns)
    return f'UPDATE "{table}" SET {emptied} WHERE {orphaned}' if is_weak else f'DELETE FROM "{table}" WHERE {orphaned}'
