from random import Random

import pytest

from botharness.agent.schedules.differences import gone_and_added


@pytest.mark.parametrize("between", ["\n", ",", ""])
def test_each_change_is_given_briefly_with_what_it_belongs_to(between):
    for seed in range(20):
        random = Random(seed)
        items = [f'{{"name":"item {number}","price":100}}' for number in range(1000)]
        before = between.join(items)
        changed = random.sample(range(1000), random.randint(1, 4))
        for number in changed:
            items[number] = items[number].replace(":100", ":50")
        gone, added = gone_and_added(before, between.join(items))
        assert all(f'item {each}","price":100' in gone and f'item {each}","price":50' in added for each in changed)
        assert len(gone + added) < 2100, seed


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ("a\nok\nok\nz", "b\nok\ny", ("a\nok\nz", "b\ny")),
        ("a\nb\nc\nz", "a\nc\nb\nz", ("b\nc", "c\nb")),
        ("a\nz", "a\nnew\nz", ("", "new")),
        ("", "new", ("", "new")),
    ],
)
def test_repeated_moved_and_new_lines_count(before, now, expected):
    assert gone_and_added(before, now) == expected
