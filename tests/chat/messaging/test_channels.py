import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, send
from tests.support import code_of


@pytest.fixture
def quiet(host, chat):
    host.call("pause", slug=chat.slug)
    return chat


def test_a_retried_send_commits_once_and_its_id_cannot_be_reused(host, quiet):
    long_id = "x" * 10_000
    with ThreadPoolExecutor(8) as pool:
        sent = list(pool.map(lambda _: quiet.say("once", messageId=long_id), range(8)))
    host.restart()
    assert sent == quiet.messages() * 8 == [quiet.say("once", messageId=long_id)] * 8
    assert code_of(quiet.say, "other", messageId=long_id) == "duplicate"
    assert code_of(Chat(host).say, "once", messageId=long_id) == "duplicate"
    assert host.query("SELECT count(*) FROM admissions") == [(1,)]


@pytest.mark.parametrize("body", ["  kept  \r\n\tas typed ", "a\0b", "'; DROP TABLE bots; --", "\u2028😀", "é" * 2**19])
def test_a_body_comes_back_exactly(quiet, body):
    quiet.say(body)
    assert quiet.messages()[0]["body"] == body


def test_a_bad_send_is_refused_and_stores_nothing(host, quiet):
    elsewhere = Chat(host).say("elsewhere")
    for body, args in [(" \n", {}), ("\ud800", {}), ("x", {"replyTo": "nope"}), ("x", {"replyTo": elsewhere["id"]})]:
        assert code_of(quiet.say, body, **args) == "invalid-input"
    with pytest.raises(Refusal, match="1 MiB"):
        quiet.say("é" * 2**19 + "x")
    assert code_of(host.call, "channelSend", channelId="nowhere", body="x") == "not-found"
    assert quiet.messages() == []


@pytest.mark.parametrize("seed", range(4))
def test_paging_from_anywhere_covers_the_channel_once(host, quiet, seed):
    rng = random.Random(seed)
    sent = [quiet.say(str(number)) for number in range(rng.randint(1, 40))]

    def page(**args):
        return host.call("channelTimeline", channelId=quiet.channel_id, limit=rng.randint(1, 9), **args)["page"]

    assert page()["entries"][-1] == sent[-1]
    for anchor in rng.choices(sent, k=5):
        oldest = newest = page(direction="around", around=anchor["id"])
        entries = oldest["entries"]
        assert anchor in entries
        while oldest["hasOlder"]:
            oldest = page(direction="older", cursor=oldest["olderCursor"])
            entries = oldest["entries"] + entries
        while newest["hasNewer"]:
            newest = page(direction="newer", cursor=newest["newerCursor"])
            entries = entries + newest["entries"]
        assert entries == sent


@pytest.mark.parametrize(
    "args",
    [{"limit": 201}, {"direction": "newer"}, {"cursor": "x"}, {"cursor": "r" + "9" * 30}, {"direction": "around"}],
)
def test_a_bad_page_request_is_refused(host, chat, args):
    assert code_of(host.call, "channelTimeline", channelId=chat.channel_id, **args) == "invalid-input"


def test_the_read_position_only_moves_forward_and_drives_unread(host, chat, model):
    model.play(send("one", then_sleep=False) + send("two " * 100))
    chat.ask("hi")
    first, second = chat.messages("bot")
    assert host.call("channelReadPosition", channelId=chat.channel_id) == {}

    def unread_after(message):
        host.call("channelMarkRead", channelId=chat.channel_id, messageId=message["id"])
        return host.call("channels")["channels"][0]["unread"]

    assert [unread_after(message) for message in (first, second, first)] == [1, 0, 0]
    host.restart()
    assert host.call("channelReadPosition", channelId=chat.channel_id)["position"]["messageId"] == second["id"]
    assert len(host.call("channels")["channels"][0]["latestMessage"]["body"]) == 140
