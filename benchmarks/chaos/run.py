"""When to kill, and what to write down afterwards."""

import random
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from benchmarks.chaos.belongings import Belongings, Traces
from benchmarks.chaos.people import People, Request
from benchmarks.chaos.provider import EFFECTS, TAG, Provider, reply_in
from benchmarks.chaos.victim import IN_FLIGHT, Victim
from benchmarks.kit import seconds
from botharness.testing import ScriptedModel, wait_for
from tests.im.discord.fake import FakeDiscord
from tests.im.lark.fake import FakeLark
from tests.im.slack.fake import FakeSlack
from tests.im.telegram.fake import FakeTelegram

APPS = {"slack": FakeSlack, "discord": FakeDiscord, "telegram": FakeTelegram, "lark": FakeLark}
#: What a kill follows, and how often in a hundred.
MOMENTS = {"the start of the process": 8, "a model request": 46, "an approval": 16, "a post in a chat app": 30}
#: Small, so that Sessions are compacted among the kills.
_CONTEXT_TOKENS = 24_000
#: A life in which the awaited moment does not come, as behind a stalled request, ends after this many starts' time.
_LONGEST_LIFE = 5
_SECONDS_TO_SETTLE = 90
_SEND_FAULTS = [None] * 16 + ["drop", "error", "hang", "refuse"]
#: In one query, since each of these can lead to another.
_UNFINISHED = """
    SELECT 1 FROM im_sources WHERE arrival NOT NULL
    UNION ALL SELECT 1 FROM admissions WHERE state != 'handled' AND wakes
    UNION ALL SELECT 1 FROM mail_sends WHERE state IN ('pending', 'started')
    UNION ALL SELECT 1 FROM im_intents WHERE state IN ('pending', 'started') LIMIT 1"""


@dataclass
class Evidence:
    """But for `came_to_rest` and `integrity`, all of it is what a client, the model, a chat app or the disk saw."""

    #: Each was acknowledged.
    requests: list[Request]
    decisions: dict[str, str]
    #: By Channel. Those that stand for conversations in chat apps were not streamed.
    timelines: dict[str, list[dict]]
    streamed: dict[str, list[dict]]
    assignments: list[dict]
    #: The tag of each run of an approved command.
    effects: list[str]
    #: By tag: the schedule as it was first seen, and its history.
    tickers: dict[str, tuple[dict, list[dict]]]
    #: By tag: the Channel of a request from a chat app, and the Outbox Intents of the replies to it.
    chat_channels: dict[str, str]
    sends: dict[str, list[dict]]
    posts: list[str]
    #: How many requests came from each chat app.
    asked_in: dict[str, int]
    unacknowledged: list[str]
    traces: Traces
    told_unknown: set[str]
    #: The tags of the requests that a search does not find.
    unindexed: list[str]
    came_to_rest: bool
    integrity: list[str]
    log: list[str]
    counts: Counter


def run(home, kills, seed, *, apps=tuple(APPS), progress=lambda _: None):
    """The seed fixes every choice. Where each kill lands also depends on the machine."""
    belongings = Belongings(home.with_name(f"{home.name}-granted"))
    rng, provider = random.Random(seed), Provider(random.Random(f"{seed}/provider"), belongings)
    counts = Counter(dict.fromkeys(["Kills", "… with work in flight", *(f"… … {name}" for name in IN_FLIGHT)], 0))

    def script(request):
        model.requests.clear()
        return provider.answer(request)

    # Leaving the model raises if a request was not well formed.
    with ScriptedModel(script) as model, belongings, ExitStack() as stack:
        fakes = [stack.enter_context(APPS[name]()) for name in apps]
        environment = model.environment | belongings.environment | {"BOTHARNESS_CONTEXT_TOKENS": str(_CONTEXT_TOKENS)}
        with Victim(home, environment) as host, People(host, fakes, provider, seed) as people:
            provider.is_faulty, start_seconds = True, 1
            for number, moment in enumerate(_moments(rng, kills), 1):
                for fake in fakes:
                    fake.next_send(*rng.choices(_SEND_FAULTS, k=3))
                if moment == "the start of the process":
                    host.spawn()
                    time.sleep(rng.uniform(0, start_seconds))
                elif number > 1:
                    start_seconds = seconds(host.start)
                _await(moment, rng, people, provider, _LONGEST_LIFE * start_seconds)
                host.kill()
                for fake in fakes:
                    fake.stop_faults()
                _count_kill(counts, moment, host)
                people.raise_any_error()
                if number % 50 == 0:
                    progress(f"{number} kills, {len(people.requests)} requests")
            provider.is_faulty = False
            host.start()
            came_to_rest = _settle(people)
            people.raise_any_error()
            counts.update(people.counts + Counter({"Changes undone": belongings.undo_changes()}))
            counts |= {"Calls cut off and made again": host.retries.total(), "Model requests": provider.requests}
            counts.update({f"… that met a {fault}": count for fault, count in sorted(provider.faults.items())})
            return _gather(people, provider, counts, came_to_rest)


def _moments(rng, kills):
    """The first life has begun already."""
    return ["a model request", *rng.choices(list(MOMENTS), MOMENTS.values(), k=kills - 1)]


def _await(moment, rng, people, provider, patience):
    app = rng.choice(people.apps)
    if moment == "a post in a chat app":  # Loading an SDK can take longer than most lives.
        wait_for(lambda: app.connected, seconds=_SECONDS_TO_SETTLE)
    count, ahead, spread = {
        "the start of the process": (lambda: 0, 0, 0),
        "a model request": (lambda: provider.requests, rng.randint(1, 30), 0.02),
        "an approval": (lambda: len(people.decisions), 1, 0.15),
        "a post in a chat app": (lambda: len(app.sent), 1, 0.002),
    }[moment]
    target, delay = count() + ahead, rng.uniform(0, spread)
    with suppress(AssertionError):
        wait_for(lambda: count() >= target, seconds=patience)
    time.sleep(delay)


def _count_kill(counts, moment, host):
    counts["Kills"] += 1
    if moment == "the start of the process":  # What is unfinished then is the last life's.
        counts["… during start-up"] += 1
    elif found := host.in_flight():
        counts.update(["… with work in flight", *(f"… … {name}" for name in found)])


def _settle(people):
    """Gives up in the end, and leaves it to the audit to say what is missing."""
    people.stop_asking()

    def is_settled():
        time.sleep(0.05)
        people.raise_any_error()
        return not (
            any(map(people.is_open, people.requests))
            or _unacknowledged(people)
            or people.host.query(_UNFINISHED)
            or any(chat.state() != "idle" for chat in people.chats)
            or any(len(seen) < _revision(people.host, each) for each, seen in people.streamed.items())
        )

    with suppress(AssertionError):
        return wait_for(is_settled, seconds=_SECONDS_TO_SETTLE)
    return False


def _gather(people, provider, counts, came_to_rest):
    host = people.host
    for chat in people.chats:
        for method in ("memoryChanges", "memoryRecoveryHistory"):
            host.call(method, slug=chat.slug)  # Refused if a kill has damaged the repository or the checkpoints.
    timelines = {each: _timeline(host, each) for each in {*people.streamed, *provider.channels.values()}}
    replies = filter(None, (reply_in(each) for channel in {*provider.channels.values()} for each in timelines[channel]))
    return Evidence(
        requests=people.requests,
        decisions=people.decisions,
        timelines=timelines,
        streamed=people.streamed,
        assignments=[each for chat in people.chats for each in _assignments(host, chat.slug)],
        effects=[tag for file in host.home.glob(f"bots/**/{EFFECTS}") for tag in file.read_text().split()],
        tickers={
            tag: (schedule, host.call("scheduleHistory", slug=slug, scheduleId=schedule["id"])["firings"])
            for tag, (slug, schedule) in people.tickers.items()
        },
        chat_channels=provider.channels,
        sends={reply.tag: host.call("imMessage", messageId=reply.message_id)["sends"] for reply in replies},
        posts=[sent.text for app in people.apps for sent in app.sent],
        asked_in={app.platform: len(said) for app, said in people.said.items()},
        unacknowledged=_unacknowledged(people),
        traces=provider.belongings.traces(),
        told_unknown=provider.told_unknown,
        unindexed=[each.tag for each in people.requests if not _is_found(host, each.tag)],
        came_to_rest=came_to_rest,
        integrity=[str(row) for pragma in ("integrity_check", "foreign_key_check") for row in _check(host, pragma)],
        log=[line for file in host.home.glob("logs/*") for line in file.read_text().splitlines()],
        counts=counts,
    )


def _is_found(host, tag):
    found = host.call("search", query=f"do {tag}", limit=100)["messages"]
    return any(tag in TAG.findall(each["body"]) for each in found)


def _check(host, pragma):
    return [row for row in host.query(f"PRAGMA {pragma}") if row != ("ok",)]


def _assignments(host, slug):
    found = []
    while page := host.call("assignments", slug=slug, limit=200, offset=len(found))["assignments"]:
        found += page
    return found


def _unacknowledged(people):
    return [tag for each in people.said.values() for tag, said in each.items() if not said.acked]


def _revision(host, channel_id):
    return host.call("channelTimeline", channelId=channel_id, limit=1)["revision"]


def _timeline(host, channel_id):
    page = host.call("channelTimeline", channelId=channel_id, limit=200)["page"]
    messages = page["entries"]
    while page["hasOlder"]:
        page = host.call("channelTimeline", channelId=channel_id, cursor=page["olderCursor"], limit=200)["page"]
        messages = page["entries"] + messages
    return messages
