import asyncio
import json
import random
from itertools import pairwise

import pytest

from botharness.models.chat_completions.framing import payloads
from botharness.models.chat_completions.response import Assembler
from botharness.models.interface import ModelError, Usage
from botharness.models.markup import separated
from botharness.testing import raw
from botharness.testing.answers import event


def assemble(*deltas, finish="tool_calls"):
    assembler = Assembler("test:model")
    for choice in [*({"delta": delta} for delta in deltas), {"finish_reason": finish}]:
        assembler.add(json.dumps({"choices": [choice]}).encode())
    return assembler.reply()


@pytest.mark.parametrize("seed", range(40))
def test_parallel_calls_are_told_apart_however_a_server_labels_them(seed):
    rng = random.Random(seed)
    index_of = rng.choice([lambda n: n, lambda n: 0, lambda n: None])
    id_of = rng.choice([lambda n: f"id{n}", lambda n: "same", lambda n: None])
    repeats_name = rng.random() < 0.5
    calls = [("read", json.dumps({"path": f"file {n}"})) for n in range(3)]
    deltas = []
    for n, (name, arguments) in enumerate(calls):
        cut = rng.randrange(len(arguments))
        head = {"index": index_of(n), "id": id_of(n), "function": {"name": name, "arguments": arguments[:cut]}}
        tail = {
            "index": index_of(n),
            "function": {"name": name if repeats_name else None, "arguments": arguments[cut:]},
        }
        deltas += [{"tool_calls": [head]}, {"tool_calls": [tail]}]
    reply = assemble(*deltas, finish=rng.choice(["tool_calls", "stop"]))
    assert [(call.name, call.arguments) for call in reply.calls] == calls
    assert len({call.id for call in reply.calls}) == 3


def test_a_call_cut_by_the_output_limit_is_flawed_even_if_it_parses():
    reply = assemble({"tool_calls": [{"function": {"name": "write", "arguments": "{}"}}]}, finish="length")
    assert "output limit" in reply.calls[0].flaw


def test_a_response_without_an_ending_is_a_passing_fault():
    with pytest.raises(ModelError) as broken:
        assemble({"content": "Half"}, finish=None)
    assert broken.value.transient


@pytest.mark.parametrize("seed", range(3))
def test_a_stream_may_be_split_anywhere_and_framed_loosely(chat, model, seed):
    rng = random.Random(seed)
    body = "你好 😀。" * 40_000
    function = {"name": "channel_send", "arguments": {"body": body, "then_sleep": True}}
    chunk = {"choices": [{"delta": {"reasoning": "PRIVATE", "tool_calls": [{"function": function}]}}]}
    stream = b": keep-alive\n\n" + event(chunk).replace(b"data: ", b"data:").replace(b"\n", b"\r\n") + b"data: [DONE]"
    cuts = [0, *sorted(rng.sample(range(len(stream)), 30)), len(stream)]
    model.play(raw(*(stream[start:end] for start, end in pairwise(cuts))))
    assert chat.ask("hi") == [body]


@pytest.mark.parametrize("seed", range(60))
def test_every_framing_gives_the_same_chunks(seed):
    rng = random.Random(seed)
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in ("a } \n", "data: 你好\u2028", "[DONE]")]
    prefix, end = rng.choice(["data: ", "data:", ""]), rng.choice(["\n", "\r\n", "\r"])
    noise, gap = (
        rng.choice(["", f": ping{end}", f"event: message{end}id: 1{end}", f"data: ping{end}"]),
        rng.choice(["", end]),
    )
    documents = [json.dumps(chunk, indent=rng.choice([None, 1]), ensure_ascii=False) for chunk in chunks]
    events = (noise + end.join(prefix + line for line in document.split("\n")) for document in documents)
    stream = (rng.choice(["", "\ufeff"]) + (end + gap).join(events) + rng.choice(["", end])).encode()
    cuts = [0, *sorted(rng.sample(range(1, len(stream)), 60)), len(stream)]

    async def received():
        for start, stop in pairwise(cuts):
            yield stream[start:stop]

    async def read():
        return [json.loads(payload) async for payload in payloads(received())]

    assert asyncio.run(read()) == chunks


def piece(index=0, id=None, name=None, arguments=None):
    return {"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]}


@pytest.mark.parametrize(
    "deltas",
    [
        [piece(0, "a", "read", '{"n":'), piece(None, None, None, "1}")],
        [piece(0, "a", "read", '{"n":'), piece(1, "", "", "1}")],
        [piece(0, "a", "read", '{"n":'), piece(0, "b", None, "1}")],
        [piece("0", 7, "read", {"n": 1}), piece(1)],
        [piece(0, "a"), piece(0, None, "read"), piece(0, None, None, '{"n":1}')],
        [piece(0, "a", "read", "{}"), piece(0, None, None, '{"n":1}')],
        [piece(0, "a", "read", '{"n":1}'), piece(0, "a", "read", '{"n":1}')],
        [{"function_call": {"name": "read", "arguments": '{"n":'}}, {"function_call": {"arguments": "1}"}}],
    ],
)
def test_one_call_stays_one_call(deltas):
    assert [(call.name, call.arguments) for call in assemble(*deltas).calls] == [("read", '{"n":1}')]


def test_interleaved_calls_are_kept_apart_by_index_or_by_id():
    for first, second in [((0, None), (1, None)), ((0, "a"), (0, "b"))]:
        heads = [piece(first[0], "a", "read", '{"n":'), piece(second[0], "b", "glob", '{"n":')]
        reply = assemble(*heads, piece(*first, None, "1}"), piece(*second, None, "2}"))
        assert [call.arguments for call in reply.calls] == ['{"n":1}', '{"n":2}']


@pytest.mark.parametrize(
    ("content", "reasoning", "text"),
    [
        ("<think>Hm.</think>\nHi", "Hm.", "Hi"),
        ("\n<thought>Hm.", "Hm.", ""),
        ("Hm.</thinking>Hi", "Hm.", "Hi"),
        ("Write <think>so</think>", "", "Write <think>so</think>"),
        ('{"body": "</think>"}', "", '{"body": "</think>"}'),
    ],
)
def test_reasoning_is_taken_out_of_the_content(content, reasoning, text):
    reply = separated(assemble(*({"content": character} for character in content)), [])
    assert (reply.reasoning, reply.text) == (reasoning, text)


COUNTS = {"prompt_tokens": 100, "completion_tokens": 5}


@pytest.mark.parametrize(
    ("chunks", "usage"),
    [
        ([], None),
        ([{"usage": {"prompt_tokens": 0, "completion_tokens": 0}}], None),
        ([{"usage": COUNTS}, {"usage": {}}], Usage(input=100, output=5)),
        ([{"usage": {"prompt_tokens": 100.0}}, {"usage": {"completion_tokens": "5"}}], Usage(input=100, output=5)),
        ([{"x_groq": {"usage": COUNTS | {"total_tokens": 140}}}], Usage(input=100, output=40)),
        ([{"choices": [{"usage": COUNTS | {"cached_tokens": 60}}]}], Usage(100, 60, None, 5)),
        ([{"usage": COUNTS | {"prompt_cache_hit_tokens": 60}}], Usage(100, 60, None, 5)),
        (
            [{"usage": COUNTS | {"prompt_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 90}}}],
            Usage(100, 0, 90, 5),
        ),
    ],
)
def test_usage_is_found_wherever_it_is_and_unknown_is_not_zero(chunks, usage):
    assembler = Assembler("test:model")
    for chunk in chunks:
        assembler.add(json.dumps(chunk).encode())
    assert assembler.usage == usage
