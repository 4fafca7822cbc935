"""A request that is built on what earlier ones left must be the one that is built from nothing."""

import random
from unittest.mock import patch

import pytest

from botharness.models.chat_completions.request import encode
from botharness.models.history import fitted
from botharness.models.interface import Call, Image, Reply, Request, Route, ToolMessage, ToolSpec, UserMessage
from botharness.models.providers import Dialect
from botharness.models.vendors import messages as converting
from tests.models.vendor_fakes import VENDORS, environment

IMAGE = Image("image/png", b"pixels")
ROUTES = [Route("openrouter", "claude"), Route("mistral", "large")]
DIALECTS = [Dialect(), Dialect(alternates=True), Dialect(wants_reasoning=True, short_ids=True)]


def step(chance):
    if chance.random() < 0.3:
        return [UserMessage(chance.choice(["Hello", "你好", " "]))]
    calls = tuple(Call(f"id{chance.randrange(5)}{n}", "a.b", "{}") for n in range(chance.randrange(3)))
    reply = Reply(chance.choice(["", "Text"]), calls, "Hm", chance.choice(ROUTES).author)
    return [reply, *(ToolMessage(call.id, "Done", (IMAGE,) * chance.randrange(2)) for call in calls)]


@pytest.mark.parametrize("seed", range(20))
def test_as_a_history_grows_under_changing_models_its_bytes_are_the_same(seed):
    chance, messages, memo = random.Random(seed), [], {}
    for _ in range(40):
        messages += step(chance)
        route, dialect = chance.choice(ROUTES), chance.choice(DIALECTS)
        how = {"short_ids": dialect.short_ids, "refused": frozenset(chance.choice([(), [hash(IMAGE)]]))}
        kept, anew = (Request(system="Rules", messages=messages, memo=each) for each in (memo, {}))
        kept, anew = (encode(fitted(each, route.author, **how), route, dialect) for each in (kept, anew))
        assert kept == anew


@pytest.mark.parametrize("vendor", VENDORS, ids=lambda vendor: vendor.id)
def test_a_vendor_gets_the_same_body_though_only_the_last_step_is_converted(vendor, wire, asker):
    chance, wire.check = random.Random(1), vendor.check
    tools = [ToolSpec(name, "Does it.", {"type": "object", "properties": {name: {"type": "string"}}}) for name in "abc"]
    ask, messages, memo, steps, converted = asker(**environment(vendor, wire.url)), [UserMessage("Hi")], {}, [], []
    for _ in range(25):
        options = {"tools": chance.choice([tools, tools, tools[:2]]), "may_call": chance.random() < 0.9}
        calls = [("a", '{"a":"你好"}')] * chance.randrange(3)
        wire.play(vendor.answer(chance.choice(["", "Looking."]) if calls else "Done.", calls))
        with patch.object(converting, "history", wraps=converting.history) as history:
            reply = ask(*messages, memo=memo, **options)
        converted.append(len(history.call_args.args[0]))
        steps.append((list(messages), options, wire.last))
        if chance.random() < 0.9:  # Or else the Turn was stopped, and its answer thrown away.
            messages += [reply, *(ToolMessage(call.id, "Done", (IMAGE,) * chance.randrange(2)) for call in reply.calls)]
        if not isinstance(messages[-1], ToolMessage) or chance.random() < 0.3:
            messages += [UserMessage("Go on", (IMAGE,) * chance.randrange(2)), *step(chance), UserMessage("And?")]
    assert sorted(converted)[len(converted) // 2] < 10 < len(messages) // 4

    for messages, options, reused in steps:
        for model in ask.models.vendors._models.values():
            model._tool_sets.clear()
        ask(*messages, **options)
        assert wire.last == reused
