import shutil

from botharness.testing import Chat, Gate, send, wait_for
from tests.agent.assignments.scripts import delegate, play, report
from tests.agent.usage.spending import using
from tests.views.human_inbox.support import does, group_of

DAY = 24 * 60 * 60


def test_only_bots_at_work_are_listed_with_their_live_sessions(host, chat, model):
    Chat(host, "Idle")
    gate = Gate()
    play(model, bot=[delegate()], worker=[gate + report()])
    chat.say("go")

    def live():
        listed = host.call("activityOverview")["bots"]
        return {bot["slug"]: [session.get("title") for session in bot["sessions"]] for bot in listed}

    wait_for(lambda: live() == {chat.slug: ["Do the job"]})
    gate.open()
    chat.wait_until_idle()
    assert host.call("activityOverview") == {"bots": [], "total": 0}


def test_the_charts_count_today_s_messages_and_the_week_s_tokens(host, chat, model, clock):
    assert host.call("channelActivityToday")["messages"] == 0
    clock.advance(DAY - (clock.now().astimezone().hour - 12) * 3600)  # Far from midnight.
    other = Chat(host, "Other")
    group = group_of(chat, other)
    does(chat, model, using(send("Long ago"), 7000, 0))
    clock.advance(8 * DAY)
    does(chat, model, using(send("Yesterday"), 300, 0))
    clock.advance(DAY)
    notes = [send(f"Note {n}", channel_id=group, then_sleep=False) for n in range(3)]
    does(other, model, using(sum(notes[1:], notes[0]) + send("Posted"), 1000, 50))

    today = host.call("channelActivityToday", limit=2)
    assert (today["messages"], today["channelCount"]) == (5, 2)
    assert [(each["channelId"], each["count"]) for each in today["channels"]] == [(group, 3), (other.channel_id, 2)]
    assert today["channels"][0]["senders"] == [{"author": {"kind": "bot", "slug": other.slug}, "count": 3}]
    usage = host.call("overviewUsage", limit=1)
    assert [day["totals"].get("tokens") for day in usage["days"]] == [None] * 5 + [300, 1050]
    assert (usage["totals"]["tokens"], [bot["name"] for bot in usage["bots"]]) == (1350, [other.slug])
    today = host.call("overviewUsage", period="today")
    assert (today["totals"]["tokens"], len(today["days"]), today["botCount"], usage["botCount"]) == (1050, 1, 1, 2)


def test_memory_commits_are_counted_by_day_and_a_broken_memory_is_not_zero(host, chat, clock):
    dirty, broken = Chat(host, "Dirty"), Chat(host, "Broken")
    host.call("memorySave", slug=chat.slug, path="notes.md", body="Tea")
    (dirty.memory / "draft.md").write_text("Not yet")
    shutil.rmtree(broken.memory / ".git")
    clock.advance(2 * DAY)
    listed = {bot.pop("slug"): bot for bot in host.call("overviewMemory")["bots"]}
    assert {slug: (sum(bot["commits"]), bot.get("uncommitted")) for slug, bot in listed.items() if bot} == {
        chat.slug: (2, None),
        dirty.slug: (1, True),
    }
    assert listed[chat.slug]["commits"][-1] == 0
    assert listed[broken.slug] == {}
    clock.advance(7 * DAY)
    assert not any(any(bot.get("commits", ())) for bot in host.call("overviewMemory")["bots"])
