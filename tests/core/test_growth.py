"""Calls that must not slow down as a Profile grows. What they ask of SQLite is looked at, and never timed."""

import random
import subprocess
import sys
import threading

import apsw
import pytest

from botharness.core.transaction import Reader
from botharness.data.deletion import sweep
from botharness.data.deletion.phrases import Finder


@pytest.fixture
def asked(monkeypatch):
    """Fills with each query's text, values, plan and thread."""
    seen, rows = [], Reader.rows

    def noting(db, sql, parameters=()):
        plan = " ".join(step[3] for step in rows(db, f"EXPLAIN QUERY PLAN {sql}", parameters))
        seen.append((sql, str(parameters), plan, threading.current_thread()))
        return rows(db, sql, parameters)

    monkeypatch.setattr(Reader, "rows", noting)
    return seen


def test_mail_that_went_unanswered_is_found_without_reading_the_rest(host, chat, asked):
    host.call("botInbox", slug=chat.slug, view="not-notified")
    assert ["admissions_unanswered" in plan for sql, _, plan, _ in asked if "not_notified IS" in sql] == [True]


def test_old_answers_are_read_off_the_event_loop(host, chat, asked):
    host.call("humanAttention", view="handled", slug=chat.slug)
    loop = next(thread for sql, _, _, thread in asked if "FROM bots" in sql)
    assert {thread is loop for sql, _, _, thread in asked if "handled_at" in sql} == {False}


@pytest.mark.parametrize("query", ["zebra the", "桂林开会"])
def test_a_search_expands_no_prefix_that_it_can_do_without(host, chat, asked, query):
    assert host.call("search", query=query)["messages"] == []
    assert {"*" in values for sql, values, _, _ in asked if "MATCH" in sql} == {False}


def test_a_deletion_looks_only_at_its_own_messages(host, chat, asked):
    host.call("deletionPreview", slug=chat.slug)
    (plan,) = (plan for sql, _, plan, _ in asked if "event_seq AS seq" in sql)
    assert "SCAN placements" not in plan
    assert "SCAN admissions" not in plan


@pytest.mark.parametrize("table", ["(a, b, body TEXT)", "(a, b, body TEXT, PRIMARY KEY (a, b)) WITHOUT ROWID"])
def test_a_sweep_that_reads_many_rows_at_once_misses_none(monkeypatch, table):
    monkeypatch.setattr(sweep, "_ROWS_AT_ONCE", 4)
    monkeypatch.setattr(sweep, "_LONG", 50)
    rng, connection = random.Random(1), apsw.Connection(":memory:")
    bodies = [None, "密码 and", "secret", *["clean"] * 20, "a\0密码 secret", "long " * 20 + "密码 secret"]
    rows = [(number // 3, number, rng.choice(bodies)) for number in range(400)]
    connection.execute(f"CREATE TABLE notes {table}")
    connection.executemany("INSERT INTO notes VALUES (?, ?, ?)", rows)
    hits = sweep.find(Reader(connection), Finder(["密码 secret"]), {"notes": "b % 5 = 0"})
    found = [hit.key[1] if len(hit.key) == 2 else hit.key[0] - 1 for hit in hits]
    assert found == [number for _, number, body in rows if number % 5 and "密码 secret" in (body or "")]


def test_the_collector_does_not_walk_a_library_that_is_imported_late():
    code = """
import gc
from botharness.cli.startup import lasting_objects
with lasting_objects():
    pass
gc.disable()  # So that the one collection comes after the whole import.
import aiohttp
gc.collect(0)
print(any(each is aiohttp.ClientSession for each in gc.get_objects()))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
