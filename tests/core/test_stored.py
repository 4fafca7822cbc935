"""What is stored keeps its meaning."""

import pytest

from botharness.core.records import Record
from tests.core import stored


@pytest.fixture(scope="module")
def current():
    return stored.current()


def test_no_migration_and_no_default_of_a_stored_record_has_changed(current):
    changed = {key: (was, current[key]) for key, was in stored.recorded().items() if current.get(key, was) != was}
    assert not changed, (
        "A Profile does not run a migration again, and a stored record leaves out each field that has its default. "
        "Undo the change and add a migration. To change a default, have that write the old one into the stored rows, "
        "and then delete its line in stored.txt."
    )


def test_every_migration_and_default_is_recorded(current):
    assert not current.keys() ^ stored.recorded().keys(), (
        "Run `python -m tests.core.stored`. If a stored field was renamed, old rows need a migration."
    )


def test_a_default_is_found_however_deep_its_record_lies():
    class Inner(Record, frozen=True):
        name: str
        is_on: bool = True

    class Outer(Record, frozen=True):
        parts: dict[str, list[Inner | None]]

    assert list(stored.defaults([Outer]).values()) == ["true"]
