"""OAuth with one server, through the SDK, which also refreshes the tokens. Import and construct it on a thread."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

import httpx2
from mcp.client import oauth

from botharness.core.connection_faults import known_cause
from botharness.core.errors import Refusal
from botharness.core.proxies import proxy_for
from botharness.core.secrets import Secrets
from botharness.core.text import shorten
from botharness.tools.mcp.definitions import Definition

#: A Profile has one Human, and only they are given an authorization's `state`.
_HUMAN = "human"


class Account:
    def __init__(self, definition: Definition, secrets: Secrets, secret: str, environment: Mapping[str, str]) -> None:
        self._definition = definition
        self._secrets = secrets
        trust = ssl.create_default_context()
        self._client: Callable[[], httpx2.AsyncClient] = lambda: httpx2.AsyncClient(
            transport=_Transport(trust, environment), timeout=15
        )
        app = oauth.OAuthApp("BotHarness", store=_Store(secrets, secret), http_client_factory=self._client)
        self.auth = app.auth(definition.url, user_id=_HUMAN)
        #: What the server last asked for, which may be more scopes than the first time.
        self.challenge: oauth.Challenge | None = None

    async def begin(self, redirect_uri: str) -> oauth.AuthorizationRequest:
        async with self._refusing():
            challenge = self.challenge or await self._ask_for_challenge()
            return await self.auth.start_authorization(challenge, session_id=_HUMAN, redirect_uri=redirect_uri)

    async def finish(self, address: str) -> None:
        async with self._refusing():
            await self.auth.finish_authorization(address, session_id=_HUMAN)
        self.challenge = None

    async def sign_out(self) -> None:
        async with self._refusing():
            await self.auth.delete_tokens()

    async def _ask_for_challenge(self) -> oauth.Challenge | None:
        """Some servers name their authorization server only when they refuse a request."""
        url, verb = self._definition.url, "GET" if self._definition.transport == "sse" else "POST"
        async with self._client() as http, http.stream(verb, url, headers=self._definition.headers) as response:
            return oauth.Challenge.from_response(response, server_url=url) if response.status_code == 401 else None

    @asynccontextmanager
    async def _refusing(self) -> AsyncIterator[None]:
        try:
            yield
        except oauth.PreRegistrationRequiredError as error:
            raise Refusal(
                "sign-in-failed", "This server signs in only apps that it knows. Put a token in `headers` instead."
            ) from error
        except (oauth.OAuthError, httpx2.HTTPError) as error:
            cause = known_cause(error) or shorten(self._secrets.redact(str(error) or type(error).__name__), 400).rstrip(
                "."
            )
            raise Refusal("sign-in-failed", "The sign-in failed: {cause}.", cause=cause) from error


class _Store:
    """Keeps the tokens as one secret. All else serves only a sign-in that is under way."""

    def __init__(self, secrets: Secrets, name: str) -> None:
        self._secrets = secrets
        self._name = name
        self._passing = oauth.InMemoryOAuthStore()
        self._writing = asyncio.Lock()

    async def get(self, key: oauth.StoreKey, /) -> str | None:
        if key.kind != "tokens":
            return await self._passing.get(key)
        value = self._secrets.get(self._name)
        if value and (tokens := oauth.StoredTokens.model_validate_json(value).tokens):
            self._secrets.guard(tokens.access_token)
            self._secrets.guard(tokens.refresh_token or "")
        return value

    async def compare_and_set(
        self, key: oauth.StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        if key.kind != "tokens":
            return await self._passing.compare_and_set(key, expected, value, ttl)
        async with self._writing:
            if self._secrets.get(self._name) != expected:
                return False
            await (self._secrets.remove(self._name) if value is None else self._secrets.save(self._name, value))
            await self.get(key)  # Which has the new tokens redacted.
            return True


class _Transport(httpx2.AsyncBaseTransport):
    """Chooses the proxy for each request, since a server on the intranet may sign people in on the internet."""

    def __init__(self, trust: ssl.SSLContext, environment: Mapping[str, str]) -> None:
        self._trust = trust
        self._environment = environment
        self._opened = AsyncExitStack()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        transport = httpx2.AsyncHTTPTransport(verify=self._trust, proxy=proxy_for(str(request.url), self._environment))
        return await (await self._opened.enter_async_context(transport)).handle_async_request(request)

    async def aclose(self) -> None:
        await self._opened.aclose()
