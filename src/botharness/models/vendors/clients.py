"""Each vendor's SDK, set up to use only the Host's key, address and proxy, and never to retry. Runs on a thread."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from aiohttp import ClientSession

from botharness.models.interface import Route
from botharness.models.server import SILENCE_SECONDS, Server

if TYPE_CHECKING:
    from google.genai.types import HttpOptions
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model
    from pydantic_ai.settings import ModelSettings

Connected = tuple["Model", "ModelSettings"]
Connect = Callable[[Server, Route, "AsyncClient"], Connected]

#: Anthropic requires a limit, and thinking counts towards it.
_ANTHROPIC_OUTPUT_TOKENS = 64_000
#: Google takes the timeout as a deadline for the whole response.
_GEMINI_MILLISECONDS = 30 * 60_000


def http_client(http: ClientSession, proxy: str | None, patience: float = SILENCE_SECONDS) -> "AsyncClient":
    from botharness.models.vendors.transport import Client

    return Client(http, proxy, patience)


def anthropic(server: Server, route: Route, http: "AsyncClient") -> Connected:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(api_key=server.api_key, base_url=server.base_url, http_client=http, max_retries=0)
    _ = client.beta.messages  # The SDK imports a resource when it is first named.
    # Without eager streaming an argument arrives only once it is complete, and there would be no draft.
    settings = AnthropicModelSettings(
        cache=True, max_tokens=_ANTHROPIC_OUTPUT_TOKENS, anthropic_eager_input_streaming=True
    )
    return AnthropicModel(route.model, provider=AnthropicProvider(anthropic_client=client)), settings


def responses(server: Server, route: Route, http: "AsyncClient") -> Connected:
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings

    provider = _openai_provider(server, route, http)
    _ = provider.client.responses
    settings = OpenAIResponsesModelSettings(cache=True, openai_store=False)
    return OpenAIResponsesModel(route.model, provider=provider), settings


def vendor_chat(server: Server, route: Route, http: "AsyncClient") -> Connected:
    from pydantic_ai.models import infer_model

    provider = _openai_provider(server, route, http)
    _ = provider.client.chat.completions
    return infer_model(f"{route.provider}:{route.model}", lambda _: provider), {}


def copilot(server: Server, route: Route, http: "AsyncClient") -> Connected:
    from pydantic_ai.models.github_copilot import GitHubCopilotModel
    from pydantic_ai.providers.github_copilot import GitHubCopilotProvider

    provider = GitHubCopilotProvider(api_key=server.api_key, base_url=server.base_url, http_client=http)
    provider.client.max_retries = 0
    _ = provider.client.chat.completions
    return GitHubCopilotModel(route.model, provider=provider), {}


def _openai_provider(server: Server, route: Route, http: "AsyncClient") -> Any:
    from openai import AsyncOpenAI
    from pydantic_ai.providers import infer_provider_class

    client = AsyncOpenAI(api_key=server.api_key, base_url=server.base_url, http_client=http, max_retries=0)
    return infer_provider_class(route.provider)(openai_client=client)  # type: ignore[call-arg]


def gemini(server: Server, route: Route, http: "AsyncClient") -> Connected:
    from google.genai import Client
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    options = google_options(server, http, "v1beta")
    provider = GoogleProvider(client=Client(vertexai=False, api_key=server.api_key, http_options=options))
    return GoogleModel(route.model, provider=provider), {"max_retries": 0}  # It caches by itself.


def google_options(server: Server, http: "AsyncClient", api_version: str) -> "HttpOptions":
    from google.genai.types import HttpOptions

    # The SDK also builds a blocking client, which a SOCKS proxy in the environment would stop.
    return HttpOptions(
        base_url=server.base_url,
        api_version=api_version,
        httpx_async_client=http,
        client_args={"trust_env": False},
        timeout=_GEMINI_MILLISECONDS,
    )
