"""Taking access away ends the commands, cards and saved rules that rested on it."""

from contextlib import closing

import apsw
import pytest

from botharness.agent.decisions import schema
from botharness.testing import Gate, call, send, sleep, wait_for
from tests.agent.assignments.scripts import listed, report
from tests.agent.shell.conftest import sleepers
from tests.agent.shell.test_full_access import turn
from tests.agent.shell.test_processes import mark, start_tree, tree  # noqa: F401


def revoke(bot, grant):
    bot.host.call("grantRevoke", slug=bot.slug, grantId=grant)


def make_read_only(bot, grant):
    bot.host.call("grantWriteSet", slug=bot.slug, grantId=grant, enabled=False)


def statuses(bot):
    cards = [each["id"] for each in bot.messages() if each.get("card")]
    return [bot.host.call("decisionStatus", channelId=bot.channel_id, messageId=each)["status"] for each in cards]


def rules(bot):
    return bot.host.call("toolApprovalRules", slug=bot.slug)["rules"]


@pytest.mark.parametrize("take_away", [revoke, make_read_only])
def test_a_running_command_is_ended_and_both_are_told(bot, project, mark, take_away):  # noqa: F811
    grant = bot.grant(project)
    start_tree(bot, mark)
    take_away(bot, grant)
    bot.hears("took back access")
    assert not sleepers(mark)
    (row,) = (each["body"] for each in bot.messages() if each["author"]["kind"] == "system")
    assert row.startswith("Taking access away ended a running command")


def test_more_access_ends_nothing(bot, project, tmp_path):
    make_read_only(bot, grant := bot.grant(project))
    bot.begin("bash", command="touch began; until [ -e go ]; do sleep 0.02; done")
    wait_for((bot.memory / "began").exists)
    bot.host.call("grantWriteSet", slug=bot.slug, grantId=grant, enabled=True)
    (other := tmp_path / "other").mkdir()
    revoke(bot, bot.grant(other))
    (bot.memory / "go").touch()
    bot.hears("[Exit code 0.]")


def test_turning_off_full_access_ends_its_command(bot, mark):  # noqa: F811
    turn(bot, on=True)
    results = bot.assign(call("bash", command=tree(mark)))
    wait_for(lambda: len(sleepers(mark)) == 3)
    turn(bot, on=False)
    bot.wait_for_reply("Reported")
    assert "took back access" in results[0]
    assert not sleepers(mark)


@pytest.mark.parametrize(
    "asking",
    [call("bash", command="true", unsandboxed=True), call("ask_user_question", questions=[{"question": "Which?"}])],
)
def test_an_assignments_card_is_cancelled_and_it_reports(bot, model, project, asking):
    grant = bot.grant(project)
    results = bot.assign(asking, grant_id=grant)
    wait_for(lambda: statuses(bot) == ["pending"])
    revoke(bot, grant)
    assert statuses(bot) == ["cancelled"]
    bot.wait_for_reply("Reported")
    assert "card was cancelled" in results[0]
    assert "revoked your folder" in [each for each in model.requests if each.is_assignment][-1].text


def test_an_assignment_that_waits_for_an_answer_is_stopped(bot, project):
    grant = bot.grant(project)
    bot.assign(report("blocked", "Which file?"), grant_id=grant)
    bot.wait_for_reply("Reported")
    revoke(bot, grant)
    (assignment,) = listed(bot)
    assert (assignment["activity"], assignment.get("openAsk")) == ("stopped", None)


def test_always_settles_the_matching_cards_and_its_rule_goes_with_the_grant(bot, model, project):
    grant, gate = bot.grant(project), Gate()
    one, two = (call("bash", command=f"touch {name}", unsandboxed=True) for name in ("one", "two"))
    model.play(call("bash", command="true", git_settings=True) + one + two, sleep(), gate + send("Done"))
    bot.say("go")
    wait_for(lambda: len(bot.cards()) == 3)
    bot.decide("allowed-always-all")
    assert statuses(bot) == ["pending", "allowed-always-all", "allowed-always-all"]
    wait_for(lambda: (bot.memory / "one").exists() and (bot.memory / "two").exists())
    assert len(rules(bot)) == 1
    make_read_only(bot, grant)
    assert (statuses(bot)[0], rules(bot)) == ("cancelled", [])
    gate.open()


def test_full_access_does_not_open_an_assignments_read_only_folder(bot, project):
    turn(bot, on=True)
    make_read_only(bot, grant := bot.grant(project))
    bot.assign(call("bash", command="touch a"), call("write", path="b", content="x"), grant_id=grant)
    bot.wait_for_reply("Reported")
    assert [each.name for each in project.iterdir()] == [".git"]


@pytest.mark.parametrize("outcome", ["allowed-always-all", "allowed-always-exact"])
def test_a_rule_from_before_scopes_were_stored_gets_its_own(bot, host, project, outcome):
    bot.grant(project)
    bot.use("bash", command="true", unsandboxed=True)
    bot.decide(outcome)
    bot.hears("The Human allowed it")
    before = rules(bot)
    with closing(apsw.Connection(str(host.home / "botharness.db"))) as db:
        db.set_busy_timeout(10_000)
        db.execute("UPDATE approval_rules SET rule = json_remove(rule, '$.scope')")
        schema._record_scopes(db)
    assert rules(bot) == before
