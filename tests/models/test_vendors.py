"""Anthropic, OpenAI Responses and Gemini: the real SDKs against strict fakes."""

import json
import subprocess
import sys
from base64 import b64encode

import pytest
from msgspec.structs import replace

from botharness.models.interface import Call, Image, ModelError, Reply, Route, ToolMessage, Usage, UserMessage
from botharness.testing import Chat, wait_for
from tests.hosts import HostThread
from tests.models.vendor_fakes import KEY, SIGNATURE, VENDORS, Anthropic, Gemini, Responses, environment
from tests.models.wire import Forever, chat

HI = UserMessage("hi")
TWO_CALLS = [("read", '{"path":"a.txt"}'), ("read", '{"path":"b.txt"}')]
PICTURE = Image("image/png", b"pretend picture")


@pytest.fixture(params=VENDORS, ids=lambda vendor: vendor.id)
def vendor(request, wire):
    wire.check = request.param.check
    return request.param


@pytest.fixture
def ask(vendor, wire, asker):
    return asker(**environment(vendor, wire.url))


def results(reply, **more):
    return [ToolMessage(call.id, "contents", **more) for call in reply.calls]


def failure(ask):
    with pytest.raises(ModelError) as caught:
        ask()
    return caught.value


def test_a_round_trip_with_parallel_calls_thinking_and_cache_buckets(vendor, wire, ask):
    wire.play(vendor.answer("Looking.", TWO_CALLS), vendor.answer("Done."))
    reply = ask()
    assert (reply.text, reply.reasoning) == ("Looking.", "Hm.")
    assert [(call.name, call.arguments) for call in reply.calls] == TWO_CALLS
    assert reply.usage == Usage(input=100, cached_input=70, cache_write=0 if vendor is Gemini else 20, output=5)
    assert KEY in wire.requests[0].headers[vendor.key_header]
    assert "Be brief." in json.dumps(wire.last)
    assert ask.drafts[-1] == [arguments for _, arguments in TWO_CALLS]
    assert vendor is Gemini or ['{"path":'] in ask.drafts

    assert ask(HI, reply, *results(reply), UserMessage("and then?")).text == "Done."
    assert SIGNATURE in json.dumps(wire.last)
    assert ask.window() >= 1_000_000


def test_a_history_from_other_providers_is_accepted_without_their_reasoning(vendor, wire, ask):
    def step(author, call_id):
        calls = (Call.checked(call_id, "functions.read", "{}", cut_off=False), Call("x" * 80, "read", "{}"))
        reply = Reply(text="\n", calls=calls, reasoning="FOREIGN", author=author, opaque="FOREIGN")
        return [reply, ToolMessage(call_id, ""), ToolMessage("x" * 80, "ok")]

    wire.play(vendor.answer("Fine."))
    empty = Reply(author="deepseek:m", reasoning="FOREIGN")
    history = [HI, HI, *step("moonshotai:m", "functions.read:0"), HI, empty, HI, *step("ollama:m", "functions.read:0")]
    assert ask(*history).text == "Fine."
    assert "FOREIGN" not in json.dumps(wire.last)


def test_reasoning_that_is_no_longer_accepted_is_left_out(vendor, wire, ask):
    def answer(request):
        stale = SIGNATURE in json.dumps(request.body)
        return vendor.refusal(400, "Invalid `signature` in `thinking` block") if stale else vendor.answer("Fine.")

    wire.play(vendor.answer(calls=TWO_CALLS), answer)
    reply = ask()
    for _ in range(2):
        assert ask(HI, reply, *results(reply)).text == "Fine."
    assert len(wire.requests) == 4


def test_an_image_in_a_result_is_shown(vendor, wire, ask):
    wire.play(vendor.answer(calls=TWO_CALLS), vendor.answer("A cat."))
    reply = ask()
    ask(HI, reply, *results(reply, images=(PICTURE,)))
    assert json.dumps(wire.last).count(b64encode(PICTURE.data).decode()) == 2


def test_effort_is_sent(vendor, wire, ask):
    wire.play(vendor.answer("Fine."))
    ask(route=replace(ask.models.route, effort="low"))
    assert '"low"' in json.dumps(wire.last).lower()
    ask(route=replace(ask.models.route, effort="none"))
    ask()
    assert '"low"' not in json.dumps(wire.last).lower()


def test_text_alone_can_be_asked_for_and_a_summary_needs_no_tools(vendor, wire, ask):
    wire.play(vendor.answer(calls=TWO_CALLS), vendor.answer("Hi"))
    reply = ask()
    assert ask(HI, reply, *results(reply), HI, may_call=False).text == "Hi"
    assert "none" in json.dumps(wire.last["toolConfig" if vendor is Gemini else "tool_choice"]).lower()
    ask(tools=())
    assert not wire.last.get("tools")


def test_anthropic_is_asked_to_cache_and_to_stream_arguments(wire, asker):
    wire.play(Anthropic.answer("Fine."))
    asker(**environment(Anthropic, wire.url))()
    assert "cache_control" in wire.last["system"][-1]
    assert "cache_control" in wire.last or "cache_control" in wire.last["messages"][-1]["content"][-1]
    assert wire.last["tools"][0]["eager_input_streaming"]


@pytest.mark.parametrize("ending", ["error", "nothing", "garbage", "keep-alives"])
def test_a_stream_that_does_not_end_well_is_a_passing_fault(vendor, wire, ask, ending, monkeypatch):
    wire.play(vendor.answer("Warm."))
    ask()
    monkeypatch.setattr("botharness.models.server.LOCAL_SILENCE_SECONDS", 0.25)
    endings = {"error": vendor.overloaded, "garbage": [b"data: {oops\n\n"], "keep-alives": [Forever(vendor.keep_alive)]}
    wire.play(vendor.answer(calls=TWO_CALLS)[:-2] + endings.get(ending, []))
    error = failure(ask)
    assert (error.transient, len(wire.requests)) == (True, 2)
    assert {"error": "Overloaded", "keep-alives": "stopped answering"}.get(ending, "") in error.message
    assert (error.usage and error.usage.input) == (100 if vendor is Anthropic else None)


@pytest.mark.parametrize("vendor", [Anthropic, Responses], indirect=True)
def test_a_server_on_this_machine_may_be_silent_for_an_hour(vendor, wire, ask):
    wire.play(vendor.answer("Done."))
    ask()
    assert float(wire.requests[0].headers["x-stainless-read-timeout"]) == 3600


def test_a_cut_call_is_flawed_and_a_filtered_answer_is_refused(vendor, wire, ask):
    wire.play(vendor.answer(calls=TWO_CALLS, finish="length"), vendor.answer("No", finish="filter"))
    assert [bool(call.flaw) for call in ask().calls] == [False, True]
    error = failure(ask)
    assert (error.code, error.transient, error.usage.input) == ("model-refused", False, 100)


def test_a_refusal_is_told_once_with_its_cause(vendor, wire, ask):
    too_long = {
        Anthropic: "prompt is too long: 210000 tokens > 200000 maximum",
        Responses: "Your input exceeds the context window of this model.",
        Gemini: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    }
    dates = {"Date": "Sat, 02 Jan 2027 00:00:00 GMT", "Retry-After": "Sat, 02 Jan 2027 00:00:42 GMT"}
    for refusal, code, wait in [
        (vendor.refusal(401, f"Bad key {KEY}"), "model-auth", None),
        (vendor.refusal(429, "Slow down", **dates), "model-busy", 42),
        (vendor.refusal(529, "Overloaded"), "model-unavailable", None),
        (vendor.refusal(400, "Your credit balance is too low"), "model-balance", None),
        (vendor.refusal(400, too_long[vendor]), "context-overflow", None),
    ]:
        wire.requests.clear()
        wire.play(refusal)
        error = failure(ask)
        assert (error.code, error.retry_after, len(wire.requests)) == (code, wait, 1)
        assert refusal.body["error"]["message"].replace(KEY, "[redacted]") in error.message


@pytest.mark.parametrize("provider", ["moonshotai", "zai"])
def test_other_vendors_go_through_pydantic_ai_too(wire, asker, provider):
    ask = asker(**{f"{provider.upper()}_API_KEY": KEY, f"{provider.upper()}_BASE_URL": f"{wire.url}/v1"})
    call = {"index": 0, "id": "functions.read:0", "type": "function", "function": {"name": "read", "arguments": "{}"}}
    wire.play(chat({"reasoning_content": "Hm."}, {"tool_calls": [call]}, finish="tool_calls"), chat({"content": "OK"}))
    reply = ask()
    assert reply.usage is None
    assert ask(HI, reply, *results(reply), route=Route(provider, ask.models.route.model, effort="high")).text == "OK"
    assert wire.last["messages"][2]["reasoning_content"] == "Hm."


def test_a_bot_keeps_its_signed_reasoning_through_a_restart_and_a_broken_stream(vendor, wire, home):
    def send(body):
        return vendor.answer(calls=[("channel_send", json.dumps({"body": body, "then_sleep": True}))])

    wire.play(send("WRONG")[:-2] + vendor.overloaded, send("One"), send("Two"))
    with HostThread(home, environment(vendor, wire.url)) as host:
        bot = Chat(host)
        bot.say("first")
        assert wait_for(bot.replies, seconds=60) == ["One"]  # The first use imports an SDK.
        host.restart()
        bot.say("second")
        wait_for(lambda: bot.replies() == ["One", "Two"])
    assert SIGNATURE in json.dumps(wire.last)
    assert "WRONG" not in json.dumps(wire.last)


def test_stop_hangs_up_on_a_vendor_in_mid_stream(vendor, wire, ask):
    wire.play([*vendor.answer(calls=TWO_CALLS)[:-1], Forever(vendor.keep_alive)])
    asking = ask.start()
    wait_for(lambda: ask.drafts, seconds=60)
    asking.cancel()
    wait_for(lambda: wire.streaming == 0)


def test_the_sdk_of_the_default_route_is_loaded_before_the_first_message(wire, asker):
    ask = asker(**environment(Anthropic, wire.url))
    ask.run(ask.models.start()).result()
    wait_for(lambda: ask.window() >= 1_000_000, seconds=60)  # Only its profile knows that.
    assert not wire.requests


def test_no_sdk_is_imported_until_it_is_used():
    program = "import sys, botharness.app.host; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pydantic", "pydantic_ai", "anthropic", "openai", "httpx2"} & set(loaded)
