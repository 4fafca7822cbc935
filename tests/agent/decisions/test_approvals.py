"""Approvals, with a command that asks for the network and counts its own runs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, listed, of_worker, play, report
from tests.chat.attachments.support import share


def run(command="echo run >> runs.txt; echo $((6 * 7))"):
    return call("bash", command=command, network=True)


def cards(chat):
    return [{"channelId": chat.channel_id, "messageId": each["id"]} for each in chat.messages() if "card" in each]


def results_told(model):
    return model.requests[-1].text.count("The Human allowed it")


def test_a_double_click_runs_the_call_once(host, chat, model):
    model.play(run(), sleep())
    chat.ask("go")
    (card,) = cards(chat)
    assert "echo run >> runs.txt" in chat.messages()[-1]["card"]["approval"]["detail"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: host.call("toolApprovalDecide", **card, outcome="allowed-once"), range(4)))
    wait_for(lambda: results_told(model))
    with pytest.raises(Refusal, match="already settled"):
        host.call("toolApprovalDecide", **card, outcome="rejected")
    host.restart()
    assert (chat.memory / "runs.txt").read_text() == "run\n"
    assert "42" in model.requests[-1].input


def test_an_approval_waits_half_a_day_and_a_restart_while_the_bot_talks_on(host, chat, model, clock):
    model.play(run(), send("I have asked"), send("Still here"))
    chat.ask("go")
    clock.advance(12 * 3600)
    assert chat.ask("there?") == ["Still here"]
    host.restart()
    assert not (chat.memory / "runs.txt").exists()
    for _ in range(2):
        host.call("toolApprovalDecide", **cards(chat)[0], outcome="allowed-once")
    wait_for(lambda: results_told(model))
    chat.wait_until_idle()
    assert ((chat.memory / "runs.txt").read_text(), results_told(model)) == ("run\n", 1)


def test_a_rejection_runs_nothing_and_tells_the_bot(host, chat, model):
    model.play(run(), sleep())
    chat.ask("go")
    host.call("toolApprovalDecide", **cards(chat)[0], outcome="rejected")
    chat.wait_until_idle()
    assert "rejected" in model.requests[-1].input
    assert not (chat.memory / "runs.txt").exists()


@pytest.mark.parametrize(
    ("outcome", "asked"), [("allowed-once", [1, 1]), ("allowed-always-exact", [0, 1]), ("allowed-always-all", [0, 0])]
)
def test_a_rule_covers_what_it_says_for_one_bot_until_it_is_revoked(host, chat, model, outcome, asked):
    def asks(who, command):
        model.play(run(command), send("OK"))
        who.ask("go")
        return int("pending" in model.requests[-1].results[0])

    assert asks(chat, "echo a")
    host.call("toolApprovalDecide", **cards(chat)[0], outcome=outcome)
    wait_for(lambda: results_told(model))
    chat.wait_until_idle()
    assert [asks(chat, "echo a"), asks(chat, "echo b")] == asked
    assert asks(Chat(host, "Other"), "echo a")
    for rule in host.call("toolApprovalRules", slug=chat.slug)["rules"]:
        host.call("toolApprovalRuleRevoke", slug=chat.slug, ruleId=rule["id"])
    assert asks(chat, "echo a")


def test_an_allowed_call_cut_by_a_crash_is_not_run_again(host_process, model):
    chat = Chat(host_process)
    model.play(run("echo run >> runs.txt; sleep 30"), sleep())
    chat.ask("go")
    host_process.call("toolApprovalDecide", **cards(chat)[0], outcome="allowed-once")
    wait_for(lambda: (chat.memory / "runs.txt").exists() and (chat.memory / "runs.txt").read_text())
    host_process.kill()
    host_process.start()
    wait_for(lambda: "outcome-unknown" in model.requests[-1].input)
    assert (chat.memory / "runs.txt").read_text() == "run\n"


@pytest.mark.parametrize(("outcome", "result"), [("allowed-once", "42"), ("rejected", "rejected")])
def test_an_assignment_waits_through_a_restart_and_gets_the_result_as_its_own(host, chat, model, outcome, result):
    play(model, bot=[delegate()], worker=[run(), report()])
    chat.say("go")
    (card,) = wait_for(lambda: cards(chat))
    host.restart()
    assert listed(chat)[0]["activity"] == "working"
    host.call("toolApprovalDecide", **card, outcome=outcome)
    chat.wait_until_idle()
    assert result in of_worker(model)[1].results[0]


def test_a_call_cannot_be_allowed_once_its_grant_is_revoked(host, chat, model, tmp_path):
    grant = chat.grant(tmp_path / "project")
    play(model, bot=[delegate(grant_id=grant)], worker=[run(), report("blocked")])
    chat.say("go")
    (card,) = wait_for(lambda: cards(chat))
    host.call("grantRevoke", slug=chat.slug, grantId=grant)
    with pytest.raises(Refusal, match="cancelled"):
        host.call("toolApprovalDecide", **card, outcome="allowed-once")
    chat.wait_until_idle()
    assert "invalid-grant" in of_worker(model)[1].results[0]
    assert not (tmp_path / "project/runs.txt").exists()


def test_an_allowed_call_that_runs_on_can_be_stopped_on_its_card(host, chat, model):
    model.play(run("echo run >> runs.txt; sleep 30; echo late >> runs.txt"), sleep())
    chat.ask("go")
    (card,) = cards(chat)
    host.call("toolApprovalDecide", **card, outcome="allowed-once")
    wait_for(lambda: (chat.memory / "runs.txt").exists())
    assert host.call("decisionStatus", **card)["running"]
    host.call("toolApprovalStop", **card)
    wait_for(lambda: not host.call("decisionStatus", **card).get("running"))
    host.call("toolApprovalStop", **card)
    chat.wait_until_idle()
    assert len(model.requests) == 2, "A stop should not set the Bot going again."
    model.play(send("OK"))
    chat.ask("What happened?")
    assert model.requests[-1].input.count("stopped it") == 1


def test_stopping_a_turn_also_stops_an_allowed_call(host, chat, model):
    model.play(run("touch begun; sleep 30"), Gate() + sleep())
    chat.say("go")
    (card,) = wait_for(lambda: cards(chat))
    host.call("toolApprovalDecide", **card, outcome="allowed-once")
    wait_for(lambda: (chat.memory / "begun").exists())
    host.call("turnStop", slug=chat.slug)
    chat.wait_until_idle()
    model.script = lambda _: send("OK")
    wait_for(lambda: not host.call("decisionStatus", **card).get("running"))
    chat.ask("What happened?")
    assert "stopped it" in model.requests[-1].input


def test_an_allowed_call_can_read_an_attachment_that_came_before_the_turn_ended(host, chat, model):
    model.play(lambda request: run(f"tr a-z A-Z < {request.items[-1]['path']}"))
    share(chat, "sales.csv", b"Lyon,30")
    host.call("toolApprovalDecide", **cards(chat)[0], outcome="allowed-once")
    wait_for(lambda: results_told(model))
    assert "LYON,30" in model.requests[-1].input


def test_an_assignments_card_says_stopped_only_of_the_call_that_was_running(host, chat, model):
    commands = [call("bash", command=each, network=True) for each in ("true", "sleep 60")]
    play(model, bot=[delegate()], worker=commands)
    chat.say("Go")
    cards = []
    for _ in commands:
        (card,) = wait_for(lambda: host.call("approvals")["approvals"])
        cards.append({"channelId": card["channelId"], "messageId": card["messageId"]})
        host.call("toolApprovalDecide", outcome="allowed-once", **cards[-1])
    session_id = listed(chat)[0]["sessionId"]
    latest = "SELECT kind FROM session_events WHERE session_id = ? ORDER BY seq DESC LIMIT 1"
    wait_for(lambda: host.query(latest, session_id) == [("CallStarted",)])
    host.call("assignmentStop", slug=chat.slug, sessionId=session_id)
    wait_for(lambda: host.query(latest, session_id) == [("TurnEnded",)])
    assert [host.call("decisionStatus", **card).get("stopped") for card in cards] == [None, True]
