"""What a platform does that could lose a message."""

import time

import pytest

from botharness.core.errors import Refusal
from botharness.im.lark import catching_up
from botharness.im.telegram import kinds
from botharness.testing import text
from tests.im.contract import Connector
from tests.im.fake import ADA
from tests.im.lark.fake import FakeLark
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.im.telegram.fake import FakeTelegram

RICH = [
    {"type": "paragraph", "text": ["Buy ", {"type": "bold", "text": "these"}]},
    {"type": "list", "items": [{"label": "1.", "blocks": [{"type": "paragraph", "text": "Tea"}]}]},
    {"type": "table", "cells": [[{"text": "Item"}, {}], [{"text": "Tea"}, {"text": "2"}]]},
]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({"checklist": {"title": "Shop", "tasks": [{"id": 1, "text": "Tea"}]}}, "[checklist] Shop\n- [ ] Tea"),
        ({"rich_message": {"blocks": RICH}}, "Buy **these**\n\n1. Tea\n\n| Item |  |\n| --- | --- |\n| Tea | 2 |"),
        ({"hologram": {"title": "Hello"}}, "[unsupported message: hologram] Hello"),
        ({}, "[unsupported message]"),
        ({"pinned_message": {}}, None),
    ],
)
def test_each_kind_of_telegram_message_has_words_and_a_notice_has_none(content, words):
    assert kinds.in_words({"message": {"message_id": 1} | content})["message"].get("text") == words


def test_a_rich_message_can_mention_the_bot():
    with FakeTelegram() as telegram, Connector(telegram).listening() as bot:
        paragraph = {"type": "paragraph", "text": [{"type": "mention", "text": f"@{telegram.username}"}, " look"]}
        assert bot.heard(telegram.post(telegram.group, rich_message={"blocks": [paragraph]})).mentions_me


def test_a_supergroup_stays_authorised(host, model):
    with FakeTelegram() as telegram:
        office = Office(host, telegram)
        telegram.post(telegram.group, migrate_to_chat_id=int(telegram.other_group))
        telegram.post(telegram.other_group, migrate_from_chat_id=int(telegram.group))
        model.play(text("Still here."))
        assert [sent.chat for sent in office.ask("Hello?", chat=telegram.other_group)] == [telegram.other_group]
        assert (office.identity["chats"][-1]["id"], office.identity["seenChats"]) == (office.grant_id, [])


def test_slack_passes_on_an_unknown_kind_and_what_is_days_old(slack):
    direct, old = slack.direct(ADA), f"{time.time() - 3 * 86400:.6f}"
    missed = slack.post(direct, user=slack.user_id(ADA), subtype="hologram", ts=old)
    slack.give_up()
    with Connector(slack, {direct: "1000000000.000001"}).listening() as bot:
        assert bot.heard(missed).text == "[unsupported message: hologram]"


def test_lark_finds_a_mention_by_app_id_whose_event_was_lost_on_a_healthy_line(monkeypatch):
    monkeypatch.setattr(catching_up, "_SECONDS_BETWEEN_READS", 0.05)
    with FakeLark() as lark, Connector(lark, {lark.group: ""}).listening() as bot:
        bot.heard(lark.say("Hello"))
        assert bot.heard(lark.post_unannounced("@_user_1 there?", mentions=[(lark.app_id, "Helper")])).mentions_me


def test_another_bots_credentials_replace_nothing(office, host):
    with FakeSlack() as other, pytest.raises(Refusal, match="Nothing was changed"):
        host.call(
            "imBind", slug=office.slug, platform="slack", credentials=other.credentials, replaces=office.identity_id
        )
    assert len(host.call("imOverview")["identities"]) == 1


def test_a_bridge_ends_when_its_bot_leaves_the_group(office, host):
    group = host.call("channelCreate", name="Team", members=[office.slug])["channel"]["id"]
    office.configure(group=group)
    host.call("channelGroupMemberRemove", channelId=group, slug=office.slug)
    assert host.call("imBridges", channelId=group)["chats"] == []
