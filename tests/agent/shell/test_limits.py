"""A command cannot take the memory or processes that the Host needs. `tests/faults` fills a disk."""

import sys
from types import SimpleNamespace

import psutil
import pytest

from botharness.engine.sandbox import limits
from botharness.testing import wait_for
from tests.agent.shell.conftest import sleepers
from tests.agent.shell.test_processes import mark  # noqa: F401


def test_one_that_starts_too_many_processes_is_ended(bot, monkeypatch, mark):  # noqa: F811
    monkeypatch.setattr(limits, "MOST_PROCESSES", 8)
    assert "over 8 processes" in bot.bash(f"for _ in $(seq 12); do sleep {mark} & done; wait")
    assert not sleepers(mark)


def test_the_largest_is_ended_when_memory_runs_short(bot, monkeypatch, mark):  # noqa: F811
    looks, hog = [], bot.memory / "hog"

    def memory():
        looks.append(1)
        return SimpleNamespace(available=2**20 if hog.exists() and sleepers(f"{mark}1") else 2**33)

    monkeypatch.setattr(psutil, "virtual_memory", memory)
    bot.use("job_start", command=f"sleep {mark}")
    bot.begin("bash", command=f"""perl -e '$x = "x" x 20e6; system "touch full; sleep {mark}1"'""")
    wait_for((bot.memory / "full").exists)
    looks.clear()
    wait_for(lambda: len(looks) > 1)
    hog.touch()
    bot.hears("nearly out of memory")
    assert sleepers(mark)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the score")
def test_the_kernel_holds_it_back_before_the_host(confined, bot):
    score, processes = bot.bash("cat /proc/self/oom_score_adj; ulimit -Hu").split("\n")
    assert (score, processes.isdigit()) == ("1000", True)
