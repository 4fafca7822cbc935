"""A read-only Grant binds every Session, and a refused write is blamed on what refused it."""

import json
import shlex

import pytest

from botharness.testing import call, wait_for
from tests.agent.assignments.scripts import delegate, play, report

ADVICE = "is read-only, and only the Human can make it writable"


@pytest.mark.parametrize("command", ["touch new", "git commit --allow-empty -m x", "git config alias.st status"])
@pytest.mark.parametrize("enters_by", ["workdir", "cd"])
def test_a_command_that_fails_there_is_told_why(confined, bot, project, command, enters_by):
    bot.grant(project, read_only=True)
    if enters_by == "cd":
        result = bot.bash(f"cd {shlex.quote(str(project))} && {command}")
    else:
        result = bot.bash(command, workdir=str(project))
    assert f"{project} {ADVICE}" in result
    assert "git_settings" not in result


def test_other_failures_are_not_blamed_on_it(bot, project):
    bot.grant(project, read_only=True)
    assert ADVICE not in bot.bash("touch /usr/new", workdir=str(project))
    assert ADVICE not in bot.bash("false", workdir=str(project))
    hook = bot.bash(f"ls {shlex.quote(str(project))} > .git/config")
    assert (ADVICE in hook, "git_settings" in hook) == (False, True)


def test_an_assignment_reads_it_and_memory_and_changes_neither(confined, bot, project):
    (project / "draft.txt").write_text("Chapter one")
    (memory := bot.memory / "MEMORY.md").write_text("Likes tea.")
    assert bot.bash("true") == "[Exit code 0.]"
    results = bot.assign(
        call("bash", command=f"cat draft.txt {memory}"),
        call("bash", command="rm draft.txt"),
        call("write", path="draft.txt", content="x"),
        call("bash", command=f"echo x > {memory}"),
        call("write", path=str(memory), content="x"),
        grant_id=bot.grant(project, read_only=True),
    )
    bot.wait_for_reply("Reported")
    assert results[0].startswith("Chapter oneLikes tea.")
    assert [ADVICE in each for each in results[1:5]] == [True, True, False, False]
    assert ["Work on a copy" in each for each in results[3:5]] == [True, True]
    assert (project / "draft.txt").read_text() + memory.read_text() == "Chapter oneLikes tea."


def test_so_does_a_subagent(bot, model, project):
    (memory := bot.memory / "MEMORY.md").write_text("Likes tea.")
    tries = call("read", path=str(memory)) + call("write", path="new", content="x")
    play(
        model,
        bot=[delegate(grant_id=bot.grant(project, read_only=True))],
        worker=[call("run_subagent", task="SUBTASK"), report()],
    )
    others = model.script
    model.script = lambda r: tries if "SUBTASK" in r.input else others(r)
    bot.say("go")
    read, written = wait_for(
        lambda: next((each.results for each in model.requests if "Likes tea." in each.results), None)
    )
    assert (read, json.loads(written)["error"]) == ("Likes tea.", "read-only")


def test_so_does_a_schedules_check(bot, host, clock, model, project):
    bot.grant(project, read_only=True)
    check = {"command": f"touch {shlex.quote(str(project))}/new"}
    host.call("scheduleCreate", slug=bot.slug, title="Watch", prompt="Look", cadence={"everyMinutes": 60}, check=check)
    clock.advance(3600)
    wait_for(lambda: model.requests)
    assert "Exit code 1" in model.requests[0].input
    assert not (project / "new").exists()
