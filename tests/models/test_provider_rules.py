"""Each stand-in enforces a rule that a real provider has, and refuses in that provider's words."""

import json
import random

import pytest

from botharness.models.interface import Call, ModelError, Reply, Route, ToolMessage, UserMessage
from botharness.models.server import LOCAL_SILENCE_SECONDS, SILENCE_SECONDS, Server
from botharness.testing import Chat
from tests.hosts import HostThread
from tests.models.vendor_fakes import Anthropic, Gemini, Responses, environment
from tests.models.wire import Refuse, chat, sse

OK = chat({"content": "OK"})


def variables(provider, wire, model="m"):
    name = provider.upper()
    return {"BOTHARNESS_MODEL": f"{provider}:{model}", f"{name}_BASE_URL": wire.url, f"{name}_API_KEY": "k" * 20}


def refusal(status, message, /, **more):
    return Refuse(status, {"error": {"message": message, **more}})


def failure(ask, *messages):
    with pytest.raises(ModelError) as caught:
        ask(*messages)
    return caught.value


def google_quota(quota, value):
    failed = {"@type": "type.googleapis.com/google.rpc.QuotaFailure"}
    failed["violations"] = [{"quotaId": f"GenerateContent{quota}-FreeTier", "quotaValue": str(value)}]
    said = "You exceeded your current quota, please check your plan and billing details."
    return refusal(429, said, code=429, status="RESOURCE_EXHAUSTED", details=[failed])


@pytest.mark.parametrize("status", [413, 429])
def test_a_conversation_goes_on_under_a_cap_on_tokens_a_minute(home, wire, status):
    refused = []

    def answer(request):
        if (size := len(json.dumps(request.body)) // 4) > 6000:
            refused.append(size)
            return refusal(status, f"Request too large on tokens per minute (TPM): Limit 6000, Requested {size}.")
        return OK

    wire.play(answer)
    with HostThread(home, variables("groq", wire)) as host:
        bot = Chat(host)
        assert [bot.ask("word " * 400) for _ in range(20)] == [["OK"]] * 20
    assert len(refused) == 1


def test_geminis_cap_is_an_overflow_only_for_a_request_that_could_never_pass(asker, wire):
    wire.play(google_quota("InputTokensPerModelPerMinute", 12_000))
    ask = asker(**environment(Gemini, wire.url))
    assert (failure(ask).code, ask.window()) == ("model-busy", 12_000)
    assert failure(ask, UserMessage("word " * 12_000)).code == "context-overflow"


@pytest.mark.parametrize(
    ("provider", "answer", "code"),
    [
        ("groq", refusal(429, "Allocated quota exceeded.", code="insufficient_quota"), "model-busy"),
        ("groq", refusal(429, "You exceeded your current quota.", code="insufficient_quota"), "model-balance"),
        ("google", google_quota("RequestsPerDayPerProjectPerModel", 20), "model-busy"),
        (
            "zai",
            refusal(429, "Usage limit reached for 5 hour. Your limit will reset at 19:06", code="1308"),
            "model-busy",
        ),
        ("zai", refusal(429, "Insufficient balance or no resource package.", code="1113"), "model-balance"),
    ],
)
def test_a_limit_that_resets_is_not_an_empty_balance(asker, wire, provider, answer, code):
    wire.play(answer)
    ask = asker(**environment(Gemini, wire.url) if provider == "google" else variables(provider, wire))
    assert failure(ask).code == code


def test_a_small_balance_buys_a_shorter_answer_until_it_is_topped_up(asker, wire):
    def answer(request):
        asked = request.body.get("max_tokens", 64_000)
        return (
            OK
            if asked <= credit
            else refusal(402, f"You requested up to {asked} tokens, but can only afford {credit}.")
        )

    wire.play(answer)
    ask, credit = asker(**variables("openrouter", wire)), 20_000
    assert ask().text == "OK"
    credit = 40
    assert failure(ask).code == "model-balance"
    credit = 10**6
    assert (ask().text, "max_tokens" in wire.last) == ("OK", False)


def test_a_model_that_must_reason_reasons_little(asker, wire):
    refused = refusal(400, "Reasoning is mandatory for this endpoint and cannot be disabled.")
    wire.play(lambda request: refused if request.body["reasoning"]["effort"] == "none" else OK)
    ask = asker(**variables("openrouter", wire))
    for _ in range(2):
        ask(route=Route("openrouter", "m", effort="none"))
    assert [each.body["reasoning"]["effort"] for each in wire.requests] == ["none", "low", "low"]


def test_a_router_that_may_pick_gemini_gets_no_cache_mark_at_the_end_or_on_a_result(asker, wire):
    wire.play(OK)
    history = [UserMessage("hi"), Reply(calls=(Call("c", "read", "{}"),)), ToolMessage("c", "x"), UserMessage("and?")]
    asker(**variables("openrouter", wire, "openrouter/auto"))(*history)
    assert ["cache_control" in json.dumps(each) for each in wire.last["messages"]] == [True, True, False, False, False]


@pytest.mark.parametrize("provider", ["mistral", "openai"])
def test_the_requests_of_a_conversation_share_a_cache_key(asker, wire, provider):
    wire.play(OK if provider == "mistral" else Responses.answer("OK"))
    ask = asker(**variables(provider, wire))
    ask(UserMessage("one"), ask(UserMessage("one")), UserMessage("two"))
    first, second = (each.body["prompt_cache_key"] for each in wire.requests)
    assert first == second


@pytest.mark.parametrize("streamed", [False, True])
def test_a_call_that_groq_rejects_goes_back_to_the_model_with_the_reason(home, wire, streamed):
    def answer(request):
        if "Failed to call a function" in json.dumps(request.body):
            return OK
        error = {
            "message": "Failed to call a function.",
            "code": "tool_use_failed",
            "failed_generation": "<function=re",
        }
        return sse({"error": error}) if streamed else Refuse(400, {"error": error})

    wire.play(answer)
    with HostThread(home, variables("groq", wire)) as host:
        assert (Chat(host).ask("hi"), len(wire.requests)) == (["OK"], 2)


def test_a_sound_call_to_a_tool_that_groq_was_not_told_of_is_kept(asker, wire):
    written = json.dumps({"name": "goal_list", "arguments": {"goal_id": "g"}})
    wire.play(refusal(400, "Not in request.tools", code="tool_use_failed", failed_generation=written))
    (call,) = asker(**variables("groq", wire))().calls
    assert (call.name, call.arguments, call.flaw) == ("goal_list", '{"goal_id":"g"}', None)


def test_text_survives_being_cut_anywhere_in_utf16(asker, wire):
    ask, chance, written = asker(**variables("groq", wire)), random.Random(1), "a😀\\ud83d 🌧🌧 晴"
    units = written.encode("utf-16-le")
    for _ in range(20):
        cuts = sorted(chance.sample(range(2, len(units), 2), 5))
        pieces = (
            units[a:b].decode("utf-16-le", "surrogatepass") for a, b in zip([0, *cuts], [*cuts, None], strict=True)
        )
        wire.play(chat({"reasoning_content": "Hm \ud83d"}, *({"content": piece} for piece in pieces)))
        assert ask().text == written


@pytest.mark.parametrize("vendor", [Anthropic, Responses, Gemini])
def test_half_an_emoji_from_a_vendor_is_dropped(asker, wire, vendor):
    wire.play(vendor.answer("Sunny\ud83d"))
    assert asker(**environment(vendor, wire.url))().text == "Sunny"


def test_half_an_emoji_in_an_argument_is_dropped():
    assert Call.checked("c", "send", '{"body": "Hi\\ud83d"}', cut_off=False) == Call("c", "send", '{"body": "Hi"}')


def test_only_a_server_on_the_users_own_network_may_be_silent_for_long():
    hosts = ["127.0.0.1:8080", "localhost", "192.168.1.4", "studio.local", "api.example.com"]
    patience = [Server(http=None, base_url=f"http://{host}/v1", api_key=None).patience for host in hosts]
    assert patience == [*[LOCAL_SILENCE_SECONDS] * 4, SILENCE_SECONDS]
