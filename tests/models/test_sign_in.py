import pytest
from aiohttp import web
from click.testing import CliRunner

from botharness.cli.sign_in import sign_in
from botharness.core.errors import Refusal
from botharness.testing import wait_for
from tests.models.subscriptions import JSON, approve, tokens, vendors
from tests.models.vendor_fakes import Responses


@pytest.fixture
def site(monkeypatch):
    with vendors(monkeypatch) as site:
        yield site


def accept_only(site, token):
    async def answer(request):
        if request.headers["Authorization"] != f"Bearer {token}":
            return web.json_response({"error": {"message": "Expired"}}, status=401)
        events = Responses.answer("OK")
        return web.Response(
            body=events if isinstance(events, bytes) else b"".join(events), content_type="text/event-stream"
        )

    site.pages["/backend-api/codex/responses"] = answer


def ended(host):
    return wait_for(lambda: not (status := host.call("modelSignInStatus")["signIn"])["waiting"] and status)


def test_chatgpt_is_signed_in_to_from_the_terminal_and_its_refreshed_tokens_are_kept(host_without_model, site, home):
    host, route = host_without_model, {"provider": "openai-codex", "model": ""}
    with pytest.raises(Refusal, match="Sign in to ChatGPT"):
        host.call("modelSet", **route)
    approve(site)
    output = CliRunner().invoke(sign_in, ["chatgpt", "--home", str(home)], catch_exceptions=False).output
    assert "enter the code TEA-42" in output
    assert host.call("modelSettings")["route"]["provider"] == "openai-codex"

    accept_only(site, "access-token-2")
    site.page("/oauth/token", tokens(2), JSON)
    host.call("modelTest", **route)
    host.restart()
    site.page("/oauth/token", {"error": "invalid_grant"}, JSON, status=400)
    host.call("modelTest", **route)

    accept_only(site, "none")
    with pytest.raises(Refusal, match="Sign in again") as refused:
        host.call("modelTest", **route)
    assert refused.value.code == "model-auth"
    host.call("modelKeyRemove", provider="openai-codex")
    assert "token" not in (home / "secrets.json").read_text()


def test_copilot_needs_a_client_id_and_tells_of_a_refusal(host_without_model, site):
    host = host_without_model
    with pytest.raises(Refusal, match="client ID"):
        host.call("modelSignIn", provider="github-copilot")
    code = {"device_code": "d", "user_code": "POT-7", "verification_uri": "https://github.com/login/device"}
    site.page("/login/device/code", code | {"expires_in": 900, "interval": 1}, JSON)
    site.page("/login/oauth/access_token", {"error": "access_denied"}, JSON)
    assert host.call("modelSignIn", provider="github-copilot", clientId="mine")["signIn"]["code"] == "POT-7"
    assert "access_denied" in ended(host)["problem"]

    site.page("/login/oauth/access_token", {"access_token": "copilot-token", "token_type": "bearer", "scope": ""}, JSON)
    host.call("modelSignIn", provider="github-copilot", clientId="mine")
    assert "problem" not in ended(host)
    chunk = '{"id":"1","model":"gpt","choices":[{"index":0,"delta":{"content":"OK"},"finish_reason":"stop"}]}'
    site.page("/chat/completions", f"data: {chunk}\n\ndata: [DONE]\n\n", "text/event-stream")
    host.call("modelTest", provider="github-copilot", model="")
    assert site.requests[-1][0].headers["Authorization"] == "Bearer copilot-token"
