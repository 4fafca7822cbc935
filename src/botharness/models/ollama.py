"""Gets a usable context window from Ollama.

Its Chat Completions API cannot ask for one, and its default is too small for a conversation. So, as its manual
advises, we make a copy of the model with `num_ctx` set. A copy shares the model's files.
"""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from botharness.models.interface import ModelError
from botharness.models.server import Server

COPY_PREFIX = "botharness/"
#: Ollama's default on all but the largest graphics cards. Any more than this was somebody's choice.
_DEFAULT_TOKENS = 4096
#: About 2 GB of memory for a model of 8 billion parameters.
_USABLE_TOKENS = 16_384


class Loaded(NamedTuple):
    tokens: int | None
    #: The copy to ask, if one was needed.
    copy: str | None = None


class _Running(msgspec.Struct):
    name: str = ""
    context_length: int | None = None


class _Processes(msgspec.Struct):
    models: list[_Running] | None = None


class _Shown(msgspec.Struct):
    parameters: str = ""
    model_info: dict[str, Any] | None = None


async def load(server: Server, model: str, *, wanted: int | None, had_copy: bool) -> Loaded:
    """`had_copy` saves loading the model itself again, only to find its window too small."""
    copy = COPY_PREFIX + re.sub(r"[^\w.-]", "-", model)[-80:].lstrip("-.")
    if had_copy and (tokens := await _running_with(server, copy)):
        return Loaded(tokens, copy)
    if not had_copy and not 0 < ((tokens := await _window(server, model)) or 0) <= _DEFAULT_TOKENS:
        return Loaded(tokens)
    with suppress(ModelError, msgspec.DecodeError):  # It may forbid copies, or lack the memory for one.
        shown = msgspec.json.decode(await _post(server, "/api/show", {"model": model}), type=_Shown)
        trained = (size for key, size in (shown.model_info or {}).items() if key.endswith(".context_length"))
        size = min([wanted or _USABLE_TOKENS, *trained])
        if size > _DEFAULT_TOKENS and "num_ctx" not in shown.parameters:
            await _post(server, "/api/create", {"model": copy, "from": model, "parameters": {"num_ctx": size}})
            return Loaded(await _window(server, copy), copy)
    return Loaded(await _window(server, model))


async def _window(server: Server, model: str) -> int | None:
    """Ollama settles on a size only as it loads a model, which a request without a prompt makes it do."""
    if tokens := await _running_with(server, model):
        return tokens
    await _post(server, "/api/generate", {"model": model})
    return await _running_with(server, model)


async def _running_with(server: Server, model: str) -> int | None:
    running = (await server.get("/api/ps", _Processes)).models or []
    return next((each.context_length for each in running if each.name in (model, f"{model}:latest")), None)


async def _post(server: Server, path: str, body: dict[str, Any]) -> bytes:
    async with server.open("POST", path, msgspec.json.encode(body | {"stream": False})) as response:
        return await response.read()
