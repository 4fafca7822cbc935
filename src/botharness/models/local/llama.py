"""Configures and starts llama.cpp's server. Runs in the child."""

import json
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import xllamacpp

from botharness.models.local.protocol import Launch, Listening

MAX_OUTPUT_TOKENS = 4096
PROMPT_CACHE_MIB = 2048
TINY_MODEL_BYTES = 500_000_000


def start(model: Path, launch: Launch) -> tuple[object, Listening]:
    """Blocks until the model is loaded. The server runs for as long as the first value is referenced."""
    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [launch.api_key]
    params.ui = False
    params.endpoint_slots = False
    params.verbosity = 1  # Errors only.
    params.use_jinja = True
    params.n_ctx = launch.context_tokens
    params.n_predict = MAX_OUTPUT_TOKENS
    # Sessions take turns in one slot, and one that was swapped out finds its prompt again in this cache.
    params.n_parallel = 1
    params.cache_ram_mib = PROMPT_CACHE_MIB
    if launch.cache_folder:
        params.slot_save_path = f"{launch.cache_folder}/"
    # A GGUF file that carries its own settings overrides these.
    if model.stat().st_size < TINY_MODEL_BYTES:
        params.sampling.temp = 0.0  # Its second choice of tool is wrong, and a penalty keeps it from copying a path.
        # Against loops, only a long run of repeated words is discouraged.
        params.sampling.dry_multiplier, params.sampling.dry_allowed_length = 0.8, 24
        params.sampling.dry_penalty_last_n = 256
    else:
        _sample_as_the_default_models_makers_advise(params)

    server = xllamacpp.Server(params)
    return server, _describe(server.listening_address, launch.api_key)


def _sample_as_the_default_models_makers_advise(params: xllamacpp.CommonParams) -> None:
    params.sampling.temp = 0.7
    params.sampling.top_p = 0.8
    params.sampling.top_k = 20
    params.sampling.min_p = 0.0
    params.sampling.penalty_present = 1.5  # Without it, a small model falls into loops that run to the output limit.


def _describe(address: str, api_key: str) -> Listening:
    """Asks the server, which shortens the context to what the model was trained on."""
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", "/props", headers={"Authorization": f"Bearer {api_key}"})
        props = json.load(connection.getresponse())
    return Listening(
        address=address,
        context_tokens=props["default_generation_settings"]["n_ctx"],
        calls_tools=props["chat_template_caps"]["supports_tools"],
    )
