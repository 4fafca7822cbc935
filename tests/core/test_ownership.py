"""A table is written only by the feature that declares it, and read only from above.

This reads the source. SQLite's authorizer sees only the statements that a test happens to run, and not who runs them.
"""

import ast
import re
import tomllib
from collections import defaultdict
from functools import cache
from typing import get_args

from botharness.app.host import FEATURES, OWNERS
from botharness.data.backup.readiness import Kind
from tests.source import ROOT, modules, value_of

#: These find their tables in the schema, and know nothing of what is in them.
SCHEMA_DRIVEN = {"data.deletion.sweep", "data.deletion.tables"}

UNKNOWN = "__unknown__"
SQL = re.compile(r"\b(INTO|UPDATE|FROM|JOIN)\b")
DECLARES = re.compile(r"\bCREATE (?:VIRTUAL TABLE|TABLE|VIEW) (\w+)")
WRITES = re.compile(r'\b(?:(?:INSERT|REPLACE)(?:\s+OR \w+)?\s+INTO|UPDATE(?:\s+OR \w+)?|DELETE\s+FROM)\s+"?(\w+)')
READS = re.compile(r'\b(?:FROM|JOIN)\s+"?(\w+)')


def feature_of(module):
    folders = (name.removeprefix("botharness.") for name in FEATURES)
    return max((each for each in folders if f"{module}.".startswith(f"{each}.")), key=len, default=module.split(".")[0])


def strings(module, node):
    """With the constants filled in that an f-string of SQL names."""
    if isinstance(node, ast.JoinedStr) and any(
        SQL.search(part.value) for part in node.values if isinstance(part, ast.Constant)
    ):
        yield "".join(spelled(module, part) for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from strings(module, child)


def spelled(module, part):
    if isinstance(part, ast.Constant):
        return part.value
    value = value_of(module, part.value) if isinstance(part.value, ast.Name | ast.Attribute) else None
    return value if isinstance(value, str) else UNKNOWN


@cache
def texts():
    return {module: list(strings(module, tree)) for module, tree in modules().items()}


@cache
def owners():
    return {
        table: feature_of(name) for name, own in texts().items() for text in own for table in DECLARES.findall(text)
    }


def tables_in(own, pattern):
    """Where a variable holds the table, that may be any whose name begins a string of the module."""
    named = {table for text in own for table in pattern.findall(text)}
    if UNKNOWN in named:
        named |= {text.partition(" INDEXED BY ")[0] for text in own}
    return named & owners().keys()


def foreign(pattern):
    """A migration, in a `schema` module, works on the database as a whole."""
    return sorted(
        (module, table)
        for module, own in texts().items()
        if not module.endswith(".schema") and module not in SCHEMA_DRIVEN
        for table in tables_in(own, pattern)
        if owners()[table] != feature_of(module)
    )


def test_a_table_is_written_only_by_the_feature_that_declares_it():
    assert foreign(WRITES) == [], (
        "Call a command of the table's feature. For a restore, a deletion or a purge, give that feature an Owner."
    )


def test_a_write_is_found_however_its_table_is_spelled():
    def written(source):
        return tables_in(list(strings("core.transaction", ast.parse(source))), WRITES)

    assert written('"INSERT OR IGNORE INTO grants SELECT * FROM bots"') == {"grants"}
    assert written('f"DELETE FROM channels WHERE id {AMONG}"') == {"channels"}
    assert written('for table in ("goals", "bots"): f"UPDATE {table} SET a = 1"') == {"goals", "bots"}


def test_a_table_is_read_only_from_above():
    contract = tomllib.loads((ROOT.parents[1] / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    height = {name: -depth for depth, layer in enumerate(contract["layers"]) for name in layer.split(" | ")}
    imports = defaultdict(set)
    for module, tree in modules().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("botharness."):
                imports[feature_of(module)].add(feature_of(node.module.removeprefix("botharness.")))

    def is_above(owner, reader):
        below, more = set(), {owner}
        while more:
            below |= more
            more = {each for feature in more for each in imports[feature]} - below
        return reader in below or height[owner.split(".")[0]] > height[reader.split(".")[0]]

    assert [(module, table) for module, table in foreign(READS) if is_above(owners()[table], feature_of(module))] == []


def test_each_kind_of_permission_has_one_owner():
    kinds = [permission.kind for owner in OWNERS for permission in owner.permissions]
    assert sorted(["model", *kinds]) == sorted(get_args(Kind))
