import io
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
import uvloop

from botharness.engine.sandbox import process
from botharness.testing import Gate, call, wait_for
from tests.agent.shell.conftest import Bot, sleepers
from tests.hosts import HostProcess


@pytest.fixture
def mark():
    """A length of sleep that no other process has."""
    return f"60.{random.SystemRandom().randrange(10**9)}"


def tree(mark):
    """One child in the background, one that has left its session and its parent, and one in front."""
    return f"echo begun; sleep {mark} & (perl -MPOSIX -e 'setsid; exec qw(sleep {mark})' &); sleep {mark}"


def start_tree(bot, mark, tool="bash", **arguments):
    bot.begin(tool, command=tree(mark), **arguments)
    wait_for(lambda: len(sleepers(mark)) == 3)


def test_a_time_out_ends_the_whole_tree_and_keeps_the_output(anywhere, bot, clock, mark):
    start_tree(bot, mark, timeout_seconds=5)
    clock.advance(5)
    assert "begun\n[Timed out after 5 s" in bot.hears("Timed out")
    assert not sleepers(mark)


def test_nothing_outlives_its_command(anywhere, bot, mark):
    assert "begun" in bot.bash(f"{tree(mark)} & sleep 0.1").splitlines()
    assert not sleepers(mark)


def test_stop_ends_the_whole_tree(confined, bot, host, mark):
    start_tree(bot, mark)
    host.call("turnStop", slug=bot.slug)
    wait_for(lambda: not sleepers(mark), seconds=5)


def test_a_killed_host_takes_the_tree_with_it_and_the_job_is_told_once(
    anywhere, home, environment, model, sandbox, mark
):
    with HostProcess(home, environment) as host:
        bot = Bot(host, model, sandbox)
        start_tree(bot, mark, "job_start")
        bot.wait_until_idle()
        host.kill()
        wait_for(lambda: not sleepers(mark), seconds=5)
        host.start()
        bot.hears("The Host restarted")
        assert host.query("SELECT count(*) FROM admissions WHERE source_class = 'job'") == [(1,)]
        assert not host.query("SELECT * FROM shell_jobs")


def test_a_finished_job_wakes_the_orchestrator(bot):
    job = json.loads(bot.use("job_start", command="echo early; until [ -e go ]; do sleep 0.02; done; echo late"))
    wait_for(lambda: bot.use("job_output", job_id=job["jobId"]) == "early\n\n[Still running.]")
    assert json.loads(bot.use("job_list")) == [job]
    (bot.memory / "go").touch()
    assert job["jobId"] in bot.hears("early\nlate\n[Exit code 0.]")


def test_a_job_is_stopped_by_its_owner_alone(bot, host, model, mark):
    start_tree(bot, mark, "job_start")
    job_id = json.loads(bot.hears("jobId"))["jobId"]
    assert json.loads(Bot(host, model, bot.sandbox).use("job_stop", job_id=job_id))["error"] == "not-found"
    assert bot.use("job_stop", job_id=job_id).endswith("[Stopped.]")
    assert not sleepers(mark)
    assert not host.query("SELECT * FROM admissions WHERE source_class = 'job'")


def test_the_host_does_not_hold_a_granted_folder_open_for_a_running_command(bot, project, mark):
    """Or its disk could not be ejected after a Stop, until the next collection."""
    bot.grant(project)
    start_tree(bot, mark, "job_start")
    assert project not in [each.resolve() for each in Path("/proc/self/fd").iterdir()]


def test_revoking_a_grant_ends_the_jobs_that_saw_it(bot, host, project, mark):
    grant = bot.grant(project)
    start_tree(bot, mark, "job_start")
    host.call("grantRevoke", slug=bot.slug, grantId=grant)
    bot.hears("took back access")
    assert not sleepers(mark)


def test_a_worker_hears_of_its_jobs_and_leaves_none_behind(bot, host, home, model, mark):
    gate = Gate()
    bot.assign(
        call("job_start", command=tree(mark)) + call("job_start", command="exit 7"),
        gate + call("bash", command="true"),
    )
    wait_for(lambda: len(sleepers(mark)) == 3 and any(each.is_assignment and each.results for each in model.requests))
    wait_for(lambda: len(host.query("SELECT * FROM shell_jobs")) == 1)
    gate.open()
    bot.wait_for_reply("Reported")
    assert "has ended. [Exit code 7.]" in [each for each in model.requests if each.is_assignment][-1].text
    wait_for(lambda: not sleepers(mark) and not any((home / "tmp").iterdir()))


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux does the reaper collect orphans")
def test_a_reaper_whose_two_threads_reap_at_once_ends_quietly():
    slow_threads = """
import os, threading, time
from botharness.engine.sandbox import reaper
reap, reaped = os.waitpid, threading.Event()
def waitpid(pid, flags):
    if threading.current_thread() is threading.main_thread():
        reaped.wait()
        return reap(pid, flags)
    reap(pid, flags)
    reaped.set()
    time.sleep(0.2)
os.waitpid = waitpid
reaper.main("null", "sleep", "60")
"""
    ended = subprocess.run([sys.executable, "-c", slow_threads], input=b"", capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (137, b"")


def test_a_commands_end_closes_no_file_of_another_thread(monkeypatch):
    """Whoever closes the output's descriptor twice hits what was opened in between."""
    was_open = []

    class Watched(io.FileIO):
        def close(self):
            was_open.append(self.closed or os.path.exists(f"/dev/fd/{self.fileno()}"))  # noqa: PTH110
            super().close()

    def spawn(launch, real=process._spawn):
        child = real(launch)
        with child.stdout as pipe:
            child.stdout = Watched(os.dup(pipe.fileno()))
        return child

    async def run():
        async with process.started(process.Launch(["/bin/echo", "hi"], {}), output := process.Output()) as exited:
            await exited
        return output.text()

    monkeypatch.setattr(process, "_spawn", spawn)
    assert uvloop.run(run()) == "hi\n"
    assert set(was_open) == {True}
