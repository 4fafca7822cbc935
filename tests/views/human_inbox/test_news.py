import random

import pytest

from botharness.testing import Chat, call, send, sleep
from tests.views.human_inbox.support import does, group_of, items


def summary(host, view, **filters):
    return [(item["message"]["id"], item.get("unread", 0)) for item in items(host, view, **filters)]


@pytest.mark.parametrize("seed", range(2))
def test_mentions_and_other_unread_follow_the_conversation(host, chat, model, seed):
    """Against a plain model: what the Bots said, which of it was for the Human, and what has been read."""
    rng, bots = random.Random(seed), [chat, Chat(host, "Other")]
    groups = [group_of(*bots), group_of(*bots)]
    mine = {group: host.call("channelSend", channelId=group, body="Hello")["message"]["id"] for group in groups}
    said, read, dismissed = [], set(), set()

    for step in range(30):
        choice, bot = rng.random(), rng.choice(bots)
        if choice < 0.7 or not said:
            channel = rng.choice([*groups, bot.channel_id])
            ways = [{}, {"mention_human_ids": ["human"]}, {"reply_to": mine[channel]}] if channel in groups else [{}]
            way = rng.choice(ways)
            does(bot, model, send(f"news {step}", channel_id=channel, then_sleep=False, **way) + sleep())
            latest = host.call("channelTimeline", channelId=channel)["page"]["entries"][-1]
            said.append((latest["id"], channel, bool(way), bot.slug))
        elif choice < 0.85:
            message_id, channel, *_ = said[place := rng.randrange(len(said))]
            host.call("channelMarkRead", channelId=channel, messageId=message_id)
            read |= {each[0] for each in said[: place + 1] if each[1] == channel}
        elif listed := items(host, rng.choice(["mentions", "unread"])):
            host.call("humanAttentionDismiss", itemId=(item := rng.choice(listed))["id"])
            dismissed.add(item["message"]["id"])

        mentions = [(each[0], int(each[0] not in read)) for each in said[::-1] if each[2] and each[0] not in dismissed]
        others = {}
        for message_id, channel, personal, _ in said[::-1]:
            if not personal and message_id not in read:
                others.setdefault(channel, []).append(message_id)
        unread = [(ids[0], len(ids)) for ids in others.values() if ids[0] not in dismissed]
        assert (summary(host, "mentions"), summary(host, "unread")) == (mentions, unread)
        counts = {"actions": 0, "mentions": sum(new for _, new in mentions), "unread": len(unread)}
        assert host.call("humanAttentionStatus") == counts

    own = {each[0] for each in said if each[3] == chat.slug}
    assert summary(host, "mentions", slug=chat.slug) == [each for each in mentions if each[0] in own]
    for view, listed in (("mentions", mentions), ("unread", unread)):
        assert summary(host, view, order="oldest") == listed[::-1]
        for channel in (*groups, chat.channel_id):
            there = [each for each in listed if (each[0], channel) in {it[:2] for it in said}]
            assert summary(host, view, channelId=channel) == there
            assert summary(host, view, channelId=channel, order="oldest") == there[::-1]


def test_marking_all_read_leaves_actions_and_bots_private_talk_is_never_unread(host, chat, model):
    other = Chat(host, "Other")
    group = group_of(chat, other)
    whisper = call("bot_dm_send", bot_id=other.slug, body="Between us")
    ask = call("ask_user_question", questions=[{"question": "Which?"}])
    does(chat, model, whisper + ask + send("Look", channel_id=group, mention_human_ids=["human"]))
    assert [(item["channelId"], item["unread"]) for item in items(host, "unread")] == [(chat.channel_id, 1)]
    host.call("channelMarkAllRead")
    assert host.call("humanAttentionStatus") == {"actions": 1, "mentions": 0, "unread": 0}
    assert [channel["unread"] for channel in host.call("channels")["channels"]] == [0, 0, 0]
    assert len(items(host, "mentions")) == 1
    host.call("channelGroupDelete", channelId=group)
    assert items(host, "mentions") == []
