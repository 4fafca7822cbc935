import base64

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Gate, call, fail, send, sleep, wait_for
from tests.agent.assignments.scripts import delegate, report
from tests.chat.groups.team import items

ASK = call("ask_user_question", questions=[{"question": "Colour?"}])
ANSWER = {"answers": [{"id": "q1", "custom": "Blue"}]}


def own_group(bot):
    return bot.run(call("group_create", name="Launch"))[0]["channelId"]


def test_a_bot_runs_its_own_group_and_hands_it_to_the_human_on_leaving(team):
    ada, bob = team.ada, team.bob
    group = own_group(ada)
    invited, renamed = ada.run(
        call("group_invite_bot", channel_id=group, bot_id=bob.slug), call("group_rename", channel_id=group, name="Go")
    )
    assert (invited["outcome"], renamed["name"], bob.requests) == ("accepted", "Go", [])
    for result in bob.run(
        call("group_rename", channel_id=group, name="Mine"),
        call("group_remove_member", channel_id=group, bot_id=ada.slug),
        call("group_invite_bot", channel_id=group, bot_id=team.cy.slug),
    ):
        assert "not-creator" in str(result)

    left = ada.run(call("group_leave", channel_id=group), call("group_leave", channel_id=group))
    assert [result["outcome"] for result in left] == ["left", "not-member"]
    channel = team.call("channelGet", channelId=group)["channel"]
    assert (channel["members"], channel.get("creator"), channel["unread"]) == ([bob.slug], None, 0)
    assert [each["notice"]["change"] for each in team.messages(channelId=group)] == ["joined", "left"]


def test_a_channel_that_a_bot_is_not_in_looks_like_none(team):
    secret = team.say("zebra crossing")["id"]
    team.mention(team.cy)
    team.settle()
    team.call("channelGroupMemberRemove", slug=team.cy.slug)

    def probe(channel_id):
        results = team.cy.run(
            call("channel_read", channel_id=channel_id),
            call("channel_read", channel_id=channel_id, message_id=secret),
            call("channel_list", channel_id=channel_id),
            call("channel_send", channel_id=channel_id, body="hi"),
            call("channel_send", channel_id=channel_id, body="hi", mention_bot_ids=[team.ada.slug]),
            call("group_rename", channel_id=channel_id, name="x"),
            call("group_invite_bot", channel_id=channel_id, bot_id=team.cy.slug),
            call("group_remove_member", channel_id=channel_id, bot_id=team.ada.slug),
            call("group_join_decide", channel_id=channel_id, request_id="x", accept=True),
            call("group_join_request", channel_id=channel_id),
            call("group_leave", channel_id=channel_id),
            call("group_attention_get", channel_id=channel_id),
            call("group_attention_set", channel_id=channel_id, mode="all"),
        )
        return str(results).replace(channel_id, "ID")

    assert probe(team.id) == probe("group-none") == probe(team.ada.channel_id)
    found = team.cy.run(
        call("recall", query="zebra"),
        call("channel_read", scope="joined", text="zebra"),
        call("inbox_read", source_event_id=secret),
    )
    assert "crossing" not in str(found)
    assert len(team.host.call("search", query="zebra")["messages"]) == 1


def test_without_auto_accept_an_invitation_is_the_bots_to_answer(host, team):
    host.call("teamSettingsSet", autoAcceptInvites=False)
    group = host.call("channelCreate", name="Quiet", members=[])["channel"]["id"]

    def respond(accept):
        return lambda request: call("group_invite_respond", invite_id=items(request)[0]["invite_id"], accept=accept)

    team.ada.play(respond(True))
    team.bob.play(respond(False))
    host.call("pause", slug=team.cy.slug)
    for bot in (*team.bots, team.cy):
        host.call("channelGroupInvite", channelId=group, slug=bot.slug)
    team.settle()
    now = host.call("channelGroup", channelId=group)
    assert now["channel"]["members"] == [team.ada.slug]

    (invite,) = now["invites"]
    host.call("channelGroupInviteCancel", channelId=group, inviteId=invite["id"])
    host.call("resume", slug=team.cy.slug)
    team.settle()
    assert team.cy.requests == []
    assert "already-decided" in str(team.cy.run(call("group_invite_respond", invite_id=invite["id"], accept=True)))
    assert "not-found" in str(team.bob.run(call("group_invite_respond", invite_id=invite["id"], accept=True)))


def test_the_creator_or_the_human_decides_a_join_request(host, team):
    group = own_group(team.ada)
    team.ada.play(
        lambda request: call(
            "group_join_decide", channel_id=group, request_id=items(request)[0]["request_id"], accept=False
        )
    )
    team.bob.run(call("group_join_request", channel_id=group))
    assert team.bob.heard[-1] == ["Your request to join was declined."]
    assert "Launch" not in team.bob.requests[-1].text

    team.cy.run(call("group_join_request", channel_id=group), call("group_join_request", channel_id=group))
    (request,) = host.call("channelGroup", channelId=group)["joinRequests"]
    team.cy.play(send("Hello, all"))
    for _ in range(2):
        host.call("channelGroupJoinDecide", channelId=group, requestId=request["id"], accept=True)
    with pytest.raises(Refusal, match="already accepted"):
        host.call("channelGroupJoinDecide", channelId=group, requestId=request["id"], accept=False)
    team.settle()
    assert [message["body"] for message in team.messages(channelId=group)] == ["Cy joined the Group.", "Hello, all"]


def test_a_disbanded_group_can_be_read_and_no_more(host, team):
    message = team.say("last words")
    for _ in range(2):
        team.call("channelGroupDelete")
    assert team.id not in [channel["id"] for channel in host.call("channels")["channels"]]
    assert team.call("channelGet")["channel"]["readOnly"]
    assert team.receipts(message) == [None, None, None]
    for method, args in (("channelSend", {"body": "x"}), ("channelGroupInvite", {"slug": team.ada.slug})):
        with pytest.raises(Refusal, match="disbanded"):
            team.call(method, **args)


def test_a_picture_must_be_a_small_raster(team):
    def url(kind, content):
        return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"

    png = url("png", b"\x89PNG\r\n\x1a\n...")
    assert team.call("channelAvatarSet", dataUrl=png)["channel"]["avatar"]
    for bad in (url("svg+xml", b"<svg/>"), url("png", b"<svg/>"), url("jpeg", b"\xff\xd8\xff" * 50_000), "图", ""):
        with pytest.raises(Refusal):
            team.call("channelAvatarSet", dataUrl=bad)
    assert team.call("channelAvatar") == {"dataUrl": png}
    assert "avatar" not in team.call("channelAvatarSet", dataUrl=None)["channel"]


@pytest.mark.parametrize("ending", ["stays", "channelGroupMemberRemove", "channelGroupDelete"])
def test_work_that_began_in_a_group_ends_there_or_in_the_dm(host, team, clock, ending):
    ada, gate = team.ada, Gate()
    remind = call("bot_schedule_create", title="Tea", prompt="Tea", every_minutes=60)
    ada.play(remind, ASK + delegate(), send("Answer noted"), send("Report read"), fail(400, "Broken"))
    team.scripts["worker"] += (gate + ASK, report())
    team.wake(team.bob, "silent")
    team.mention(ada)
    (early,) = wait_for(lambda: [message for message in team.messages() if "card" in message])
    assert team.receipts(early) == [None, None, None]
    if ending != "stays":
        team.call(ending, **{"slug": ada.slug} if ending == "channelGroupMemberRemove" else {})
    there = team.id if ending == "stays" else ada.channel_id

    def said():
        return [message["body"] for message in team.messages(channelId=there)]

    team.call("userQuestionAnswer", messageId=early["id"], answer=ANSWER)
    wait_for(lambda: "Answer noted" in said())
    gate.open()
    (late,) = wait_for(lambda: [m for m in team.messages(channelId=there) if "card" in m and m["id"] != early["id"]])
    host.call("userQuestionAnswer", channelId=there, messageId=late["id"], answer=ANSWER)
    wait_for(lambda: "Report read" in said())
    team.settle()
    clock.advance(3600)
    wait_for(lambda: team.messages(channelId=there)[-1].get("card", {}).get("kind") == "failure")


def test_a_bot_removed_in_mid_turn_cannot_finish_its_answer_there(team):
    gate = Gate()
    team.ada.play(gate + send("Too late", channel_id=team.id), sleep())
    team.mention(team.ada)
    wait_for(lambda: team.ada.requests)
    team.call("channelGroupMemberRemove", slug=team.ada.slug)
    gate.open()
    team.settle()
    assert team.messages("bot") == []
    assert team.ada.messages() == []


@pytest.mark.parametrize("leaves", [False, True])
def test_an_approval_asked_in_a_group_is_answered_there_and_its_result_follows_the_bot(team, leaves):
    team.ada.play(call("bash", command="echo fetched", network=True), sleep(), send("It ran"))
    team.mention(team.ada)
    team.settle()
    (card,) = team.messages("bot")
    if leaves:
        team.call("channelGroupMemberRemove", slug=team.ada.slug)
    team.call("toolApprovalDecide", messageId=card["id"], outcome="allowed-once")
    there = team.ada.channel_id if leaves else team.id
    wait_for(lambda: "It ran" in [message["body"] for message in team.messages(channelId=there)])
    assert "fetched" in team.ada.heard[-1][0]


def test_what_a_deleted_bot_said_and_was_called_can_still_be_read(host, team):
    group = own_group(team.bob)
    team.bob.run(
        call("bot_dm_send", bot_id=team.ada.slug, body="psst"),
        call("channel_send", channel_id=team.id, body="bye", mention_human_ids=["human"]),
    )
    team.mention(team.bob)
    team.settle()
    host.call("archive", slug=team.bob.slug)
    host.call("deletionConfirm", slug=team.bob.slug, token=host.call("deletionPreview", slug=team.bob.slug)["token"])
    assert "creator" not in host.call("channelGet", channelId=group)["channel"]
    assert [each["label"] for message in team.messages() for each in message.get("mentions", ())] == ["Human", "Bob"]
    (read,) = team.ada.run(call("channel_read", channel_id=team.id))
    assert [message["body"] for message in read["messages"]] == ["@Human bye", "@Bob hello", "Bob left the Group."]
    team.mention(team.cy)
    team.settle()
    assert team.cy.heard == [["@Human bye", "@Bob hello", "@Cy hello"]]
