"""Stands in for the model: finds out who is asking and what has come, and plays the next step of their scene."""

import asyncio
import itertools
import json
from collections import defaultdict, deque
from contextlib import suppress
from typing import Any

from botharness.agent.orchestrator.prompt import STOPPED
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.channels import dm_id
from botharness.cli.demo import small_talk
from botharness.cli.demo.scenes import InboxItem, Scene, Step, use
from botharness.cli.demo.story import ENGINEER, WRITER, Story
from botharness.testing import Answer, Gate, ModelRequest, raw, text

_THINKING_SECONDS = 0.9
_SECONDS_PER_PIECE = 0.03
_CHARACTERS_PER_PIECE = 8
_MOST_PIECES = 80
_CHARACTERS_PER_TOKEN = 4

_NO_MORE = "This Assignment follows a script, which has ended."


class _Actor:
    """One Session's scenes, played in the order of the messages that called for them."""

    def __init__(self) -> None:
        self.scenes: deque[Scene] = deque()
        self._begun = False

    def next_step(self, result: str) -> Step | None:
        while self.scenes:
            with suppress(StopIteration):
                step = self.scenes[0].send(result) if self._begun else next(self.scenes[0])
                self._begun = True
                return step
            self.scenes.popleft()
            self._begun = False
        return None


class Director:
    """A `pace` of 1 is for watching, and 0 answers at once."""

    def __init__(self, story: Story, pace: float) -> None:
        self._story = story
        self._pace = pace
        self._orchestrators: defaultdict[str, _Actor] = defaultdict(_Actor)
        #: By the id of the call whose result each one waits for.
        self._assignments: dict[str, _Actor] = {}
        self._seen: set[tuple[str, str]] = set()
        self._call_ids = (f"call_{number}" for number in itertools.count(1))

    def __call__(self, request: ModelRequest) -> Answer:
        call_id, result = next(self._call_ids), "".join(request.results[-1:])
        if request.is_assignment:
            actor = self._assignments[call_id] = self._assignment(request)
            step = actor.next_step(result) or use("report_to_orchestrator", state="failed", summary=_NO_MORE)
        elif request.tools and (name := request.bot_name):
            step = self._orchestrator(name, request).next_step(result) or use("sleep")
        else:
            return text("We have been talking in a scripted demo.")  # A summary, or a test of the connection.
        return self._streamed(call_id, step, request.size)

    def _assignment(self, request: ModelRequest) -> _Actor:
        if answered := _last_call_id(request):
            return self._assignments.pop(answered, None) or _Actor()
        actor = _Actor()
        actor.scenes.append(self._story.fix())
        return actor

    def _orchestrator(self, name: str, request: ModelRequest) -> _Actor:
        # A plain message in the Human's DM names neither itself nor its Channel.
        dm = {"channel": dm_id(Slug(slug))} if (slug := self._story.slugs.get(name)) else {}
        for place, item in enumerate(request.items):
            if (key := (name, item.get("id") or f"{_last_call_id(request)}/{place}")) in self._seen:
                continue
            self._seen.add(key)
            if item["kind"] not in ("host-note", "attachment"):
                received = InboxItem(dm | item, item["body"])
                self._orchestrators[name].scenes.append(
                    self._story.scene_for(name, received) or self._aside(name, received)
                )
            elif item["body"] == STOPPED.text:  # What came before a Stop is not to be taken up again.
                self._orchestrators.pop(name, None)
        return self._orchestrators[name]

    def _aside(self, name: str, received: InboxItem) -> Scene:
        if not received.is_from_human:
            yield from small_talk.follow_up(received)
        elif received.kind != "group-ordinary" or (name not in (ENGINEER, WRITER) and "@" not in received.body):
            yield from small_talk.answer(self._story, name, received)

    def _streamed(self, call_id: str, step: Step, request_size: int) -> Answer:
        """In pieces, as a model writes, so that a message is seen growing."""
        arguments = json.dumps(step.arguments, ensure_ascii=False)
        size = max(_CHARACTERS_PER_PIECE, len(arguments) // _MOST_PIECES)
        answer = Answer() if step.tool == "sleep" else self._after(_THINKING_SECONDS)
        answer += _call_delta({"id": call_id, "type": "function", "function": {"name": step.tool, "arguments": ""}})
        for number, start in enumerate(range(0, len(arguments), size)):
            if step.tool == "channel_send":
                answer += self._after(_THINKING_SECONDS + number * _SECONDS_PER_PIECE)
            answer += _call_delta({"function": {"arguments": arguments[start : start + size]}})
        tokens = {"prompt_tokens": request_size, "completion_tokens": len(arguments)}
        usage = {name: characters // _CHARACTERS_PER_TOKEN for name, characters in tokens.items()}
        ending = {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}], "usage": usage}
        return answer + raw(ending, b"data: [DONE]\n\n")

    def _after(self, seconds: float) -> Gate:
        gate = Gate()
        asyncio.get_running_loop().call_later(seconds * self._pace, gate.open)
        return gate


def _last_call_id(request: ModelRequest) -> str | None:
    return next((each["tool_call_id"] for each in reversed(request.messages) if each["role"] == "tool"), None)


def _call_delta(call: dict[str, Any]) -> Answer:
    return raw({"choices": [{"index": 0, "delta": {"tool_calls": [{"index": 0, **call}]}}]})
