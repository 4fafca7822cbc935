import pytest

from botharness.core.errors import Refusal
from botharness.testing import Gate, call, fail, send, sleep, text, wait_for
from tests.agent.assignments.scripts import delegate, report
from tests.chat.groups.team import items


def test_a_digest_comes_when_it_is_full_or_due_and_survives_a_restart(host, team, clock):
    for number in range(6):
        team.say(f"talk {number}")
        team.wake(team.ada, "digest", count=100)  # Too late for the digest that has begun.
        team.settle()
    assert [bot.heard for bot in team.bots] == [[[f"talk {number}" for number in range(5)]]] * 3
    clock.advance(20)
    team.say("talk 6")
    host.restart()
    wait_for(lambda: clock.sleeps)
    clock.advance(10)
    wait_for(lambda: [bot.heard[-1] for bot in team.bots] == [["talk 5", "talk 6"]] * 3)
    team.settle()
    assert len(team.model.requests) == 6


def test_each_mode_and_what_was_admitted_keeps_its_own(team, clock):
    for bot, mode in zip(team.bots, ("all", "mentions", "silent"), strict=True):
        team.wake(bot, mode)
    team.say("one")
    team.settle()
    for bot, mode in zip(team.bots, ("silent", "digest", "mentions"), strict=True):
        team.wake(bot, mode, count=100)
    team.say("two")
    team.wake(team.bob, "silent")
    wait_for(lambda: clock.sleeps)
    clock.advance(30)
    wait_for(lambda: team.bob.heard)
    for bot in team.bots:
        team.mention(bot)
        team.settle()
    assert team.ada.heard == [["one"], ["@Ada hello"]]
    assert team.bob.heard == [["two"], ["one", "@Bob hello"]]
    assert team.cy.heard == [["two", "@Ada hello", "@Bob hello", "@Cy hello"]]


def test_a_mention_brings_the_talk_just_before_it_and_counts_the_rest(team):
    for bot in team.bots:
        team.wake(bot, "mentions")
    for number in range(25):
        team.say(f"talk {number}")
    for _ in range(2):
        team.mention(team.ada)
        team.settle()
    assert team.ada.heard == [[*(f"talk {number}" for number in range(5, 25)), "@Ada hello"], ["@Ada hello"]]
    assert items(team.ada.requests[0])[-1]["earlier"].startswith("5 more")


@pytest.mark.parametrize("delivery", ["steer", "turn"])
def test_a_mention_joins_the_running_turn_or_waits_and_talk_always_waits(host, team, delivery):
    gate, other = Gate(), host.call("channelCreate", name="Other", members=[team.ada.slug])["channel"]["id"]
    host.call(
        "botSourcePolicySet", slug=team.ada.slug, sourceClass="group-mention", wake="immediate", delivery=delivery
    )
    team.wake(team.ada, "all", channelId=other)
    team.ada.play(gate + call("glob", pattern="*"), send("Done", channel_id=team.id))
    team.mention(team.ada, "first")
    wait_for(lambda: team.ada.requests)
    team.say("talk", channelId=other)
    team.mention(team.ada, "second")
    gate.open()
    team.settle()
    later = [["@Ada second"], ["talk"]] if delivery == "steer" else [["talk", "@Ada second"]]
    assert team.ada.heard == [["@Ada first"], *later]


def test_a_backlog_comes_in_bounded_parts_with_the_human_first(host, team):
    host.call("pause", slug=team.ada.slug)
    for bot in team.bots:
        team.wake(bot, "all" if bot is team.ada else "silent")
    for number in range(40):
        team.say(f"{number} " + "x" * 3000)
    team.ada.say("urgent")
    host.call("resume", slug=team.ada.slug)
    team.settle()
    first, second = team.ada.heard
    assert first[-1] == "urgent"
    assert len("".join(first)) < 24_000
    assert "20 more inbox items" in team.ada.requests[0].input
    assert [int(body.split()[0]) for body in first[:-1] + second] == list(range(40))


def test_plain_text_answers_a_mention_and_not_talk(team):
    team.wake(team.ada, "all")
    team.ada.play(text("Nothing to add."), text("4"))
    team.say("nice weather")
    team.settle()
    assert len(team.ada.requests) == 1
    team.mention(team.ada, "2+2?")
    team.settle()
    assert [message["body"] for message in team.messages("bot")] == ["4"]


def test_after_a_refused_key_only_the_human_wakes_the_bot(team):
    team.wake(team.ada, "all")
    team.ada.play(fail(401), send("Back"))
    for body in ("one", "two"):
        team.say(body)
        team.settle()
    assert len(team.ada.requests) == 1
    team.mention(team.ada)
    team.settle()
    assert [message["author"]["kind"] for message in team.messages()] == ["human", "system", "human", "human", "bot"]


def test_the_bot_and_the_human_edit_the_same_rules_and_each_edit_is_kept(host, team):
    ada = team.ada
    _, inherited, own, *refused = ada.run(
        call("source_attention_set", source_class="group-ordinary", wake="digest", count=9),
        call("group_attention_get", channel_id=team.id),
        call("group_attention_set", channel_id=team.id, mode="mentions", interval_seconds=60),
        call("source_attention_set", source_class="human-dm", wake="silent", delivery="turn"),
        call("source_attention_set", source_class="human-dm", wake="immediate"),
        call("source_attention_set", source_class="group-ordinary", wake="silent", count=3),
        call("source_attention_set", source_class="group-invite", wake="immediate"),
        call("group_attention_set", channel_id=team.id, mode="digest", count=101),
    )
    assert (inherited["mode"], inherited["count"], own["count"], own["changedBy"]) == ("digest", 9, 9, "bot")
    assert all("invalid-input" in str(result) for result in refused)

    team.wake(ada, "all")
    _, sources, now = ada.run(
        call("source_attention_reset", source_class="group-ordinary"),
        call("source_attention_get"),
        call("group_attention_get", channel_id=team.id),
    )
    assert (now["mode"], now["intervalSeconds"], now["changedBy"]) == ("all", 60, "human")
    assert sources == host.call("botSourcePolicies", slug=ada.slug)
    assert sources["sources"][0]["recentWakes"] == 2
    policy = team.call("channelGroupWakeSet", slug=ada.slug, mode=None)["members"][0]["policy"]
    assert (policy["wake"], policy["count"], policy["inherited"]) == ("digest", 5, True)
    changes = host.call("botAttentionHistory", slug=ada.slug)["changes"]
    assert [change["changedBy"] for change in changes] == ["human", "bot", "human", "bot", "bot"]
    with pytest.raises(Refusal):
        team.wake(ada, "silent", channelId=ada.channel_id)


def test_progress_wakes_when_the_rule_says_so(host, team):
    gate = Gate()
    host.call("botSourcePolicySet", slug=team.ada.slug, sourceClass="assignment-report", wake="immediate")
    team.ada.play(delegate(), sleep())
    team.scripts["worker"] += (report("progress", "Halfway"), gate + report())
    team.ada.say("go")
    wait_for(lambda: ["Halfway"] in team.ada.heard)
    gate.open()
    team.settle()
