import shutil
from contextlib import closing

import apsw
import pytest

from botharness.app import host as wiring
from botharness.core.errors import Refusal
from botharness.core.migrations import Migration, Unusable, in_sequence, migrate
from tests.agent.schedules.timekeeping import create, listed

FIRST = Migration(
    1,
    """CREATE TABLE owners (id INTEGER PRIMARY KEY);
       CREATE TABLE notes (text TEXT, owner INTEGER REFERENCES owners);
       INSERT INTO owners VALUES (1); INSERT INTO notes VALUES ('kept', 1);""",
)
SECOND = Migration(2, "ALTER TABLE notes ADD COLUMN pinned INTEGER DEFAULT 0")


@pytest.fixture
def path(tmp_path):
    migrate(tmp_path / "test.db", [FIRST])
    return tmp_path / "test.db"


def rows(path, sql):
    with closing(apsw.Connection(str(path))) as db:
        return db.execute(sql).fetchall()


def test_an_upgrade_runs_the_missing_steps_in_order_and_keeps_the_old_file(path):
    third = Migration(3, lambda db: db.execute("UPDATE notes SET pinned = 1"))
    migrate(path, [third, FIRST, SECOND])
    assert rows(path, "SELECT text, pinned FROM notes") == [("kept", 1)]
    assert rows(path, "PRAGMA user_version") == [(3,)]
    assert rows(path.with_name("test.db.generation-1"), "SELECT * FROM notes") == [("kept", 1)]


def test_an_upgrade_keeps_commits_that_a_crash_left_in_the_log(path, tmp_path):
    crashed = tmp_path / "crashed"
    crashed.mkdir()
    with closing(apsw.Connection(str(path))) as db:
        db.execute("INSERT INTO notes VALUES ('in the log', 1)")
        for name in ("test.db", "test.db-wal"):
            shutil.copy(tmp_path / name, crashed)
    migrate(crashed / "test.db", [FIRST, SECOND])
    for name in ("test.db", "test.db.generation-1"):
        assert rows(crashed / name, "SELECT text FROM notes") == [("kept",), ("in the log",)]


@pytest.mark.parametrize("change", ["DELETE FROM notes; SELECT no_such_column", "DELETE FROM owners"])
def test_a_step_that_fails_or_breaks_a_reference_changes_nothing(path, change):
    before = path.read_bytes()
    with pytest.raises(Unusable, match="Preparing schema 2 failed"):
        migrate(path, [FIRST, Migration(2, change)])
    assert path.read_bytes() == before
    assert not list(path.parent.glob("*.migrating"))


def test_a_newer_schema_is_refused_untouched(path):
    migrate(path, [FIRST, SECOND])
    before = path.read_bytes()
    with pytest.raises(Refusal, match="Upgrade BotHarness"):
        migrate(path, [FIRST])
    assert path.read_bytes() == before


def test_the_log_of_a_database_that_was_moved_away_is_not_replayed_into_a_new_one(path, tmp_path):
    fresh = tmp_path / "fresh"
    fresh.mkdir()
    with closing(apsw.Connection(str(path))) as db:
        db.execute("INSERT INTO notes VALUES ('stale', 1)")
        shutil.copy(tmp_path / "test.db-wal", fresh)
    migrate(fresh / "test.db", [FIRST])
    assert rows(fresh / "test.db", "SELECT text FROM notes") == [("kept",)]


def test_an_upgraded_profile_keeps_every_row_and_a_copy_of_the_old_database(host, chat, monkeypatch):
    def counts(file):
        tables = rows(file, "SELECT name FROM sqlite_schema WHERE type = 'table'")
        return {name: rows(file, f"SELECT count(*) FROM {name}") for (name,) in tables}

    chat.ask("hello")
    for _ in range(45):
        create(chat, {"everyMinutes": 60})
    host.stop()
    before, generation = counts(file := host.home / "botharness.db"), wiring.MIGRATIONS[-1].generation
    step = Migration(generation + 1, "ALTER TABLE schedules ADD note TEXT")
    monkeypatch.setattr(wiring, "MIGRATIONS", [*wiring.MIGRATIONS, step])
    host.start()
    assert (len(listed(chat)), host.query("PRAGMA user_version")) == (45, [(generation + 1,)])
    assert counts(file) == counts(file.with_name(f"botharness.db.generation-{generation}")) == before


NEXT = wiring.MIGRATIONS[-1].generation + 1


def adding(**generations):
    steps = {feature: [Migration(generation, "")] for feature, generation in generations.items()}
    return in_sequence(steps | {"main": wiring.MIGRATIONS})


def test_new_steps_run_by_generation_whatever_the_order_of_their_features():
    assert [step.generation for step in adding(mail=NEXT + 1, undo=NEXT)[-2:]] == [NEXT, NEXT + 1]


def test_two_branches_that_took_the_same_generation_are_caught():
    with pytest.raises(ValueError, match=f"mail, undo. Give the new migration generation {NEXT + 1}"):
        adding(mail=NEXT, undo=NEXT)


@pytest.mark.parametrize("passed", range(1, NEXT))
def test_a_step_cannot_join_a_generation_that_profiles_have_passed(passed):
    with pytest.raises(ValueError, match=f"Give the new migration generation {NEXT}"):
        adding(mail=passed)


def test_no_generation_is_left_out_for_a_later_step_to_take():
    with pytest.raises(ValueError, match=f"there is no generation {NEXT}"):
        adding(mail=NEXT + 1)
