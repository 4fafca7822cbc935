"""The Human in the web app and in chat apps. They retry what was not acknowledged, and record all that was."""

import itertools
import random
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from benchmarks.chaos.belongings import KINDS
from benchmarks.chaos.provider import TAG, reply_in
from botharness.testing import Chat
from tests.im.fake import ADA
from tests.im.office import Office

DM_KINDS, GROUP_KINDS = ("ask", "note", "job", "run", "jobrun", "remind"), ("ask", "relay", "job", "run")
#: A person with this many requests open in one conversation waits.
_MOST_OPEN = 3
#: A schedule keeps 50 entries of history, so one that fires every second makes way for the next before that.
_TICKER_SECONDS = 30
_COMMANDS = ("/compact", "/status", "/usage")


@dataclass
class Request:
    tag: str
    #: In a chat app, None.
    channel_id: str | None
    #: The replies that it is owed, as (verb, slug): `ok` when a Bot takes it up, and `end` with any later result.
    owed: list[tuple[str, str]]

    @property
    def kind(self):
        return self.tag.partition("-")[0]


class People:
    def __init__(self, host, apps, provider, seed):
        self.host, self.apps, self._provider, self._seed = host, apps, provider, seed
        chats = {name: Chat(host, name) for name in ("One", "Two", "Three", "Four")}
        provider.dms = {name: chat.channel_id for name, chat in chats.items()}
        self.chats = list(chats.values())
        *self._team, self._helper = self.chats
        provider.belongings.give_to(self._helper)
        self._slugs = [chat.slug for chat in self._team]
        self.group_id = host.call("channelCreate", name="Team", members=self._slugs)["channel"]["id"]
        for slug in self._slugs:
            host.call("channelGroupWakeSet", channelId=self.group_id, slug=slug, mode="digest", intervalSeconds=1)
        host.call("assignmentLimitSet", limit=32)
        self._bots = dict(zip(apps, itertools.cycle(self._team)))
        for app, chat in self._bots.items():
            Office(host, app, chat=chat).authorise(app.other_group)

        self.requests: list[Request] = []
        #: By tag: the answer on each approval card, and each schedule that fires every second.
        self.decisions, self.tickers = {}, {}
        #: By chat app, and then by tag.
        self.said = {app: {} for app in apps}
        #: Each Channel's messages, as its stream brought them.
        self.streamed = {channel_id: [] for channel_id in (self.group_id, *(chat.channel_id for chat in self.chats))}
        self.counts = Counter()
        self._heard = defaultdict(set)
        self._numbers = itertools.count(1)
        self._quiet, self._gone = threading.Event(), threading.Event()
        self._threads = ThreadPoolExecutor(20)

    def __enter__(self):
        start = self._threads.submit
        self._readers = [start(self._read, channel_id) for channel_id in self.streamed]
        self._writers = [start(self._write_in_dm, chat, DM_KINDS) for chat in self._team]
        self._writers += [start(self._write_in_dm, self._helper, KINDS)]
        self._writers += [start(self._write_in_app, app) for app in self.apps]
        self._writers += map(start, (self._write_in_group, self._keep_time, self._undo_and_command))
        return self

    def __exit__(self, *_):
        self._quiet.set()
        self._gone.set()
        self.host.retire()  # Which ends the streams.
        self._threads.shutdown()

    def raise_any_error(self):
        for each in (*self._readers, *self._writers):
            if each.done():
                each.result()

    def stop_asking(self):
        self._quiet.set()
        for writer in self._writers:
            writer.result()

    def is_open(self, request):
        if request.kind == "chat":
            return request.tag not in self._provider.channels
        return not self._heard[request.tag].issuperset(request.owed)

    def _turns(self, name, pause=0.1):
        """Yields a seeded generator whenever this person is ready to ask, and a list for what they ask."""
        rng, asked = random.Random(f"{self._seed}/{name}"), []
        while not self._quiet.wait(rng.uniform(0, pause)):
            asked[:] = filter(self.is_open, asked)
            if len(asked) < _MOST_OPEN:
                yield rng, asked
                self.requests.append(asked[-1])

    def _request(self, kind, channel_id, slugs):
        verbs = ("ok",) if kind in ("ask", "note", "chat", *KINDS) else ("ok", "end")
        return Request(f"{kind}-{next(self._numbers)}", channel_id, list(itertools.product(verbs, slugs)))

    def _write_in_dm(self, chat, kinds):
        for rng, asked in self._turns(self.chats.index(chat)):
            asked.append(request := self._request(rng.choice(kinds), chat.channel_id, [chat.slug]))
            chat.say(f"do {request.tag}", messageId=request.tag)

    def _write_in_group(self):
        for rng, asked in self._turns("group"):
            kind, (first, second) = rng.choice(GROUP_KINDS), rng.sample(self._slugs, 2)
            slugs = [first, second] if kind == "ask" else [first]
            asked.append(request := self._request(kind, self.group_id, slugs))
            if kind == "relay":
                request.owed = [("ok", first), ("end", second)]
            mentions = [
                {"botSlug": slug, "label": "B", "start": 3 * n, "end": 3 * n + 2} for n, slug in enumerate(slugs)
            ]
            body = f"{'@B ' * len(slugs)}do {request.tag} {second}"
            self.host.call("channelSend", channelId=self.group_id, body=body, messageId=request.tag, mentions=mentions)

    def _write_in_app(self, app):
        said = self.said[app]
        for rng, asked in self._turns(app.platform, pause=0.8):
            asked.append(request := self._request("chat", None, [self._bots[app].slug]))
            said[request.tag] = app.say(
                f"do {request.tag}", chat=rng.choice([app.group, app.other_group, app.direct(ADA)])
            )
            if rng.random() < 0.2:
                app.redeliver(said[rng.choice(list(said)[-10:])])

    def _undo_and_command(self):
        rng = random.Random(f"{self._seed}/commands")
        while not self._quiet.wait(rng.uniform(0, 2)):
            self.counts["Changes undone"] += self._provider.belongings.undo_changes()
            self.host.call("commandRun", slug=rng.choice(self.chats).slug, text=rng.choice(_COMMANDS))
            self.counts["Slash commands"] += 1

    def _keep_time(self):
        for slug in itertools.cycle(self._slugs):
            tag, made = f"tick-{next(self._numbers)}", []
            fields = {"slug": slug, "title": tag, "prompt": tag, "cadence": {"everyMinutes": 1 / 60}}
            while not made:  # Making one is not safe to repeat, so a person looks first.
                self.host.attempt("scheduleCreate", **fields)
                made = [each for each in self.host.call("schedules", slug=slug)["schedules"] if each["title"] == tag]
            self.tickers[tag] = slug, made[0]
            is_over = self._quiet.wait(_TICKER_SECONDS)
            # Turning it off would withdraw a firing that the Bot has yet to see.
            self.host.call("scheduleUpdate", slug=slug, scheduleId=made[0]["id"], cadence={"everyMinutes": 10**6})
            if is_over:
                return

    def _read(self, channel_id):
        rng, messages = (
            random.Random(f"{self._seed}/{list(self.streamed).index(channel_id)}"),
            self.streamed[channel_id],
        )
        while not self._gone.is_set():
            for message in self.host.messages_after(channel_id, messages[-1]["revision"] if messages else 0):
                messages.append(message)
                self._react(channel_id, message, rng)

    def _react(self, channel_id, message, rng):
        card = message.get("card", {})
        if card.get("kind") == "failure":
            self.host.call("turnRetry", slug=card["botSlug"])
        elif card.get("kind") == "approval":
            outcome = "rejected" if rng.random() < 0.15 else "allowed-once"
            self.host.call("toolApprovalDecide", channelId=channel_id, messageId=message["id"], outcome=outcome)
            self.decisions[TAG.search(card["approval"]["detail"])[0]] = outcome
        elif reply := reply_in(message):
            self._heard[reply.tag].add((reply.verb, reply.slug))
