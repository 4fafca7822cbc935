"""Puts the Whisper weights that OpenAI publishes into CTranslate2's format, once. Runs in the child.

CTranslate2's own converter needs PyTorch.
"""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from huggingface_hub import cached_assets_path
from numpy.typing import NDArray
from safetensors import safe_open

from botharness.agent.voice.settings import WHISPER
from botharness.models import downloads

Weights = Callable[[str], NDArray[np.float32]]

_OTHER_FILES = {"config.json": 2000, "generation_config.json": 3800, "tokenizer.json": 2_480_466}


def folder_for(size: str, report: downloads.Report) -> Path:
    commit, weights_bytes = WHISPER[size]
    folder = cached_assets_path("botharness", "whisper", size) / commit
    if not folder.exists():
        sizes = _OTHER_FILES | {"model.safetensors": weights_bytes}
        source = downloads.folder_with(f"openai/whisper-{size}", commit, sizes, report)
        with TemporaryDirectory(dir=folder.parent) as partial:
            _convert(source, Path(partial))
            with suppress(OSError):  # Another Host was first.
                Path(partial).rename(folder)
    return folder


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec

    config, generation, tokenizer = (json.loads((source / name).read_bytes()) for name in _OTHER_FILES)
    file: Any = safe_open(source / "model.safetensors", "np")

    def weights(name: str) -> NDArray[np.float32]:
        return np.asarray(file.get_tensor(f"model.{name}"), np.float32)

    shape = (config[f"{half}_{count}"] for half in ("encoder", "decoder") for count in ("layers", "attention_heads"))
    spec = WhisperSpec(*shape)
    _fill_half(spec.encoder, weights, "encoder")
    _fill_half(spec.decoder, weights, "decoder")
    _fill_linear(spec.encoder.conv1, weights, "encoder.conv1")
    _fill_linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights("decoder.embed_tokens.weight")

    ids = tokenizer["model"]["vocab"] | {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill_half(half: Any, weights: Weights, name: str) -> None:
    half.position_encodings.encodings = weights(f"{name}.embed_positions.weight")
    _fill_norm(half.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(half.layer):
        at = f"{name}.layers.{number}"
        _fill_attention(layer.self_attention, weights, f"{at}.self_attn", ("qkv",))
        if name == "decoder":
            _fill_attention(layer.attention, weights, f"{at}.encoder_attn", ("q", "kv"))
        _fill_norm(layer.ffn.layer_norm, weights, f"{at}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{at}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{at}.fc2")


def _fill_attention(attention: Any, weights: Weights, name: str, fused: tuple[str, ...]) -> None:
    """`fused` says which of the query, key and value projections share each matrix. The key's has no bias."""
    query_bias = weights(f"{name}.q_proj.bias")
    biases = {"q": query_bias, "k": np.zeros_like(query_bias), "v": weights(f"{name}.v_proj.bias")}
    for linear, parts in zip(attention.linear[:-1], fused, strict=True):
        linear.weight = np.concatenate([weights(f"{name}.{part}_proj.weight") for part in parts])
        linear.bias = np.concatenate([biases[part] for part in parts])
    _fill_linear(attention.linear[-1], weights, f"{name}.out_proj")
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")


def _fill_linear(linear: Any, weights: Weights, name: str) -> None:
    linear.weight, linear.bias = weights(f"{name}.weight"), weights(f"{name}.bias")


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights(f"{name}.weight"), weights(f"{name}.bias")
