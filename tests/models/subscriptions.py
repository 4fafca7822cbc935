"""OpenAI's and GitHub's sign-in services on loopback, with every request of the vendors' SDKs led there."""

from contextlib import contextmanager
from importlib import import_module

import httpx2

from botharness.core.background import in_background
from botharness.models.vendors.transport import _Transport
from tests.tools.web.site import Site

JSON = "application/json"


def tokens(number):
    return {"access_token": f"access-token-{number}", "refresh_token": f"refresh-token-{number}", "account_id": "acct"}


@contextmanager
def vendors(monkeypatch):
    import_module("botharness.models.vendors.subscriptions")  # On a busy machine, this takes longer than a test waits.
    send = _Transport.handle_async_request
    with in_background(Site().serving()) as site:

        async def to_loopback(transport, request):
            url = request.url.copy_with(scheme="http", host="127.0.0.1", port=site.port)
            return await send(
                transport, httpx2.Request(request.method, url, headers=request.headers, stream=request.stream)
            )

        monkeypatch.setattr(_Transport, "handle_async_request", to_loopback)
        site.page(
            "/api/accounts/deviceauth/usercode", {"device_auth_id": "d", "user_code": "TEA-42", "interval": 1}, JSON
        )
        site.page("/oauth/token", tokens(1), JSON)
        yield site


def approve(site):
    site.page("/api/accounts/deviceauth/token", {"authorization_code": "c", "code_verifier": "v"}, JSON)
