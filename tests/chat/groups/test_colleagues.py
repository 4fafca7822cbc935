import json

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, send, sleep, text, wait_for
from tests.agent.assignments.scripts import report
from tests.chat.groups.team import items, name_in


def test_a_bot_dm_is_hidden_readable_and_leaves_a_chip(host, team):
    ada, bob = team.ada, team.bob
    ada.play(call("bot_dm_send", bot_id=bob.slug, body="Status?") + send("Asking"))
    bob.play(call("ask_user_question", questions=[{"question": "May I?"}]) + send("All green"))
    ada.say("ask Bob")
    team.settle()
    (dm,) = host.call("channels", botDmsOf=ada.slug)["channels"]
    assert (dm["type"], dm["name"], dm["readOnly"], dm["unread"]) == ("bot-dm", "Ada & Bob", True, 0)
    assert dm["id"] not in [channel["id"] for channel in host.call("channels")["channels"]]
    question, answer = team.messages(channelId=dm["id"])
    assert (question["body"], answer["body"], ada.heard[-1]) == ("Status?", "All green", ["All green"])
    assert [message["card"]["kind"] for message in bob.messages("bot")] == ["question"]

    (chip,) = ada.messages("system")
    assert chip["notice"] == {
        "kind": "bot-dm",
        "botSlug": ada.slug,
        "toBotSlug": bob.slug,
        "channelId": dm["id"],
        "messageId": question["id"],
    }
    assert "Status" not in chip["body"]
    assert host.call("channels", channelIds=[ada.channel_id, "gone"])["channels"][0]["unread"] == 1
    for method, args in (("channelSend", {"body": "hi"}), ("channelHumanNameSet", {"name": "Kim"})):
        with pytest.raises(Refusal, match="only be read"):
            host.call(method, channelId=dm["id"], **args)

    host.call("pause", slug=bob.slug)
    assert "paused" in ada.run(call("bot_dm_send", bot_id=bob.slug, body="Still there?"))[0]["note"]
    host.call("archive", slug=bob.slug)
    refused = ada.run(*(call("bot_dm_send", bot_id=slug, body="hi") for slug in (bob.slug, ada.slug, "nobody")))
    for result, code in zip(refused, ("bot-archived", "invalid-input", "not-found"), strict=True):
        assert code in str(result)


@pytest.mark.parametrize("detour", [False, True], ids=["directly", "by way of an Assignment"])
def test_a_chain_stops_at_the_limit_once_and_a_human_restarts_it(host, model, team, detour):
    def script(request):
        if request.is_assignment:
            return report()
        kinds = {item["kind"] for item in items(request)}
        if detour and "group-mention" in kinds:
            reasons = [{"source_event_id": item["id"], "reason": "Later"} for item in items(request)]
            return call("create_assignment", purpose="Think") + sleep(not_notified=reasons)
        if not kinds & {"group-mention", "assignment-report"}:
            return sleep()
        other = team.bob if name_in(request) == "Ada" else team.ada
        return send("ping", mention_bot_ids=[other.slug])

    model.script = script
    host.call("teamSettingsSet", hopLimit=4)
    team.wake(team.cy, "silent")
    for rounds in (1, 2):
        team.mention(team.ada)
        team.settle()
        assert len(team.messages("bot")) == 5 * rounds
        assert [message["notice"]["kind"] for message in team.messages("system")] == ["hop-limit"] * rounds
    assert "woke nobody" in team.ada.requests[-1].text
    assert [body for mail in team.bob.heard if len(mail) > 2 for body in mail if "ping" in body] == ["@Bob ping"] * 2


def test_a_plain_send_never_guesses_between_conversations(team):
    gate = Gate()
    team.ada.play(gate + send("On it", then_sleep=False, channel_id=team.ada.channel_id), send("Your salary is 9"))
    team.ada.say("what is my salary?")
    wait_for(lambda: team.ada.requests)
    team.mention(team.ada)
    gate.open()
    team.settle()
    assert "which-channel" in team.ada.requests[2].results[0]
    assert team.messages("bot") == []


def mention_in_two_groups(team):
    """Ada gets both in one Turn. Returns the second Group and the first mention."""
    ada = team.ada
    other = team.host.call("channelCreate", name="Other", members=[ada.slug])["channel"]["id"]
    team.host.call("pause", slug=ada.slug)
    first = team.mention(ada, "first?")
    team.mention(ada, "second?", channelId=other)
    return other, first


def answers_after_resuming(team, other):
    team.host.call("resume", slug=team.ada.slug)
    wait_for(lambda: team.ada.requests)
    team.settle()
    places = (team.id, other, team.ada.channel_id)
    said = [[each for each in team.messages(channelId=place) if each["author"]["kind"] != "human"] for place in places]
    return [[each["body"] for each in messages] for messages in said]


def test_a_quote_says_which_conversation_is_meant(team):
    other, first = mention_in_two_groups(team)
    team.ada.play(send("One", reply_to=first["id"]))
    assert answers_after_resuming(team, other) == [["One"], [], []]


def test_text_that_could_be_meant_for_either_group_reaches_only_the_human(team):
    other, _ = mention_in_two_groups(team)
    team.ada.play(*[text("Both are fine")] * 20)
    assert answers_after_resuming(team, other) == [[], [], ["Both are fine"]]


def test_a_model_that_never_names_a_channel_reaches_the_human_and_is_not_stuck(team):
    other, _ = mention_in_two_groups(team)
    team.ada.play(*[send("Both are fine")] * 20)
    assert answers_after_resuming(team, other) == [[], [], ["Both are fine"]]
    team.mention(team.ada)
    team.settle()
    assert [message["body"] for message in team.messages("bot")] == ["Both are fine"]


def test_a_chain_that_stops_in_a_bot_dm_is_told_to_the_human(host, team):
    ada, bob = team.ada, team.bob
    host.call("teamSettingsSet", hopLimit=1)
    ada.play(call("bot_dm_send", bot_id=bob.slug, body="ping", then_sleep=True))
    bob.play(call("bot_dm_send", bot_id=ada.slug, body="pong", then_sleep=True))
    ada.say("ask Bob")
    wait_for(lambda: bob.requests)
    team.settle()
    assert [row["notice"]["kind"] for row in bob.messages("system")].count("hop-limit") == 1
    assert host.call("channelGet", channelId=bob.channel_id)["channel"]["unread"] == 1


def test_a_name_in_place_of_an_id_and_a_name_that_draws_nothing_are_explained(team):
    by_name, unseen = team.ada.run(
        send("hi", channel_id=team.id, mention_bot_ids=["Bob"]), call("group_create", name="\u200b \u202e")
    )
    assert team.bob.slug in by_name["message"]
    assert unseen["message"] == "Give the Group a name."


def test_contacts_come_in_pages_that_fit_and_hold_nothing_private(host, team):
    many = [Chat(host, "Twin", description="d" * 500).slug for _ in range(7)]
    host.call("pause", slug=team.cy.slug)
    seen, cursor = [], None
    while cursor or not seen:
        (page,) = team.ada.run(call("list_bot_contacts", query=" TWIN", limit=3, cursor=cursor))
        seen, stale, cursor = seen + page["contacts"], cursor, page.get("nextCursor")
    assert [contact["botId"] for contact in seen] == sorted(many)
    everyone, one, foreign = team.ada.run(
        call("list_bot_contacts"), call("list_bot_contacts", bot_id=many[0]), call("list_bot_contacts", cursor=stale)
    )
    assert {contact["botId"] for contact in everyone["contacts"]} == {team.bob.slug, *many}
    assert (len(seen[0]["description"]), len(one["contacts"][0]["description"])) == (160, 500)
    assert "SOUL" not in json.dumps(everyone)
    assert "another query" in str(foreign)


def test_channel_list_filters_and_pages(team):
    team.ada.run(call("bot_dm_send", bot_id=team.bob.slug, body="hi"))
    everything, dms, with_cy, first, none = team.ada.run(
        call("channel_list"),
        call("channel_list", type="dm"),
        call("channel_list", member_bot_ids=[team.cy.slug], name="tea"),
        call("channel_list", limit=2),
        call("channel_list", channel_id=team.id, type="dm"),
    )
    assert [each["type"] for each in everything["channels"]] == ["bot-dm", "dm", "group"]
    assert dms["channels"] == first["channels"] == everything["channels"][:2]
    assert with_cy["channels"][0]["members"] == {"human": "Human"} | {bot.slug: bot.name for bot in team.bots}
    assert team.ada.run(call("channel_list", limit=2, cursor=first["nextCursor"])) == [with_cy]
    assert none == {"channels": [], "outcome": "no-accessible-match"}
