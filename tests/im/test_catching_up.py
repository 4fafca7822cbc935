"""After downtime a chat is read from where it was left, and the Human is told of what that cannot reach."""

import asyncio
from datetime import datetime, timedelta

import pytest

from botharness.im.discord import history as discord_history
from botharness.im.lark import catching_up as lark_history
from botharness.im.slack import history as slack_history
from botharness.testing import text, wait_for
from tests.im.discord.fake import VIEW_CHANNEL, FakeDiscord
from tests.im.fake import ADA
from tests.im.lark.fake import FakeLark
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.im.telegram.fake import FakeTelegram


@pytest.fixture(autouse=True)
def _five_messages_at_most(monkeypatch):
    for module, limits in {
        slack_history: {"_PAGE_SIZE": 5, "_MOST_MISSED": 5},
        lark_history: {"MOST_MESSAGES": 5, "_MOST_PAGES": 1},
        discord_history: {"_PAGE_SIZE": 5, "_MOST_PAGES": 1},
    }.items():
        for name, value in limits.items():
            monkeypatch.setattr(module, name, value)


def chatter(fake):
    return [fake.say(str(number), mention=False) for number in range(8)]


def is_read(office, said):
    office.settle()
    return office.host.query(f"SELECT 1 FROM im_positions WHERE message_id = '{said.id}'")


def wait_until_read(office, said):
    office.wait(lambda: is_read(office, said))
    office.settle()


def told(office):
    entries = office.host.call("channelTimeline", channelId=office.chat.channel_id)["page"]["entries"]
    return [each["body"] for each in entries if each["author"]["kind"] == "system"]


@pytest.mark.parametrize("platform", [FakeSlack, FakeLark, FakeDiscord])
def test_the_human_is_told_when_there_was_too_much_and_only_then(platform, host):
    with platform() as fake:
        office = Office(host, fake)
        wait_until_read(office, chatter(fake)[-1])
        host.stop()
        last = fake.say("one more", mention=False)
        fake.give_up()
        host.start()
        wait_until_read(office, last)
        assert told(office) == []

        host.stop()
        last = chatter(fake)[-1]
        fake.give_up()
        host.start()
        wait_until_read(office, last)
        [words] = told(office)
        assert words.startswith("More was said in general")
        assert [(sent.chat, "may not have reached it" in sent.text) for sent in fake.sent] == [(fake.direct(ADA), True)]


def test_the_human_is_told_how_much_telegram_dropped(host):
    with FakeTelegram() as telegram:
        office = Office(host, telegram)
        host.stop()
        chatter(telegram)
        telegram.give_up()
        host.start()
        for _ in range(2):
            office.hear("Back?", mention=False)
        assert ["did not reach the Bot (8)" in words for words in told(office)] == [True]


@pytest.mark.parametrize("platform", [FakeSlack, FakeLark])
def test_a_reply_is_found_in_a_thread_of_the_bots_that_began_long_ago(platform, host, model):
    with platform() as fake:
        office, model.script = Office(host, fake), lambda _: text("Yes.")
        root = fake.say("Launch", mention=False)
        office.ask("Is it on?", thread=root)
        wait_until_read(office, chatter(fake)[-1])
        host.stop()
        missed = fake.say("Still on?", thread=root)
        fake.give_up()
        host.start()
        office.wait(lambda: [sent.thread for sent in fake.sent] == [missed.thread] * 2)


@pytest.mark.parametrize(
    ("platform", "lost"), [(FakeSlack, "older threads"), (FakeLark, "older threads"), (FakeTelegram, "only a day")]
)
def test_after_a_day_offline_the_human_is_told_what_may_be_lost(platform, lost, host, clock):
    with platform() as fake:
        office = Office(host, fake, authorise=False)
        host.call("timeZoneSet", timeZone="Asia/Tokyo")
        for hours in (20, 20, 8 * 24):
            assert told(office) == []
            [(before,)] = wait_for(lambda: host.query("SELECT online_at FROM im_identities WHERE online_at NOT NULL"))
            host.stop()
            clock.advance(hours * 3600)
            host.start()
            office.wait(lambda before=before: host.query("SELECT 1 FROM im_identities WHERE online_at > ?", before))
        [words] = told(office)
        assert lost in words
        assert f"{datetime.fromisoformat(before) + timedelta(hours=9):%Y-%m-%d %H:%M} (Asia/Tokyo)" in words
        assert [sent.text.strip() for sent in office.wait(lambda: fake.sent)] == [words]


def test_a_chat_that_cannot_be_read_is_reported_once(host):
    with FakeDiscord() as discord:
        discord.permissions = VIEW_CHANNEL
        office = Office(host, discord)
        for _ in range(2):
            host.stop()
            host.start()
            office.wait_until_connected()
            office.wait(lambda: told(office))
            office.wait(lambda: is_read(office, office.hear("Caught up yet?", mention=False)))
        assert ["Read Message History" in words for words in told(office)] == [True]


def test_a_new_message_does_not_hide_those_that_are_yet_to_be_read(host, model, monkeypatch):
    with FakeDiscord() as discord:
        office, model.script = Office(host, discord), lambda _: text("Yes.")
        host.stop()
        missed = discord.say("missed")
        with monkeypatch.context() as patch:
            patch.setattr(discord_history.History, "since", lambda *_: asyncio.Future())
            host.start()
            office.wait_until_connected()
            new = discord.say("new")
            wait_for(lambda: discord.sent)
            office.settle()
            host.stop()
        host.start()
        office.wait(lambda: [sent.reply_to for sent in discord.sent] == [new.id, missed.id])
