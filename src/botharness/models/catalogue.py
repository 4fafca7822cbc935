"""What a provider tells about its models: their names, and how much each can read."""

import asyncio

import msgspec

from botharness.models.ollama import COPY_PREFIX
from botharness.models.providers import Provider
from botharness.models.server import Server

_LISTING_SECONDS = 5


class _Listed(msgspec.Struct):
    id: str = ""
    name: str | None = None
    owned_by: str | None = None
    methods: list[str] | None = msgspec.field(default=None, name="supportedGenerationMethods")
    context_length: int | None = None  # OpenRouter
    max_model_len: int | None = None  # vLLM
    context_window: int | None = None  # Groq
    max_context_length: int | None = None  # Mistral
    loaded_context_length: int | None = None  # LM Studio


class _Listing(msgspec.Struct):
    data: list[_Listed] | None = None
    models: list[_Listed] | None = None


class _Slot(msgspec.Struct):
    n_ctx: int | None = None


class _LlamaProperties(msgspec.Struct):
    default_generation_settings: _Slot


class Window(msgspec.Struct, frozen=True):
    tokens: int | None
    #: It tells only once the model is loaded, and cuts a longer prompt without a word.
    is_ollama: bool = False


async def names(server: Server, path: str) -> list[str]:
    listed = await _listed(server, path)
    chatting = (model for model in listed if model.methods is None or "generateContent" in model.methods)
    found = {model.id or (model.name or "").removeprefix("models/") for model in chatting}
    return sorted(name for name in found if name and not name.startswith(COPY_PREFIX))


async def window(provider: Provider, server: Server, model: str) -> Window:
    """For a Chat Completions server. Ollama and llama.cpp are recognised behind `compatible` too."""
    async with asyncio.timeout(_LISTING_SECONDS):
        if provider.id == "lmstudio":
            return Window(_find(await _listed(server, "/api/v0/models"), model).loaded_context_length)
        listed = await _listed(server, "models")
        if any(each.owned_by == "llamacpp" for each in listed):
            return Window((await server.get("/props", _LlamaProperties)).default_generation_settings.n_ctx)
    found = _find(listed, model)
    if provider.id == "ollama" or found.owned_by == "library":
        return Window(None, is_ollama=True)
    return Window(found.context_length or found.max_model_len or found.context_window or found.max_context_length)


async def _listed(server: Server, path: str) -> list[_Listed]:
    listing: _Listing | list[_Listed] = await server.get(path, _Listing | list[_Listed])  # type: ignore[arg-type]
    return listing if isinstance(listing, list) else listing.data or listing.models or []


def _find(listed: list[_Listed], model: str) -> _Listed:
    return next((each for each in listed if (each.id or each.name) in (model, f"{model}:latest")), _Listed())
