"""The providers that a Route can name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from botharness.core import plugins
from botharness.core.errors import InvalidInput
from botharness.models.interface import Model, Route
from botharness.models.local import DEFAULT_MODEL
from botharness.models.protocols import PROTOCOLS, Api, Protocol
from botharness.models.server import Server
from botharness.models.vendors.clouds import BEDROCK_ADDRESS, VERTEX_ADDRESS

#: `hosted` needs a key, `subscription` a sign-in, `cloud` and `server` an address, and `builtin` nothing.
Kind = Literal["hosted", "subscription", "cloud", "server", "builtin"]

CHATGPT = "openai-codex"

_GRADED = ("low", "medium", "high")
_USUAL = ("none", *_GRADED)


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """Where a server departs from plain Chat Completions."""

    effort_style: Literal["plain", "deepseek", "openrouter"] = "plain"
    stream_options: bool = True
    cache_marks: bool = True
    #: Every assistant message must carry `reasoning_content`.
    wants_reasoning: bool = False
    #: A user message may follow neither another one nor a tool result.
    alternates: bool = False
    #: Call ids must be nine letters and digits.
    short_ids: bool = False
    #: Nothing is cached without a `prompt_cache_key`.
    cache_key: bool = False
    #: Whether the model can be told to reason, and told not to.
    reasons: Literal["if-asked", "always", "never"] = "if-asked"


@dataclass(frozen=True, kw_only=True)
class Provider:
    id: str
    name: str
    kind: Kind = "hosted"
    api: Api = "chat"
    base_url: str | None = None
    base_url_variable: str | None = None
    key_variable: str | None = None
    other_key_variable: str | None = None
    #: A pattern for the addresses at which the machine's own cloud credentials do in place of a key.
    keyless_at: str | None = None
    default_model: str | None = None
    #: What `Route.effort` may be, least first.
    efforts: tuple[str, ...] = ()
    #: Assumed until the size of a model's own window is known.
    context_tokens: int = 128_000
    dialect: Dialect = Dialect()
    #: A plugin's own protocol, in place of `api`. It is called for each request.
    open: Callable[[Server, Route], Model] | None = None

    @property
    def protocol(self) -> Protocol:
        return PROTOCOLS[self.api]

    @property
    def takes_address(self) -> bool:
        return self.kind in ("cloud", "server")


#: Where several vendors' keys are in the environment, the first one here gives the default Route.
PROVIDERS = {
    provider.id: provider
    for provider in (
        Provider(
            id="deepseek",
            name="DeepSeek",
            base_url="https://api.deepseek.com",
            base_url_variable="DEEPSEEK_BASE_URL",
            key_variable="DEEPSEEK_API_KEY",
            default_model="deepseek-flash",
            efforts=("none", "low", "high", "max"),
            context_tokens=1_000_000,
            dialect=Dialect(effort_style="deepseek", wants_reasoning=True),
        ),
        Provider(
            id="anthropic",
            name="Anthropic",
            api="anthropic",
            base_url="https://api.anthropic.com",
            base_url_variable="ANTHROPIC_BASE_URL",
            key_variable="ANTHROPIC_API_KEY",
            default_model="claude-sonnet-5-6",
            efforts=(*_USUAL, "xhigh", "max"),
            context_tokens=200_000,
        ),
        Provider(
            id="openai",
            name="OpenAI",
            api="responses",
            base_url="https://api.openai.com/v1",
            base_url_variable="OPENAI_BASE_URL",
            key_variable="OPENAI_API_KEY",
            default_model="gpt-6.2-sol",
            efforts=(*_USUAL, "xhigh"),
        ),
        Provider(
            id="google",
            name="Google Gemini",
            api="gemini",
            base_url="https://generativelanguage.googleapis.com",
            base_url_variable="GOOGLE_GEMINI_BASE_URL",
            key_variable="GEMINI_API_KEY",
            other_key_variable="GOOGLE_API_KEY",
            default_model="gemini-3.8-flash",
            efforts=_USUAL,
            context_tokens=1_000_000,
        ),
        Provider(
            id="openrouter",
            name="OpenRouter",
            base_url="https://openrouter.ai/api/v1",
            base_url_variable="OPENROUTER_BASE_URL",
            key_variable="OPENROUTER_API_KEY",
            default_model="openrouter/auto",
            efforts=(*_USUAL, "xhigh"),
            dialect=Dialect(effort_style="openrouter"),
        ),
        Provider(
            id="moonshotai",
            name="Moonshot Kimi",
            api="vendor-chat",
            base_url="https://api.moonshot.ai/v1",
            base_url_variable="MOONSHOTAI_BASE_URL",
            key_variable="MOONSHOTAI_API_KEY",
            other_key_variable="MOONSHOT_API_KEY",
            default_model="kimi-k3",
            efforts=_USUAL,
        ),
        Provider(
            id="zai",
            name="Z.ai GLM",
            api="vendor-chat",
            base_url="https://api.z.ai/api/paas/v4",
            base_url_variable="ZAI_BASE_URL",
            key_variable="ZAI_API_KEY",
            default_model="glm-5.3",
            efforts=_USUAL,
        ),
        Provider(
            id="xai",
            name="xAI Grok",
            base_url="https://api.x.ai/v1",
            base_url_variable="XAI_BASE_URL",
            key_variable="XAI_API_KEY",
            default_model="grok-4.7",
            efforts=_GRADED,
            context_tokens=256_000,
        ),
        Provider(
            id="mistral",
            name="Mistral",
            base_url="https://api.mistral.ai/v1",
            base_url_variable="MISTRAL_BASE_URL",
            key_variable="MISTRAL_API_KEY",
            default_model="mistral-medium-latest",
            efforts=("none", "high"),
            dialect=Dialect(stream_options=False, short_ids=True, cache_key=True),
        ),
        Provider(
            id="groq",
            name="Groq",
            base_url="https://api.groq.com/openai/v1",
            base_url_variable="GROQ_BASE_URL",
            key_variable="GROQ_API_KEY",
            default_model="openai/gpt-oss-120b",
            efforts=_GRADED,
        ),
        Provider(
            id=CHATGPT,
            name="ChatGPT",
            kind="subscription",
            api="responses",
            base_url="https://chatgpt.com/backend-api/codex",
            default_model="gpt-5.6-luna",
            efforts=(*_GRADED, "xhigh"),
        ),
        Provider(
            id="github-copilot",
            name="GitHub Copilot",
            kind="subscription",
            api="copilot",
            base_url="https://api.githubcopilot.com",
            base_url_variable="GITHUB_COPILOT_BASE_URL",
            key_variable="GITHUB_COPILOT_API_KEY",
            default_model="gpt-5.4",
            efforts=_GRADED,
        ),
        Provider(
            id="bedrock",
            name="Amazon Bedrock",
            kind="cloud",
            api="bedrock",
            base_url="https://bedrock-runtime.us-east-1.amazonaws.com",
            base_url_variable="AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
            key_variable="AWS_BEARER_TOKEN_BEDROCK",
            keyless_at=BEDROCK_ADDRESS,
            default_model="global.anthropic.claude-sonnet-5-6",
            efforts=_USUAL,
        ),
        Provider(
            id="azure",
            name="Azure OpenAI",
            kind="cloud",
            api="responses",
            base_url_variable="AZURE_OPENAI_ENDPOINT",
            key_variable="AZURE_OPENAI_API_KEY",
            efforts=(*_USUAL, "xhigh"),
        ),
        Provider(
            id="vertex",
            name="Google Vertex AI",
            kind="cloud",
            api="vertex",
            base_url="https://aiplatform.googleapis.com",
            base_url_variable="GOOGLE_VERTEX_BASE_URL",
            key_variable="GOOGLE_CLOUD_API_KEY",
            keyless_at=VERTEX_ADDRESS,
            default_model="gemini-3.8-flash",
            efforts=_USUAL,
            context_tokens=1_000_000,
        ),
        Provider(
            id="ollama",
            name="Ollama",
            kind="server",
            base_url="http://127.0.0.1:11434/v1",
            base_url_variable="OLLAMA_BASE_URL",
            efforts=_USUAL,
        ),
        Provider(id="lmstudio", name="LM Studio", kind="server", base_url="http://127.0.0.1:1234/v1", efforts=_GRADED),
        Provider(
            id="vllm",
            name="vLLM",
            kind="server",
            base_url="http://127.0.0.1:8000/v1",
            base_url_variable="VLLM_BASE_URL",
            key_variable="VLLM_API_KEY",
            efforts=_USUAL,
        ),
        Provider(
            id="compatible",
            name="Compatible server",
            kind="server",
            base_url_variable="BOTHARNESS_BASE_URL",
            key_variable="BOTHARNESS_API_KEY",
            efforts=_USUAL,
        ),
        Provider(id="local", name="Built-in model", kind="builtin", default_model=DEFAULT_MODEL),
    )
}
_BUILT_IN = frozenset(PROVIDERS)


def add_from_plugins() -> None:
    def accept(provider: Provider) -> str:
        if not provider.id.replace("-", "_").isidentifier():
            raise ValueError(f"the id {provider.id!r} must be letters, digits and dashes")
        if provider.kind != "server" and not (provider.kind == "hosted" and provider.default_model):
            raise ValueError(f"{provider.id!r} must be a `server`, or `hosted` with a `default_model`")
        if PROVIDERS.setdefault(provider.id, provider).name != provider.name or provider.id in _BUILT_IN:
            raise ValueError(f"the id {provider.id!r} is taken")
        return provider.id

    plugins.offer("model_providers", Provider, accept)


def provider_named(provider_id: str) -> Provider:
    if provider_id not in PROVIDERS:
        raise InvalidInput(
            "There is no provider {provider_id!r}. Use one of: {providers}.",
            provider_id=provider_id,
            providers=", ".join(PROVIDERS),
        )
    return PROVIDERS[provider_id]
