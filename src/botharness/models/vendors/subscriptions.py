"""ChatGPT and GitHub Copilot plans, through Pydantic AI's sign-ins and providers. Import it on a thread."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import msgspec
from httpx2 import AsyncClient, HTTPError
from pydantic_ai.exceptions import ModelAPIError, UserError
from pydantic_ai.models.openai_codex import OpenAICodexModel
from pydantic_ai.providers.github_copilot import GitHubCopilotOAuthFlow
from pydantic_ai.providers.openai_codex import OpenAICodexCredentials, OpenAICodexDeviceOAuthFlow, OpenAICodexProvider

from botharness.core.secrets import Secrets
from botharness.models.interface import Route
from botharness.models.server import Server
from botharness.models.vendors.clients import Connected

#: What a sign-in raises when it is refused, expires, or cannot reach the vendor.
FAILURES = (UserError, ModelAPIError, HTTPError)


class DeviceCode(NamedTuple):
    url: str
    code: str
    #: Waits for the Human's approval, and returns the credentials as text.
    approved: Callable[[], Awaitable[str]]


async def begin_chatgpt(http: AsyncClient) -> DeviceCode:
    flow = OpenAICodexDeviceOAuthFlow(http_client=http)
    begun = await flow.start()

    async def approved() -> str:
        return msgspec.json.encode(await flow.wait_for_authorization()).decode()

    return DeviceCode(begun.verification_uri, begun.user_code, approved)


async def begin_copilot(http: AsyncClient, client_id: str) -> DeviceCode:
    flow = GitHubCopilotOAuthFlow(client_id=client_id, http_client=http)
    begun = await flow.start()

    async def approved() -> str:
        return (await flow.wait_for_authorization()).access_token

    return DeviceCode(begun.verification_uri, begun.user_code, approved)


class ChatGpt:
    """One sign-in. All its models share a provider, because a refresh token works only once."""

    def __init__(self, server: Server, http: AsyncClient, secrets: Secrets, secret: str) -> None:
        self._secrets = secrets
        self._secret = secret
        self._provider = OpenAICodexProvider(credential_source=self, base_url=server.base_url, http_client=http)
        self._provider.client.max_retries = 0
        _ = self._provider.client.responses

    def connect(self, route: Route) -> Connected:
        return OpenAICodexModel(route.model, provider=self._provider), {}

    async def load(self) -> OpenAICodexCredentials:
        if not (stored := self._secrets.get(self._secret)):
            raise UserError("The sign-in has ended. Sign in again.")
        return self._guarded(msgspec.json.decode(stored, type=OpenAICodexCredentials))

    async def save(self, credentials: OpenAICodexCredentials) -> None:
        if self._secrets.get(self._secret):  # Not after a sign-out.
            await self._secrets.save(self._secret, msgspec.json.encode(self._guarded(credentials)).decode())

    def _guarded(self, credentials: OpenAICodexCredentials) -> OpenAICodexCredentials:
        self._secrets.guard(credentials.access_token)
        self._secrets.guard(credentials.refresh_token)
        return credentials
