"""Slack's Web API through its SDK, with each failure put in the seam's terms."""

from collections.abc import Awaitable
from functools import cached_property
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from botharness.core.sentences import Sentence, joined
from botharness.im.adapter import BadCredentials, Deferred, Failed, Unknown
from botharness.im.network import FAULTS, CallFailed, network_failure, new_session, proxy_for

_BAD_TOKEN = {
    "account_inactive",
    "invalid_auth",
    "missing_scope",
    "not_allowed_token_type",
    "not_authed",
    "token_expired",
    "token_revoked",
}
#: Slack says of these that part of the operation may have succeeded.
_UNCERTAIN = {"fatal_error", "internal_error"}
_PASSING = {"rate_limited", "ratelimited", "service_unavailable"}
_ADVICE = {
    "channel_not_found": Sentence("The channel is gone, or the app is not in it."),
    "is_archived": Sentence("The channel is archived."),
    "not_in_channel": Sentence("Invite the app to the channel."),
    "restricted_action": Sentence("The workspace does not let the app post there."),
}


class Api:
    def __init__(self, bot_token: str, app_token: str, base_url: str) -> None:
        self.bot_token = bot_token
        self.app_token = app_token
        self.base_url = base_url

    @cached_property
    def session(self) -> aiohttp.ClientSession:
        return new_session()

    @cached_property
    def web(self) -> AsyncWebClient:
        # The SDK's default handler repeats a request whose connection broke, which would post a message twice.
        client = AsyncWebClient(self.bot_token, self.base_url, session=self.session, retry_handlers=[])
        client.proxy = proxy_for(self.base_url)  # Its own choice ignores NO_PROXY.
        return client

    async def socket_url(self) -> str:
        """Good for one connection."""
        request = self.web.apps_connections_open(app_token=self.app_token)
        return str((await call_to_check("App-Level Token, which needs connections:write", request))["url"])


async def call(request: Awaitable[AsyncSlackResponse]) -> Any:
    """The answer, which reads like a dict. Raises `CallFailed`."""
    try:
        return await request
    except SlackApiError as error:
        raise _refusal(error.response) from None
    except FAULTS as error:
        raise network_failure("Slack", error) from None


async def call_to_check(token: str, request: Awaitable[AsyncSlackResponse]) -> Any:
    """For a call that any good token may make. `token` is its name on Slack's pages."""
    try:
        return await call(request)
    except CallFailed as failure:
        if failure.detail in _BAD_TOKEN:
            raise BadCredentials(
                "Slack refused the {token} ({detail}). Enter a new one.", token=token, detail=failure.detail
            ) from None
        raise


def _refusal(response: object) -> CallFailed:
    if not isinstance(response, AsyncSlackResponse):
        return CallFailed(Unknown(Sentence("Slack's answer could not be read.")))
    body = response.data if isinstance(response.data, dict) else {}
    code = str(body.get("error") or f"HTTP {response.status_code}")
    if response.status_code == 429 or code in _PASSING:
        wait = str(response.headers.get("Retry-After", ""))
        return CallFailed(
            Deferred(
                Sentence("Slack asks to wait ({error_code}).", error_code=code), int(wait) if wait.isdecimal() else 5
            ),
            code,
        )
    if code in _UNCERTAIN or not ("error" in body or 400 <= response.status_code < 500):
        return CallFailed(Unknown(Sentence("Slack had an error of its own ({error_code}).", error_code=code)), code)
    advice = _ADVICE.get(code, "")
    if code == "missing_scope":
        advice = Sentence("Add the scope {get} and reinstall the app.", get=body.get("needed"))
    return CallFailed(Failed(joined([Sentence("Slack refused ({code}).", code=code), advice])), code)
