"""The benchmark against our peers must keep working as the bridge changes."""

import asyncio

from benchmarks.race import course, results
from benchmarks.race.botharness import BotHarness

BRIEF = course.Plan(
    restarts=1, samples=1, pause_seconds=0, history=2, conversations=2, turns_each=2, rounds=1, idle_seconds=0
)


def test_the_host_runs_the_whole_course_and_answers_after_a_kill(tmp_path, capsys):
    figures = asyncio.run(course.race({(us := BotHarness()): BRIEF}, tmp_path))

    assert figures[us].after_kill == "answered"
    assert 0 < figures[us].ready < figures[us].first_reply
    assert 0 < figures[us].long.until_text < figures[us].long.until_over
    assert figures[us].five_calls > 0
    results.show(figures, us.route, is_short=True)
    assert f"| First request | {figures[us].first_request:,} bytes |" in capsys.readouterr().out
