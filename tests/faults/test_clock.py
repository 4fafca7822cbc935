"""The wall clock jumps, as when a laptop wakes or a wrong time is put right."""

from datetime import UTC, datetime, timedelta

import pytest

from botharness.testing import ManualClock, fail, send, wait_for
from tests.agent.schedules.timekeeping import create, history, listed, outcomes, pass_time
from tests.agent.usage.spending import costing, run_on
from tests.app.server.test_access import browser_of
from tests.chat.groups.team import Team
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack

YEAR = timedelta(days=365)


class Jumpy(ManualClock):
    """Its wall clock can move while its sleeps stand still."""

    offset = timedelta()

    def now(self):
        return super().now() + self.offset


@pytest.fixture
def clock():
    return Jumpy()


def with_time_passing(clock, condition, *, at_most):
    """Ends each sleep in turn, as long as that takes no more than so many seconds in all."""
    limit = clock.now() + timedelta(seconds=at_most)

    def check():
        if not (value := condition()) and (sleeps := clock.sleeps):
            clock.advance(min(sleeps[0], (limit - clock.now()).total_seconds()))
        return value

    return wait_for(check)


def test_a_closed_lid_delays_a_firing_by_a_minute_at_most_and_a_step_back_doubles_none(chat, clock):
    schedule = create(chat, {"everyMinutes": 600})
    wait_for(lambda: clock.sleeps)
    clock.offset = timedelta(hours=11)
    pass_time(chat, 60)
    assert "dueAt" in history(chat, schedule)[0]
    clock.offset = timedelta(hours=9)
    pass_time(chat, 3600, times=3)
    assert outcomes(chat, schedule) == ["fired"]


@pytest.mark.parametrize("is_running", [True, False])
def test_schedules_go_on_once_a_clock_that_was_a_year_ahead_is_put_right(host, chat, clock, is_running):
    cadences = ({"everyMinutes": 600}, {"cron": "0 9 * * *", "timeZone": "UTC"})
    schedules = [create(chat, cadence) for cadence in cadences]
    far_off = create(chat, {"at": (clock.now() + 2 * YEAR).isoformat()})
    clock.offset = YEAR
    host.restart()
    pass_time(chat, 0)
    assert [history(chat, each)[0]["missed"] > 300 for each in schedules] == [True, True]

    clock.offset = timedelta()
    if not is_running:
        host.restart()
    tomorrow = (clock.now() + timedelta(days=1, minutes=2)).astimezone(UTC).isoformat()
    with_time_passing(clock, lambda: sum(each["nextAt"] < tomorrow for each in listed(chat)) == 2, at_most=60)
    pass_time(chat, 24 * 3600)
    assert [outcomes(chat, each)[:2] for each in schedules] == [["fired", "fired"]] * 2
    assert listed(chat)[-1]["nextAt"] == far_off["nextAt"]


@pytest.mark.parametrize("jump", [YEAR, -YEAR])
def test_a_digest_comes_within_its_interval(host, model, clock, jump):
    team = Team(host, model)
    host.call("channelSend", channelId=team.id, body="Lunch?")
    wait_for(lambda: clock.sleeps)
    clock.offset = jump
    with_time_passing(clock, lambda: all(bot.heard == [["Lunch?"]] for bot in team.bots), at_most=30)


@pytest.mark.parametrize("jump", [YEAR, -YEAR])
def test_a_retry_keeps_its_pause_and_messages_their_order(chat, model, clock, jump):
    model.play(fail(429, headers={"Retry-After": "5"}), send("Both"))
    chat.say("first")
    wait_for(lambda: clock.sleeps == [5])
    clock.offset = jump
    chat.say("second")
    assert len(model.requests) == 1
    clock.advance(5)
    chat.wait_for_reply("Both")
    assert [message["body"] for message in chat.messages()] == ["first", "second", "Both"]
    assert model.requests[1].input.index("first") < model.requests[1].input.index("second")


def test_a_cap_that_was_reached_on_a_day_yet_to_come_lets_go(chat, host, model, clock):
    run_on(chat, model)
    host.call("spendCapSet", slug=chat.slug, dollars=1)
    model.play(costing(send("Dear"), 2), send("Free again"))
    clock.offset = YEAR
    chat.ask("one")
    wait_for(lambda: chat.messages("system"))
    assert chat.ask("two") == []
    clock.offset = timedelta()
    with_time_passing(clock, lambda: "Free again" in chat.replies(), at_most=60)


def test_a_chat_app_hears_and_answers_after_the_clock_has_gone_back(host, model, clock):
    model.script = lambda request: send(f"Answer {len(request.messages)}")
    with FakeSlack() as slack:
        office = Office(host, slack, pair=False)
        assert len(office.ask("one")) == 1
        clock.offset = -YEAR
        assert len(office.ask("two")) == 1
        clock.offset = YEAR
        office.authorise(slack.other_group)
        clock.offset = datetime.now(UTC) - clock.now() + YEAR
        assert len(office.ask("three", chat=slack.other_group)) == 1
        host.stop()


def test_a_login_link_is_good_for_minutes_and_a_cookie_outlasts_a_wrong_clock(host, clock):
    def sign_in(path):
        return browser_of(host.http("GET", path))

    def status():
        return host.http("POST", "/api/botharness/list", "{}", **browser, **{"Content-Type": "application/json"})

    used, forwards, backwards = (host.call("loginLink")["path"] for _ in range(3))
    browser = sign_in(used)
    clock.offset = YEAR
    assert (sign_in(forwards), status().status) == (None, 401)
    clock.offset = -YEAR
    assert (sign_in(backwards), status().status) == (None, 200)
    assert sign_in(host.call("loginLink")["path"])
