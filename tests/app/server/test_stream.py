import random
import socket
import threading
from itertools import groupby, islice

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, send, wait_for


@pytest.mark.parametrize("seed", range(3))
def test_reconnecting_at_any_point_neither_loses_nor_repeats(host, chat, model, seed):
    rng = random.Random(seed)
    model.script = lambda request: send(f"reply {len(request.messages)}")
    writer = threading.Thread(target=lambda: [chat.say(str(number)) for number in range(60)])
    writer.start()
    revisions = [0]
    while revisions[-1] < 60:
        with host.stream(channelId=chat.channel_id, after=revisions[-1]) as events:
            committed = (data["revision"] for name, data in events if name == "channel/message")
            revisions += islice(committed, min(rng.randint(1, 30), 60 - revisions[-1]))
    writer.join()
    assert revisions == list(range(61))


def test_followers_share_a_stream_and_each_has_one_channel(host, chat):
    other = Chat(host, "Bea")
    for each in (chat, other):
        host.call("pause", slug=each.slug)
        each.say("seen")
        each.say(f"missed in {each.slug}")

    def follow(follower, **channel):
        host.call("streamFollow", name="ours", follower=follower, **channel)

    with host.stream(scope="activity", name="ours") as events:
        bodies = (data["message"]["body"] for name, data in events if name == "channel/message")
        for follower, each in (("first", chat), ("second", other)):
            follow(follower, channelId=each.channel_id, after=1)
            assert next(bodies) == f"missed in {each.slug}"
        follow("third", channelId=chat.channel_id, after=2)
        follow("first")
        follow("second")
        other.say("for nobody")
        chat.say("for the third")
        assert next(bodies) == "for the third"
    with pytest.raises(Refusal, match="No open stream"):
        host.call("streamFollow", name="unknown", follower="first")


def open_raw(host, chat, *headers):
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    link.settimeout(15)
    link.connect(("127.0.0.1", host.port))
    lines = [f"GET /api/botharness/stream?channelId={chat.channel_id}&after=0 HTTP/1.0", "Host: localhost", *headers]
    link.sendall("\r\n".join([*lines, f"Authorization: Bearer {host.token}", "", ""]).encode())
    return link


def test_a_browser_resumes_from_the_last_event_it_saw(host, chat):
    for body in "abc":
        chat.say(body)
    with open_raw(host, chat, "Last-Event-ID: 2") as link, link.makefile() as lines:
        assert next(line for line in lines if line.startswith("id:")) == "id: 3\n"


def test_a_reader_that_stops_reading_is_dropped_and_holds_nobody_up(host, chat):
    host.call("pause", slug=chat.slug)
    with open_raw(host, chat) as stalled, host.events(channelId=chat.channel_id) as events:
        stalled.recv(1)
        for _ in range(24):
            chat.say("x" * 1_000_000)
        wait_for(lambda: len(events) == 24)
        received = 0
        try:
            while chunk := stalled.recv(1 << 20):
                received += len(chunk)
        except ConnectionResetError:
            pass
        assert received < 16_000_000


def test_activity_and_roster_changes_share_the_connection_and_other_channels_do_not(host, chat, model):
    gate, other = Gate(), Chat(host, "Other")
    model.script = lambda _: gate + send("Hi")

    def busy():
        slugs = ([bot["slug"] for bot in data["bots"]] for name, data in events if name == "activity/snapshot")
        return [each for each, _ in groupby(slugs)]

    with host.events(channelId=chat.channel_id, scope="activity") as events:
        other.say("hello")
        wait_for(lambda: busy() == [[], [other.slug]])
        gate.open()
        wait_for(lambda: busy() == [[], [other.slug], []])
    assert {name for name, _ in events} - {"session/changed"} == {"activity/snapshot", "channel/touched"}


@pytest.mark.parametrize("query", [{}, {"scope": "all"}, {"channelId": "nowhere"}, {"channelId": None, "after": -1}])
def test_a_bad_stream_request_is_refused(host, chat, query):
    query = {name: value or chat.channel_id for name, value in query.items()}
    with pytest.raises(Refusal) as refused, host.stream(**query):
        pass
    assert refused.value.code in ("invalid-input", "not-found")
