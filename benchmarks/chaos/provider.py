"""A model that does as each inbox item says, each time that it is shown one, behind a provider that often fails.

It remembers nothing, and no two of its messages are alike. So an item that the Host shows twice is answered twice,
and one that the Host drops never. Each request of a person is `do <tag>`, where a tag is `<kind>-<number>`.
A message that has a Turn to itself, and needs no tool, is answered by final text. The others are answered by sends.
"""

import itertools
import json
import re
from collections import Counter
from typing import NamedTuple

from benchmarks.chaos.belongings import KINDS, SECRET
from botharness.agent.orchestrator.prompt import AGAIN, SET_ASIDE
from botharness.testing import Answer, Gate, call, fail, raw, send, sleep, text
from botharness.testing.requests import items_in

TAG = re.compile(r"\b(?:ask|note|job|run|jobrun|remind|relay|chat|tick|edit|fetch|mail)-\d+")
#: Each approved command adds its tag to a file of this name, in the folder that it runs in.
EFFECTS = "effects.txt"
#: Ends each reply that is the model's final text.
AS_TEXT = " (final text)"

_ASKING = ("human-dm", "group-mention", "outside-dm")
_DONE = re.compile(r"for:([\w-]+)")
#: The chance of each, for one request.
_FAULTS = {"429": 0.02, "500": 0.02, "cut stream": 0.03, "stall": 0.005, "402": 0.005}


class Reply(NamedTuple):
    verb: str
    tag: str
    outcome: str
    item_id: str
    slug: str
    message_id: str
    is_final_text: bool


def reply_in(message):
    found = re.search(r"(ok|end) (\S+) (\S+) for:(\S+) #", message["body"])
    if found and message["author"]["kind"] == "bot":
        return Reply(*found.groups(), message["author"]["slug"], message["id"], message["body"].endswith(AS_TEXT))
    return None


class Provider:
    def __init__(self, rng, belongings):
        self.belongings = belongings
        self.is_faulty = False
        self.requests = 0
        self.faults = Counter()
        #: The Channel that stands for each request's conversation in a chat app.
        self.channels = {}
        #: By a Bot's name, since a message in its DM does not name the Channel.
        self.dms = {}
        #: The emails of which a Bot was told that a kill cut their call short.
        self.told_unknown = set()
        self._rng = rng
        self._serial = itertools.count()

    def answer(self, request):
        self.requests += 1
        assert SECRET not in request.text
        if not request.tools:
            answer = text(" ".join(f"for:{each}" for each in ["nothing", *_DONE.findall(request.text)][-100:]))
        else:
            answer = _work(request) if request.is_assignment else self._orchestrate(request)
        (fault,) = self._rng.choices([*_FAULTS, None], [*_FAULTS.values(), 1 - sum(_FAULTS.values())])
        if not (fault and self.is_faulty):
            return answer
        self.faults[fault] += 1
        part = Answer(answer.parts[: self._rng.randint(1, len(answer.parts))])
        if fault == "cut stream":
            return part + raw(b'data: {"choices": [{"index": 0, "del'[: self._rng.randint(0, 36)])
        return part + Gate() if fault == "stall" else fail(int(fault))

    def _orchestrate(self, request):
        answer, items = _calls_to_repeat(request), request.items
        is_alone = not answer.parts and _has_a_turn_to_itself(request)
        mail = list(itertools.takewhile(lambda item: item["body"] != SET_ASIDE.text, reversed(items)))[::-1]
        # The Host says when a message may be a repeat, and only then does the model look back.
        is_warned = any(item["body"] == AGAIN.text for item in mail)
        done = set(_DONE.findall(json.dumps(_own_words(request)))) if is_warned else set()
        for shown in mail:
            if shown["kind"] == "host-note" or not (found := TAG.search(" ".join([shown["body"], *shown.values()]))):
                continue
            # A request in a DM is shown without its id, which is its tag.
            item = {"id": (tag := found[0]), "channel": self.dms[request.bot_name]} | shown
            if is_warned and item["id"] in done:
                continue
            done.add(item["id"])
            if is_alone and _needs_only_words(item, tag):
                return self._deal_with(item, tag, as_text=True)
            answer += self._deal_with(item, tag, as_text=False)
        return answer + sleep()

    def _deal_with(self, item, tag, as_text):
        body = item["body"]

        def say(verb, detail="-", **more):
            words = f"{verb} {tag} {detail} for:{item['id']} #{next(self._serial)}"
            return (
                text(words + AS_TEXT) if as_text else send(words, channel_id=item["channel"], then_sleep=False, **more)
            )

        match item["kind"], tag.partition("-")[0]:
            case "assignment-lifecycle", _ if item["state"] != "completed":
                return call("send_assignment_request", session_id=item["session_id"], text=f"Go on, for:{item['id']}")
            case kind, "mail" | "edit" if kind not in _ASKING:  # It is told of an email's fate, or of an undo.
                if _outcome(body) == "unknown":
                    self.told_unknown.add(tag)
                return Answer()
            case "assignment-report" | "decision", _:
                return say("end", _outcome(body))
            case "schedule", _:
                return say("end")
            case "group-mention", "relay" if item["from"] != "human":
                return say("end")
            case kind, _ if kind not in _ASKING:
                return Answer()
            case _, "note":
                return call("write", path=f"notes/{int(tag[5:]) % 20}.md", content=tag) + say("ok")
            case _, "job" | "jobrun":
                return call("create_assignment", purpose=tag) + say("ok")
            case _, "run":
                return _command(tag) + say("ok")
            case _, "remind":
                return call("bot_schedule_create", title=tag, prompt=tag, once_in_minutes=0.01) + say("ok")
            case _, kind if kind in KINDS:
                return self.belongings.call_for(tag) + say("ok")
            case _, "relay":
                return say("ok", mention_bot_ids=[body.split()[-1]])
            case _, "chat":
                self.channels[tag] = item["channel"]
        return say("ok")


def _work(request):
    tag = TAG.search(request.messages[1]["content"])[0]
    if not (results := [message["content"] for message in request.messages if message["role"] == "tool"]):
        return _command(tag) if tag.startswith("jobrun") else call("write", path="result.txt", content=tag)
    report = f"{tag} {results[0]}"
    return text(report) if int(tag[-1]) % 2 else call("report_to_orchestrator", state="completed", summary=report)


def _needs_only_words(item, tag):
    """Another Bot is reached only by a send."""
    is_result = item["kind"] in ("assignment-report", "decision", "schedule") and not tag.startswith(KINDS)
    return is_result or (item["kind"] in _ASKING and tag.startswith(("ask", "chat")))


def _has_a_turn_to_itself(request):
    """Whether the last Turn ended with the model's last answer, and one item has come since."""
    results = request.results
    has_ended = not results or ('"sleeping":true' in results[-1] and not any('{"error"' in each for each in results))
    return has_ended and sum(item["kind"] != "host-note" for item in request.items) == 1


def _command(tag):
    """Asking for the network is what makes it need approval. It does not use it."""
    return call("bash", command=f"echo {tag} >> {EFFECTS}; sleep 0.1; echo took $((6 * 7))", network=True)


def _outcome(result):
    signs = {"took 42": "ran", "outcome-unknown": "unknown", "rejected": "rejected"}
    return next((outcome for sign, outcome in signs.items() if sign in result), "-")


def _own_words(request):
    """Its calls, and its summary of the older ones."""
    return [request.messages[1], *(message for message in request.messages if message["role"] == "assistant")]


def _calls_to_repeat(request):
    """Those that were not run, and a command that was cut off before its card: an allowed one runs beside the Turn.

    None of them came from a chat app, so they wait while the Turn is for a conversation there.
    """
    items = (item for each in request.messages if each["role"] == "user" for item in items_in(each["content"]))
    channels = [item.get("channel", "dm") for item in items if "channel" in item or item["kind"] == "human-dm"]
    if "".join(channels[-1:]).startswith("im-"):
        return Answer()
    results = {message["tool_call_id"]: message["content"] for message in request.messages if message["role"] == "tool"}
    calls = (made for message in request.messages for made in message.get("tool_calls", ()))
    latest = {(made["function"]["name"], made["function"]["arguments"]): results[made["id"]] for made in calls}
    answer = Answer()
    for (name, arguments), result in latest.items():
        if name != "sleep" and re.search("not-run|assignment-capacity" + "|outcome-unknown" * (name == "bash"), result):
            answer += call(name, **json.loads(arguments))
    return answer
