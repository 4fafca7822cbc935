"""Outcomes that arrive together wake the Bot once, and none waits long."""

import random

import pytest

from botharness.testing import call, sleep, wait_for
from tests.support import approvals


@pytest.fixture
def ask(chat, model):
    def ask(*commands):
        """One step that asks to run each. Returns the cards, and forgets the requests so far."""
        first, *others = (call("bash", command=command, network=True) for command in commands)
        model.play(sum(others, first), sleep())
        chat.ask("go")
        model.requests.clear()
        return [{"channelId": chat.channel_id, "messageId": each["id"]} for each in approvals(chat)[-len(commands) :]]

    return ask


def answer(host, card, outcome="allowed-once", *, wait=True):
    host.call("toolApprovalDecide", **card, outcome=outcome)
    wait_for(lambda: not (wait and host.call("decisionStatus", **card).get("running")))


def heard(model):
    """How many outcomes each request brought."""
    return [each.input.count('kind="decision"') for each in model.requests]


@pytest.mark.parametrize("seed", range(4))
def test_cards_answered_one_after_the_other_come_in_one_request(host, chat, model, clock, ask, seed):
    chance = random.Random(seed)
    cards = ask("echo a", "echo b", "echo c")
    for card in chance.sample(cards, 3):
        clock.advance(chance.uniform(3, 7.5))
        answer(host, card, chance.choice(["allowed-once", "rejected"]))
    chat.wait_until_idle()
    assert heard(model) == [3]


def test_calls_of_different_turns_that_run_together_come_together(host, chat, model, ask):
    (slow,), (quick,) = ask("until [ -e go ]; do sleep 0.02; done"), ask("true")
    answer(host, slow, wait=False)
    answer(host, quick)
    (chat.memory / "go").touch()
    chat.wait_until_idle()
    assert heard(model) == [2]


def test_an_old_card_holds_nothing_up(host, chat, model, ask):
    ask("echo ignored")
    answer(host, *ask("true"))
    chat.wait_until_idle()
    assert heard(model) == [1]


def test_a_card_that_is_never_answered_costs_a_short_wait_which_a_restart_keeps(host, chat, model, clock, ask):
    answer(host, ask("echo $((6 * 7))", "echo ignored")[0])
    host.restart()
    assert heard(model) == []
    clock.advance(8)
    wait_for(lambda: heard(model))
    host.restart()
    chat.wait_until_idle()
    assert (heard(model), "42" in model.requests[0].input) == ([1], True)


def test_a_long_command_does_not_keep_back_a_short_one(host, chat, model, clock, ask):
    slow, quick = ask("until [ -e go ]; do sleep 0.02; done", "true")
    answer(host, slow, wait=False)
    answer(host, quick)
    clock.advance(8)
    wait_for(lambda: heard(model))
    (chat.memory / "go").touch()
    chat.wait_until_idle()
    assert heard(model) == [1, 1]


def test_a_message_brings_along_what_is_held(host, chat, model, ask):
    answer(host, ask("true", "echo ignored")[0])
    chat.ask("Well?")
    assert (heard(model)[0], "Well?" in model.requests[0].input) == (1, True)


def test_after_a_stop_what_was_held_waits_for_the_next_turn(host, chat, model, clock, ask):
    answer(host, ask("true", "echo ignored")[0])
    host.call("turnStop", slug=chat.slug)
    assert host.query("SELECT wakes FROM admissions WHERE source_class = 'decision'") == [(0,)]
    chat.ask("Well?")
    assert heard(model)[0] == 1
