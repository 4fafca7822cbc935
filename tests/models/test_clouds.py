"""Bedrock, Azure and Vertex AI: the real SDKs against fakes on loopback."""

import json
import os
import struct
from zlib import crc32

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from botharness.cli import main
from botharness.models import routes
from botharness.models.interface import ModelError, Route, ToolMessage, Usage, UserMessage
from botharness.models.providers import PROVIDERS
from tests.models.vendor_fakes import KEY, SIGNATURE, Gemini, Responses
from tests.models.wire import Refuse

CALL = [("read", '{"path":"a.txt"}')]


class Converse:
    @staticmethod
    def answer(text="", calls=()):
        def delta(index, **content):
            return "contentBlockDelta", {"contentBlockIndex": index, "delta": content}

        events = [("messageStart", {"role": "assistant"})]
        events += [delta(0, reasoningContent=each) for each in ({"text": "Hm."}, {"signature": SIGNATURE})]
        events.append(delta(1, text=text))
        for index, (name, arguments) in enumerate(calls, 2):
            start = {"toolUse": {"toolUseId": f"use_{index}", "name": name}}
            events.append(("contentBlockStart", {"contentBlockIndex": index, "start": start}))
            events += [delta(index, toolUse={"input": arguments}), ("contentBlockStop", {"contentBlockIndex": index})]
        usage = {"inputTokens": 30, "cacheReadInputTokens": 70, "outputTokens": 5, "totalTokens": 105}
        events += [("messageStop", {"stopReason": "tool_use" if calls else "end_turn"}), ("metadata", {"usage": usage})]
        return [aws_event(*each) for each in events]

    @staticmethod
    def refusal(status, message):
        kind = {401: "UnrecognizedClientException", 429: "ThrottlingException"}[status]
        return Refuse(status, {"message": message}, {"x-amzn-ErrorType": kind})


def aws_event(kind, content):
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in ((b":message-type", b"event"), (b":event-type", kind.encode()))
    )
    payload = json.dumps(content).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    message = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return message + struct.pack(">I", crc32(message))


CLOUDS = {
    "bedrock": (Converse, "", "authorization", "/model/global.anthropic.claude-sonnet-5-6/converse-stream"),
    "azure": (Responses, "gpt-6.2-sol", "authorization", "/openai/v1/responses"),
    "vertex": (Gemini, "", "x-goog-api-key", "/v1beta1/publishers/google/models/gemini-3.8-flash:streamGenerate"),
}


@pytest.fixture(autouse=True)
def _machine_without_credentials(monkeypatch, tmp_path, wire):
    """The SDKs read the process's own variables. With these they look for credentials nowhere but on loopback."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_")) or name.lower() == "no_proxy"]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("https_proxy", wire.url)


def variables(cloud, wire, key=KEY):
    provider = PROVIDERS[cloud]
    model = f"{cloud}:{CLOUDS[cloud][1]}"
    return {"BOTHARNESS_MODEL": model, provider.base_url_variable: f"{wire.url}/", provider.key_variable: key}


def failure(ask, **options):
    with pytest.raises(ModelError) as caught:
        ask(**options)
    return caught.value


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_round_trip_with_a_key_and_then_two_refusals(cloud, wire, asker):
    fake, _, header, path = CLOUDS[cloud]
    ask = asker(**variables(cloud, wire))
    wire.play(fake.answer("Looking.", CALL), fake.answer("Done."))
    reply = ask()
    assert (reply.text, reply.reasoning) == ("Looking.", "Hm.")
    assert [(call.name, call.arguments) for call in reply.calls] == CALL
    assert reply.usage == Usage(input=100, cached_input=70, cache_write=20 if cloud == "azure" else 0, output=5)
    assert wire.requests[0].url.startswith(wire.url + path)
    assert wire.requests[0].headers[header].removeprefix("Bearer ") == KEY
    assert ask(UserMessage("hi"), reply, ToolMessage(reply.calls[0].id, "contents")).text == "Done."
    assert SIGNATURE in json.dumps(wire.last)

    wire.play(fake.refusal(401, f"Unknown key {KEY}"), fake.refusal(429, "Slow down"))
    wrong, busy = failure(ask), failure(ask)
    assert (wrong.code, busy.code, len(wire.requests)) == ("model-auth", "model-busy", 4)
    assert wrong.message.endswith("Unknown key [redacted]")


def test_bedrock_signs_with_the_machines_credentials(wire, asker, monkeypatch):
    ask = asker(**variables("bedrock", wire, key=""))
    assert "aws configure" in failure(ask).message
    for name, value in {"ACCESS_KEY_ID": "MADEUP", "SECRET_ACCESS_KEY": KEY, "DEFAULT_REGION": "eu-west-1"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    wire.play(Converse.answer("Hello."))
    assert ask().text == "Hello."
    assert wire.requests[0].headers["authorization"].startswith("AWS4-HMAC-SHA256 Credential=MADEUP/")
    assert "/eu-west-1/bedrock/" in wire.requests[0].headers["authorization"]


def test_vertex_signs_in_with_a_service_account(wire, asker, tmp_path):
    ask = asker(**variables("vertex", wire, key=""))
    assert "gcloud auth" in failure(ask).message
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {"type": "service_account", "project_id": "tides", "client_email": "bot@example.org"}
    account |= {"private_key": key.decode(), "token_uri": f"{wire.url}/token"}
    (tmp_path / "GOOGLE_APPLICATION_CREDENTIALS").write_text(json.dumps(account))
    wire.pages["/token"] = Refuse(400, {"error": "invalid_grant"})
    assert failure(ask).code == "model-auth"
    wire.pages["/token"] = {"access_token": "made-up-token", "expires_in": 3600}
    wire.play(Gemini.answer("Hello."))
    assert ask().text == "Hello."
    assert "/projects/tides/locations/global/" in wire.requests[0].url
    assert wire.requests[0].headers["authorization"] == "Bearer made-up-token"


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_typed_address_gets_neither_the_key_nor_the_machines_credentials(cloud, wire, asker):
    ask = asker(**variables(cloud, wire))
    error = failure(ask, route=Route(provider=cloud, model="any", base_url=f"{wire.url}/other"))
    assert ("needs an API key" in error.message, wire.requests) == (True, [])


def test_addresses_as_people_have_them():
    for typed in ("/", "/openai/v1/", "/openai/deployments/mine/chat/completions?api-version=2025-01-01"):
        route = routes.make_route("azure", "mine", f"https://tides.example{typed}")
        assert route.base_url == "https://tides.example/openai/v1"
    route = routes.route_in({"BOTHARNESS_MODEL": "bedrock:", "AWS_REGION": "eu-west-1"})
    assert route.base_url == "https://bedrock-runtime.eu-west-1.amazonaws.com"
    route = routes.route_in({"BOTHARNESS_MODEL": "vertex:", "GOOGLE_CLOUD_LOCATION": "europe-west4"})
    assert route.base_url == "https://europe-west4-aiplatform.googleapis.com"


def test_the_terminal_tests_a_key_before_it_saves_it(wire, host_without_model, home):
    words = ["sign-in", "bedrock", "--address", wire.url, "--home", str(home)]
    wire.play(Converse.refusal(401, "Unknown key"), Converse.answer("OK"))
    assert CliRunner().invoke(main, words, input="wrong\n").exit_code
    assert "route" not in host_without_model.call("modelSettings")
    assert "now bedrock:global." in CliRunner().invoke(main, words, input=f"{KEY}\n").output
    host_without_model.call("modelTest", provider="bedrock", model="", baseUrl=wire.url)
    assert wire.requests[-1].headers["authorization"] == f"Bearer {KEY}"
