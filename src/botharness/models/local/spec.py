"""Reads the `<spec>` of a `local:<spec>` route, and picks one model among a repository's files."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.models.local.protocol import ModelUnavailable

DEFAULT_MODEL = "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M"

# Four bits is the usual trade of quality for a CPU's memory and speed. Failing that, more bits before fewer.
PREFERRED = ("Q4_K_M", "Q4_K_XL", "Q4_K_S", "Q4_0", "IQ4_XS", "MXFP4", "Q5_K_M", "Q5_K_S", "Q6_K", "Q8_0")

_REPOSITORY = lazy_regex(
    r"(?:(?:https?://)?(?:huggingface|hf)\.co/)?(?P<id>\w[\w-]*/\w[\w.-]*)"
    r"(?:/?|/tree/main/?|:(?P<choice>.+)|/(?:blob|resolve)/main/(?P<file>[^?]+)(?:\?.*)?)",
    re.ASCII,
)
_PART = lazy_regex(r"-\d{5}-of-(?P<count>\d{5})(?=\.gguf$)")
# GGUF files that sit beside a model and are not one: vision projectors, calibration data, draft heads.
_COMPANION = lazy_regex(r"mmproj|imatrix(_\w+)?\.gguf$|(^|/)mtp-", re.IGNORECASE)


class Repository(msgspec.Struct, frozen=True):
    id: str
    choice: str | None = None
    """A quantisation or a file name."""


def parse(spec: str) -> Path | Repository:
    """A file that exists, or else a repository."""
    text = spec.strip().strip("\"'") or DEFAULT_MODEL
    path = Path(os.path.expanduser(text)).absolute()  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if path.is_file():
        return path
    match = _REPOSITORY.fullmatch(text)
    # `models/tiny.gguf` has a repository's shape, but whoever typed it meant a file.
    if match and not (text == match["id"] and path.suffix.lower() == ".gguf"):
        return Repository(match["id"], match["choice"] or match["file"])
    if path.is_dir():
        raise ModelUnavailable(Sentence("{path} is a folder. Name the .gguf file in it.", path=path))
    raise ModelUnavailable(
        Sentence("There is no file at {path}. Name a GGUF file, or a Hugging Face repository as owner/name.", path=path)
    )


def choose(repository: Repository, files: Iterable[str]) -> list[str]:
    """The files of the model to run, in order: one, or every part of a split model."""
    models = _models(files)
    if not models:
        raise ModelUnavailable(
            Sentence(
                "{id} has no GGUF model. Choose a repository that does; its name usually ends in -GGUF.",
                id=repository.id,
            )
        )
    wanted = (repository.choice,) if repository.choice else PREFERRED
    for choice in wanted:
        if matches := [name for name in models if _matches(name, choice)]:
            return models[min(matches, key=len)]
    if len(models) == 1 and not repository.choice:
        return models.popitem()[1]
    raise ModelUnavailable(
        Sentence(
            "{id} has no {choice} model file. Name one of these, as {id}:FILE: {models}.",
            id=repository.id,
            choice=repository.choice or "usual",
            models=", ".join(models),
        )
    )


def _models(files: Iterable[str]) -> dict[str, list[str]]:
    """Each model that has all of its parts, by its name without the part number."""
    models: dict[str, list[str]] = {}
    for file in sorted(files):
        if file.lower().endswith(".gguf") and not _COMPANION.search(file):
            models.setdefault(_PART.sub("", file), []).append(file)
    return {name: parts for name, parts in models.items() if len(parts) == _part_count(parts[0])}


def _part_count(file: str) -> int:
    part = _PART.search(file)
    return int(part["count"]) if part else 1


def _matches(name: str, choice: str) -> bool:
    # Whole words only: Q4_K is not Q4_K_M, and F16 is not BF16.
    word = re.escape(_PART.sub("", choice.strip()))
    return re.search(rf"(?<![a-z0-9]){word}(?!\w)", name, re.IGNORECASE) is not None
