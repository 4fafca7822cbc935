import json

import pytest

from botharness.models.interface import ModelError, UserMessage
from botharness.testing import Chat
from tests.hosts import HostThread
from tests.models.wire import Refuse, chat


@pytest.fixture
def to(wire, asker):
    wire.play(chat({"content": "OK"}))
    return lambda provider, **more: asker(
        BOTHARNESS_MODEL=f"{provider}:m", BOTHARNESS_BASE_URL=f"{wire.url}/v1", **more
    )


def listing(**fields):
    return {"data": [{"id": "other", "max_model_len": 1}, {"id": "m", **fields}]}


@pytest.mark.parametrize(
    ("provider", "pages"),
    [
        ("vllm", {"/v1/models": listing(max_model_len=32_000)}),
        ("compatible", {"/v1/models": listing(context_length=32_000)}),
        ("lmstudio", {"/api/v0/models": listing(loaded_context_length=32_000, max_context_length=131_072)}),
        (
            "compatible",
            {"/v1/models": listing(owned_by="llamacpp"), "/props": {"default_generation_settings": {"n_ctx": 32_000}}},
        ),
    ],
)
def test_what_a_server_tells_holds_through_a_restart(to, wire, provider, pages):
    wire.pages = pages
    to(provider)()
    assert to(provider).window() == 32_000
    assert to(provider, BOTHARNESS_CONTEXT_TOKENS="9000").window() == 9000
    assert to(provider, BOTHARNESS_CONTEXT_TOKENS="64000").window() == 32_000


def test_a_server_that_does_not_tell_still_answers(to):
    ask = to("compatible", BOTHARNESS_CONTEXT_TOKENS="500000")
    assert (ask().text, ask.window()) == ("OK", 500_000)


@pytest.mark.parametrize("provider", ["ollama", "compatible"])
def test_ollama_is_never_sent_a_prompt_that_it_would_cut_in_silence(to, wire, provider):
    running = []
    wire.pages = {
        "/v1/models": {"data": [{"id": "m:latest", "owned_by": "library"}]},
        "/api/ps": lambda _: {"models": running},
        "/api/show": {},
        "/api/create": Refuse(403, "No copies here"),
        "/api/generate": lambda _: running.append({"name": "m:latest", "context_length": 4096}) or {"done": True},
    }
    ask = to(provider)
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH") as caught:
        ask(UserMessage("word " * 5000))
    assert (caught.value.code, ask.window(), wire.requests) == ("context-overflow", 4096, [])
    assert ask().text == "OK"


def test_a_bot_on_a_small_ollama_is_compacted_and_carries_on(home, wire):
    def answer(request):
        if "tools" not in request.body:
            return chat({"content": "A summary."})
        arguments = json.dumps({"body": f"Answer {len(wire.requests)}", "then_sleep": True})
        return chat({"tool_calls": [{"function": {"name": "channel_send", "arguments": arguments}}]})

    wire.play(answer)
    wire.pages = {"/v1/models": {}, "/api/ps": {"models": [{"name": "m:latest", "context_length": 4096}]}}
    wire.pages["/api/show"] = {"parameters": "num_ctx 4096"}
    with HostThread(home, {"BOTHARNESS_MODEL": "ollama:m", "OLLAMA_BASE_URL": wire.url}) as host:
        bot = Chat(host)
        for _ in range(8):
            assert len(bot.ask("word " * 2000)) == 1
    assert max(len(json.dumps(request.body)) for request in wire.requests) < 4096 * 4
