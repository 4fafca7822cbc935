"""What our adapter sends to each kind of Chat Completions server, and how it takes their faults."""

import json
import re
from itertools import pairwise

import pytest
from msgspec.structs import replace

from botharness.models import faults
from botharness.models.interface import Call, Image, ModelError, Reply, ToolMessage, UserMessage
from tests.models.wire import Forever, Refuse, chat, sse

KEY = "server-key-0123456789"
HI, OK = UserMessage("hi"), chat({"content": "OK"})
CALL = {"index": 0, "id": "call_1", "function": {"name": "read", "arguments": "{}"}}


@pytest.fixture
def to(wire, asker):
    def start(provider, model="m"):
        prefix = "BOTHARNESS" if provider == "compatible" else provider.upper()
        variables = {f"{prefix}_API_KEY": KEY, f"{prefix}_BASE_URL": f"{wire.url}/v1"}
        return asker(BOTHARNESS_MODEL=f"{provider}:{model}", **variables)

    wire.play(OK)
    return start


def step(*images, author="other:m", call_id="toolu_0123456789"):
    reply = Reply(calls=(Call(call_id, "read", "{}"), Call("b", "read", "{}")), reasoning=author, author=author)
    return [reply, ToolMessage(call_id, "first", images), ToolMessage("b", "second")]


def refuse(status, message, **headers):
    return Refuse(status, {"error": {"message": message}}, headers)


def failure(ask):
    with pytest.raises(ModelError) as caught:
        ask()
    return caught.value


def test_reasoning_goes_back_only_to_the_provider_that_needs_and_made_it(to, wire):
    history = [HI, *step(author="deepseek:other"), *step(author="vllm:m")]
    for provider, replayed in [("deepseek", ["deepseek:other", ""]), ("vllm", [None, None])]:
        to(provider)(*history)
        assert [each.get("reasoning_content") for each in wire.last["messages"] if "tool_calls" in each] == replayed


def test_signed_reasoning_goes_back_whole_and_only_to_its_author(to, wire):
    pieces = [
        {"type": "reasoning.text", "index": 0, **more} for more in ({"text": "H"}, {"text": "m"}, {"signature": "S"})
    ]
    signed_call = {"tool_calls": [CALL]}, {"tool_calls": [{"index": 0, "extra_content": {"google": "G"}}]}
    wire.play(chat(*({"reasoning_details": [piece]} for piece in pieces), *signed_call), OK)
    ask = to("openrouter")
    history = [HI, ask(), ToolMessage("call_1", "contents")]
    ask(*history)
    replayed = wire.last["messages"][2]
    assert replayed["reasoning_details"] == [{"type": "reasoning.text", "index": 0, "text": "Hm", "signature": "S"}]
    assert replayed["tool_calls"][0]["extra_content"] == {"google": "G"}
    to("vllm")(*history)
    assert not re.search("reasoning_details|extra_content", json.dumps(wire.last))


def test_call_ids_fit_the_reader_and_stay_the_same_as_the_history_grows(to, wire):
    ask, history = to("mistral"), [HI, *step(), *step(author="mistral:m")]
    ask(*history)
    before = wire.last["messages"]
    ids = [call["id"] for message in before for call in message.get("tool_calls", ())]
    assert ids == [message["tool_call_id"] for message in before if message["role"] == "tool"]
    assert len({each for each in ids if re.fullmatch("[a-zA-Z0-9]{9}", each)}) == 4
    ask(*history, *step())
    assert wire.last["messages"][: len(before)] == before


@pytest.mark.parametrize(
    ("provider", "effort", "sent"),
    [
        ("deepseek", "none", {"thinking": {"type": "disabled"}}),
        ("deepseek", "max", {"thinking": {"type": "enabled"}, "reasoning_effort": "max"}),
        ("openrouter", "low", {"reasoning": {"effort": "low"}}),
        ("vllm", "high", {"reasoning_effort": "high"}),
        ("vllm", None, {}),
    ],
)
def test_effort_is_sent_in_the_servers_words(to, wire, provider, effort, sent):
    ask = to(provider)
    ask(route=replace(ask.models.route, effort=effort))
    assert {key: value for key, value in wire.last.items() if re.match("thinking|reasoning", key)} == sent


def test_claude_behind_a_gateway_is_told_what_to_cache(to, wire):
    to("openrouter", "anthropic/claude-sonnet-5.6")(HI, *step())
    assert ["cache_control" in json.dumps(each) for each in wire.last["messages"]] == [True, False, False, False, True]


def test_an_image_follows_the_results_of_its_step(to, wire):
    to("vllm")(HI, *step(Image("image/png", b"cat")))
    assert [message["role"] for message in wire.last["messages"][-3:]] == ["tool", "tool", "user"]
    assert wire.last["messages"][-1]["content"][1]["image_url"]["url"] == "data:image/png;base64,Y2F0"


@pytest.mark.parametrize(
    "refusal",
    [
        refuse(400, "unknown variant, expected `text`"),
        refuse(404, "No endpoints found that support image input"),
        refuse(500, "image input is not supported - hint: you may need to provide the mmproj"),
    ],
)
def test_a_refused_image_is_left_out_from_then_on_and_others_are_still_shown(to, wire, refusal):
    wire.play(lambda request: refusal if "YmFk" in json.dumps(request.body) else OK)
    ask, history = to("vllm"), [HI, *step(Image("image/png", b"bad"))]
    assert ask(*history).text == "OK"
    assert "image is left out" in wire.last["messages"][3]["content"]
    ask(*history, *step(Image("image/png", b"cat")))
    assert len(wire.requests) == 3
    assert "Y2F0" in json.dumps(wire.last)


def test_a_picky_server_is_learnt_once(to, wire):
    def answer(request):
        messages = request.body["messages"]
        if "stream_options" in request.body:
            return Refuse(422, {"detail": [{"loc": ["body", "stream_options"], "msg": "Extra inputs not permitted"}]})
        if any(second["role"] == "user" and first["role"] in ("user", "tool") for first, second in pairwise(messages)):
            return refuse(500, "Conversation roles must alternate user/assistant/user/assistant/...")
        if any(each["role"] == "assistant" and "reasoning_content" not in each for each in messages):
            return refuse(400, "The reasoning_content in the thinking mode must be passed back to the API.")
        return OK

    wire.play(answer)
    ask, history = to("compatible"), [UserMessage("one"), UserMessage("two"), *step(), HI]
    for _ in range(2):
        assert ask(*history).text == "OK"
    assert len(wire.requests) == 5
    assert wire.last["messages"][1]["content"] == "one\n\ntwo"


def test_an_answer_that_is_not_streamed_is_understood(to, wire):
    calls = [{"function": {"name": "read", "arguments": {"n": n}}} for n in (1, 2)]
    wire.play({"choices": [{"message": {"content": "Hi", "tool_calls": calls}}], "usage": {"prompt_tokens": 9}})
    reply = to("vllm")()
    assert (reply.text, [call.arguments for call in reply.calls], reply.usage.input) == (
        "Hi",
        ['{"n":1}', '{"n":2}'],
        9,
    )


@pytest.mark.parametrize("filler", [b"", b": keep-alive\n\n", b'data: {"choices":[{"delta":{"content":""}}]}\n\n'])
def test_a_stalled_stream_times_out(to, wire, monkeypatch, filler):
    monkeypatch.setattr("botharness.models.server.LOCAL_SILENCE_SECONDS", 0.15)
    wire.play([OK[0], Forever(filler)])
    error = failure(to("vllm"))
    assert error.transient
    assert "stopped answering" in error.message


def test_a_stream_that_is_left_open_after_its_end_is_complete(to, wire):
    wire.play([*OK, b"data: [DONE]\n\n", Forever(b": ping\n\n")])
    assert to("vllm")().text == "OK"


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (chat({"content": "So"}, finish="content_filter"), "model-refused"),
        (chat({"refusal": "I cannot."}), "model-refused"),
        (chat({"content": "So"}, finish="insufficient_system_resource"), "model-unavailable"),
        (sse({"error": {"code": "429", "message": "Busy"}}), "model-busy"),
        (sse({"object": "error", "code": 400, "message": "maximum context length"}), "context-overflow"),
        (
            [b'error: {"code": 400, "message": "the request exceeds the available context size"}\n\n'],
            "context-overflow",
        ),
    ],
)
def test_a_failed_stream_names_its_cause_and_what_it_used(to, wire, answer, code):
    wire.play(sse({"usage": {"prompt_tokens": 9}}) + answer)
    error = failure(to("vllm"))
    assert (error.code, error.usage.input) == (code, 9)


@pytest.mark.parametrize(
    ("said", "window"),
    [
        ("This model's maximum context length is 8192 tokens. However, you requested 9000", 8192),
        ("prompt is too long: 210000 tokens > 200000 maximum", 200_000),
        ("This model's maximum prompt length is 131072 but the request contains 140000 tokens.", 131_072),
        ("request (5000 tokens) exceeds the available context size (4096 tokens), try increasing it", 4096),
        ("However, the model is loaded with context length of only 4096 tokens, which is not enough.", 4096),
        ("The decoder prompt (length 9000) is longer than the maximum model length of 8192.", 8192),
        ("Your request exceeded model token limit: 262144", 262_144),
        ("Please reduce the length of the messages or completion.", 128_000),
        ("Range of input length should be [1, 129024]", 128_000),
    ],
)
def test_each_vendors_overflow_is_recognised_and_teaches_the_window(to, wire, said, window):
    wire.play(refuse(400, said))
    ask = to("compatible")
    assert (failure(ask).code, ask.window()) == ("context-overflow", window)


@pytest.mark.parametrize(
    ("asked", "seconds"),
    [
        ("2.5", 2.5),
        ("Sat, 02 Jan 2027 00:01:00 GMT", 60),
        ("Fri, 01 Jan 2027 00:00:00 GMT", 0),
        ("nan", None),
        ("", None),
    ],
)
def test_retry_after_is_seconds_or_a_date(asked, seconds):
    assert faults.retry_after_in({"retry-after": asked, "date": "Sat, 02 Jan 2027 00:00:00 GMT"}) == seconds


def test_no_part_of_a_key_survives_where_a_long_error_is_cut(to, wire):
    ask = to("vllm")
    for padding in range(3):
        wire.play(refuse(429, "." * padding * 7 + KEY * 100, **{"Retry-After": "3"}))
        error = failure(ask)
        assert (KEY[:4] in error.message, len(error.message) < 800, error.retry_after) == (False, True, 3)
