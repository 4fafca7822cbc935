"""What a provider's outage left unanswered is answered when it ends, without anyone asking."""

from botharness.testing import fail, send, wait_for
from tests.agent.schedules.timekeeping import create
from tests.bots.plans.routes import give_plan, route
from tests.data.lived_in import purge
from tests.engine.sessions.windows import wait_out_retries


def test_a_question_is_answered_after_an_outage_and_a_restart(host, chat, model, clock):
    model.script = lambda _: fail(503)
    chat.say("A question")
    wait_out_retries(chat)
    host.restart()
    model.script = lambda _: send("Here")
    clock.advance(61)
    chat.wait_for_reply("Here")
    (row,) = chat.messages("system")
    assert row["body"].endswith("The Bot will try again by itself.")
    chat.wait_until_idle()
    assert host.query("SELECT * FROM outages") == []


def test_tries_grow_rarer_leave_one_row_and_end_with_stop(host, chat, model, clock):
    model.script = lambda _: fail(402)
    chat.ask("A question")
    for tries, minutes in enumerate((1, 2, 4, 8, 15, 30, 30), start=1):
        clock.advance(minutes * 60 - 1)
        chat.wait_until_idle()
        assert len(model.requests) == tries
        clock.advance(1)
        wait_for(lambda tries=tries: host.query("SELECT failures FROM outages") == [(tries + 1,)])
    assert len(chat.messages("system")) == 1
    host.call("turnStop", slug=chat.slug)
    assert host.query("SELECT * FROM outages") == []


def test_stop_withdraws_a_try_that_waits_behind_a_pause(host, chat, model, clock):
    model.script = lambda _: fail(402)
    chat.ask("A question")
    host.call("pause", slug=chat.slug)
    clock.advance(61)
    wait_for(lambda: host.query("SELECT due_at FROM outages") == [(None,)])
    host.call("turnStop", slug=chat.slug)
    host.call("resume", slug=chat.slug)
    clock.advance(3600)
    chat.wait_until_idle()
    assert (len(model.requests), host.query("SELECT * FROM outages")) == (1, [])
    model.script = lambda _: send("Here")
    assert chat.ask("Another") == ["Here"]


def test_a_schedule_that_fails_for_good_does_not_end_the_tries(host, chat, model, clock):
    give_plan(chat, route(model, "large"), recurring=route(model, "retired"))
    schedule = create(chat, {"everyMinutes": 600})
    model.script = lambda _: fail(503)
    chat.say("A question")
    wait_out_retries(chat)
    model.script = lambda request: fail(404) if request.body["model"] == "retired" else send("Here")
    host.call("scheduleRunNow", slug=chat.slug, scheduleId=schedule["id"])
    chat.wait_for_reply("Here")
    assert "A question" in next(each for each in reversed(model.requests) if each.body["model"] == "large").text


def test_a_wrong_key_is_not_tried_again(host, chat, model):
    model.script = lambda _: fail(401)
    chat.ask("A question")
    assert host.query("SELECT * FROM outages") == []


def test_after_a_purge_the_turn_knows_whom_it_answers(host, chat, model):
    def answer(_):
        in_hand.append(host.query("SELECT waits_for FROM admissions WHERE state = 'observed' AND wakes"))
        return send("Here")

    model.play(send("Noted"))
    earlier, in_hand = chat.say("Something to purge"), []
    chat.wait_until_idle()
    model.script = lambda _: fail(402)
    chat.ask("A question")
    model.script = answer
    purge(host, chat.channel_id, earlier)
    chat.wait_for_reply("Here")
    assert in_hand[0] == [(None,)]
