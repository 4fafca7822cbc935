"""However work keeps itself going, it is counted against what began it, and stops to ask."""

import pytest

from botharness.testing import Chat, call, send, sleep, text, wait_for
from tests.agent.usage.spending import costing, run_on

LIMIT = 8


@pytest.fixture(autouse=True)
def low_limit(host):
    assert host.call("workLimit") == {"requests": 500}
    host.call("workLimitSet", requests=LIMIT)


def card_in(host, meanwhile=lambda: None):
    def pending():
        meanwhile()
        return host.call("approvals")["approvals"]

    (card,) = wait_for(pending, seconds=40)
    return card


def answer(host, card, outcome):
    host.call("toolApprovalDecide", channelId=card["channelId"], messageId=card["messageId"], outcome=outcome)


def missing(model):
    return call("read", path=f"missing-{len(model.requests)}")


def test_the_card_shows_the_cost_and_going_on_allows_as_much_again(host, chat, model):
    run_on(chat, model)
    model.script = lambda _: costing(missing(model), 0.25)
    chat.say("go")
    card = card_in(host)
    assert "8 model requests. They used 200,000 tokens. That is about $2.00." in card["approval"]["detail"]
    host.restart()
    assert len(model.requests) == LIMIT

    answer(host, card, "allowed-once")
    assert "16 model requests" in card_in(host)["approval"]["detail"]
    assert "says to go on" in model.requests[LIMIT].input


def test_the_bot_talks_while_an_assignment_waits_and_that_goes_on_where_it_was(host, chat, model):
    own = iter([call("create_assignment", purpose="Job") + send("Started"), send("Here"), send("Finished")])
    model.script = lambda request: missing(model) if request.is_assignment else next(own)
    chat.say("go")
    card = card_in(host)
    assert chat.ask("there?") == ["Here"]
    assert len(model.requests) == LIMIT + 1

    done = call("report_to_orchestrator", state="completed", summary="Done")
    model.script = lambda request: done if request.is_assignment else next(own)
    answer(host, card, "allowed-once")
    chat.wait_for_reply("Finished")


def test_rejecting_stops_the_assignment_and_its_notice_starts_nothing(host, chat, model):
    start = call("create_assignment", purpose="Job") + sleep()
    model.script = lambda request: missing(model) if request.is_assignment else start + send("Started")
    chat.say("go")
    answer(host, card_in(host), "rejected")
    wait_for(lambda: host.call("assignments", slug=chat.slug)["assignments"][0]["activity"] == "stopped")
    chat.wait_until_idle()
    assert len(model.requests) == LIMIT
    model.script = lambda request: send("Here") if request.tools else text("Notes")
    host.call("conversationRestart", slug=chat.slug)
    wait_for(lambda: chat.messages("system"))
    chat.wait_until_idle()
    assert chat.ask("there?") == ["Here"]


REMIND = call("set_reminder", text="Again", when="in 5 minutes", is_job=True)
AGAIN = {
    "assignment": call("create_assignment", purpose="Try again"),
    "reminder": REMIND,
    "goal": call("goal_create", title="More", objective="More", check_in_minutes=5),
    "job": call("job_start", command="true"),
}


@pytest.mark.parametrize("kind", AGAIN)
def test_work_that_wakes_itself_is_one_cause(host, chat, model, clock, kind):
    failed = call("report_to_orchestrator", state="failed", summary="No luck")
    model.script = lambda request: failed if request.is_assignment else AGAIN[kind] + send("Once more")
    chat.say("go")
    card_in(host, lambda: clock.advance(60))
    chat.wait_until_idle()
    assert LIMIT <= len(model.requests) <= LIMIT + 1


def test_each_message_and_each_day_starts_a_new_count(host, chat, model, clock):
    model.script = lambda _: send("Here")
    for _ in range(LIMIT + 1):
        assert chat.ask("hi") == ["Here"]
    model.script = lambda _: REMIND + send("Tomorrow")
    chat.ask("every day")
    for day in range(2, LIMIT + 3):
        clock.advance(86_500)
        wait_for(lambda day=day: chat.replies().count("Tomorrow") == day)
    assert host.call("approvals")["approvals"] == []


def test_a_reminder_resets_neither_the_hop_guard_nor_the_count(host, chat, model, clock):
    other = Chat(host, "Other")
    group = host.call("channelCreate", name="Pair", members=[chat.slug, other.slug])["channel"]["id"]
    host.call("teamSettingsSet", hopLimit=3)
    host.call("workLimitSet", requests=100)

    def script(request):
        if "schedule=" not in request.input:
            return REMIND + send("Later", channel_id=chat.channel_id) if "BEGIN" in request.input else REMIND + sleep()
        to = other if "BEGIN" in request.text else chat
        return call("channel_send", body="Your turn", channel_id=group, mention_bot_ids=[to.slug], then_sleep=True)

    def is_stopped():
        clock.advance(60)
        return "hop-limit" in str(host.call("channelTimeline", channelId=group))

    model.script = script
    chat.say("BEGIN")
    wait_for(is_stopped, seconds=30)
