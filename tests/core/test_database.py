import asyncio
import random

import pytest

from botharness.core.clock import SystemClock
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, StorageUnavailable
from botharness.core.events import Event, Events
from botharness.core.migrations import Migration


class Added(Event, frozen=True):
    number: int


def with_database(tmp_path, scenario):
    async def run():
        events = Events()
        db = Database(tmp_path / "test.db", events, SystemClock())
        await db.open([Migration(1, "CREATE TABLE numbers (n INTEGER, padding BLOB)")])
        try:
            await scenario(db, events)
        finally:
            await db.close()

    asyncio.run(run())


def add(tx, number, *, refuse=False, padding=0):
    tx.execute("INSERT INTO numbers VALUES (?, zeroblob(?))", (number, padding))
    tx.emit(Added(number))
    if refuse:
        raise InvalidInput("No.")
    return number


def stored(db):
    return db.read(lambda reader: reader.column("SELECT n FROM numbers ORDER BY rowid"))


def test_an_event_goes_out_only_once_its_change_can_be_read(tmp_path):
    async def scenario(db, events):
        seen = []
        events.subscribe(Added, lambda _: seen.append(stored(db)))
        await db.write(add, 1)
        assert seen == [[1]]

    with_database(tmp_path, scenario)


@pytest.mark.parametrize("seed", range(3))
def test_a_refused_command_leaves_no_trace_in_a_shared_batch(tmp_path, seed):
    rng = random.Random(seed)
    refused = set(rng.sample(range(200), 60))
    kept = [number for number in range(200) if number not in refused]

    async def scenario(db, events):
        announced = []
        events.subscribe(Added, lambda event: announced.append(event.number))
        writes = (db.write(add, number, refuse=number in refused) for number in range(200))
        outcomes = await asyncio.gather(*writes, return_exceptions=True)
        assert [outcome for outcome in outcomes if not isinstance(outcome, InvalidInput)] == kept
        assert stored(db) == announced == kept

    with_database(tmp_path, scenario)


def test_a_failing_listener_hides_the_event_from_nobody(tmp_path):
    async def scenario(db, events):
        seen = []
        events.subscribe(Added, lambda _: 1 / 0)
        events.subscribe(Added, seen.append)
        assert await db.write(add, 1) == 1
        assert seen == [Added(1)]

    with_database(tmp_path, scenario)


def test_a_cancelled_caller_does_not_cancel_its_command(tmp_path):
    async def scenario(db, events):
        caller = asyncio.create_task(db.write(add, 1))
        await asyncio.sleep(0)
        caller.cancel()
        await db.write(add, 2)
        assert stored(db) == [1, 2]

    with_database(tmp_path, scenario)


def test_a_full_database_fails_the_whole_batch_and_announces_nothing(tmp_path):
    async def scenario(db, events):
        seen = []
        events.subscribe(Added, seen.append)
        await db.write(lambda tx: tx.rows("PRAGMA max_page_count = 10"))
        outcomes = await asyncio.gather(db.write(add, 1), db.write(add, 2, padding=10**6), return_exceptions=True)
        assert [type(outcome) for outcome in outcomes] == [StorageUnavailable] * 2
        assert stored(db) == seen == []
        assert await db.write(add, 3) == 3

    with_database(tmp_path, scenario)


def test_a_query_on_a_thread_sees_the_latest_commit_whatever_the_last_one_left_open(tmp_path):
    left_open = []

    def first_number(reader, *, fail=False):
        left_open.append(rows := reader.each("SELECT n FROM numbers"))
        next(rows)
        if fail:
            raise InvalidInput("No.")

    async def scenario(db, _):
        def count():
            return db.read_on_thread(lambda reader: reader.value("SELECT count(*) FROM numbers"))

        for number in range(3):
            await db.write(add, number)
            assert await count() == number + 1
        await db.read_on_thread(first_number)
        await db.write(add, 3)
        assert await count() == 4
        with pytest.raises(InvalidInput):
            await db.read_on_thread(first_number, fail=True)
        await db.write(add, 4)
        assert await count() == 5

    with_database(tmp_path, scenario)
