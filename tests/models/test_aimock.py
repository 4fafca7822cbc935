"""A real Host against aimock, a mock of the vendors' APIs that others wrote."""

import json
import re
import subprocess

import pytest

from botharness.models.interface import ModelError, UserMessage
from botharness.testing import Chat, wait_for
from tests.downloads import npm_package
from tests.hosts import HostThread
from tests.models.vendor_fakes import VENDORS, environment

USAGE = {"input_tokens": 120, "output_tokens": 7, "promptTokenCount": 120, "candidatesTokenCount": 7}
WRITE = [{"name": "write", "arguments": {"path": name, "content": "Likes tea."}} for name in ("a.md", "b.md")]
SEND = [{"name": "channel_send", "arguments": {"body": "Noted, 好的.", "then_sleep": True}}]
FIXTURES = [
    {"match": {"userMessage": "cut"}, "response": {"toolCalls": SEND}, "truncateAfterChunks": 1, "latency": 5},
    {
        "match": {"userMessage": "busy"},
        "response": {"error": {"message": "Slow down", "type": "rate_limit_error"}, "status": 429, "retryAfter": 7},
    },
    {"match": {"hasToolResult": True}, "response": {"toolCalls": SEND}},
    {"match": {}, "response": {"content": "On it.", "reasoning": "Save it.", "toolCalls": WRITE, "usage": USAGE}},
]


@pytest.fixture(scope="module")
def aimock(tmp_path_factory):
    llmock = npm_package("@copilotkit/aimock@1.44") / ".bin/llmock"
    fixtures = tmp_path_factory.mktemp("aimock") / "fixtures.json"
    fixtures.write_text(json.dumps({"fixtures": FIXTURES}))
    command = [llmock, "--host", "127.0.0.1", "--port", "0", "--fixtures", fixtures]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127.0.0.1:\d+", line)))
        finally:
            server.kill()


@pytest.fixture(params=VENDORS, ids=lambda vendor: vendor.id)
def variables(request, aimock):
    return environment(request.param, aimock)


def test_a_vendors_key_alone_gives_a_bot_that_works(variables, home):
    with HostThread(home, variables) as host:
        chat = Chat(host)
        chat.say("I like tea")
        assert wait_for(chat.replies, seconds=60) == ["Noted, 好的."]  # The first use imports an SDK.
    assert [(chat.memory / name).read_text() for name in ("a.md", "b.md")] == ["Likes tea."] * 2


def test_thinking_text_calls_and_usage_are_told_apart(variables, asker):
    reply = asker(**variables)()
    assert (reply.text, reply.reasoning) == ("On it.", "Save it.")
    assert [json.loads(call.arguments) for call in reply.calls] == [call["arguments"] for call in WRITE]
    assert (reply.usage.input, reply.usage.output) == (120, 7)


@pytest.mark.parametrize(("said", "code", "wait"), [("cut", "model-unavailable", None), ("busy", "model-busy", 7)])
def test_faults_pass(variables, asker, said, code, wait):
    with pytest.raises(ModelError) as caught:
        asker(**variables)(UserMessage(said))
    assert (caught.value.code, caught.value.transient, caught.value.retry_after) == (code, True, wait)
