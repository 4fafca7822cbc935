"""Three Bots in one Group, each with a script of its own."""

import json
import re
from collections import defaultdict, deque

from botharness.testing import Chat, sleep, wait_for


def items(request):
    """The mail that a request adds, each with its attributes and its body."""
    return [item for item in request.items if item["kind"] != "host-note"]


def name_in(request):
    return "worker" if request.is_assignment else request.bot_name


def span(body, label, **target):
    start = len(body[: re.search(f"[@#]{label}", body).start()].encode("utf-16-le")) // 2
    return {"label": label, "start": start, "end": start + len(label) + 1, **target}


class Member(Chat):
    def __init__(self, team, name):
        super().__init__(team.host, name, description=f"{name} knows things", persona=f"SOUL-OF-{name}")
        self.team, self.name = team, name

    def play(self, *answers):
        self.team.scripts[self.name] += answers

    @property
    def requests(self):
        return [request for request in self.team.model.requests if name_in(request) == self.name]

    @property
    def heard(self):
        """The bodies in each request that brought mail."""
        return [[item["body"] for item in mail] for request in self.requests if (mail := items(request))]

    def run(self, *calls):
        """Has it make these calls in one step, and returns their results."""
        results = []

        def finish(request):
            results.extend(json.loads(each) if each.startswith(("{", "[")) else each for each in request.results)
            return sleep(not_notified=[{"source_event_id": asked, "reason": "A test"}])

        asked = f"run-{len(self.team.model.requests)}"
        self.play(sum(calls[1:], calls[0]), finish)
        self.say("go", messageId=asked)
        self.team.settle()
        return results


class Team:
    def __init__(self, host, model):
        self.host, self.model, self.scripts = host, model, defaultdict(deque)
        self.ada, self.bob, self.cy = self.bots = [Member(self, name) for name in ("Ada", "Bob", "Cy")]
        self.id = host.call("channelCreate", name="Team", members=[bot.slug for bot in self.bots])["channel"]["id"]
        model.script = self._answer

    def _answer(self, request):
        script = self.scripts[name_in(request)]
        answer = script.popleft() if script else sleep()
        return answer(request) if callable(answer) else answer

    def call(self, method, **args):
        return self.host.call(method, **{"channelId": self.id} | args)

    def say(self, body, **args):
        return self.call("channelSend", body=body, **args)["message"]

    def mention(self, bot, text="hello", **args):
        body = f"@{bot.name} {text}"
        return self.say(body, mentions=[span(body, bot.name, botSlug=bot.slug)], **args)

    def messages(self, author=None, **args):
        entries = self.call("channelTimeline", limit=200, **args)["page"]["entries"]
        return [message for message in entries if author in (None, message["author"]["kind"])]

    def receipts(self, message):
        (now,) = (each for each in self.messages() if each["id"] == message["id"])
        states = {receipt["botSlug"]: receipt["state"] for receipt in now.get("receipts", ())}
        return [states.get(bot.slug) for bot in self.bots]

    def wake(self, bot, mode, **args):
        self.call("channelGroupWakeSet", slug=bot.slug, mode=mode, **args)

    def settle(self):
        wait_for(lambda: all(bot["aggregateState"] == "idle" for bot in self.host.call("list")["bots"]))
