"""Identifiers short enough for a model to copy: 80 bits in 16 characters."""

import base64
import hashlib
import os

from botharness.core.records import encode_json

_BYTES = 10


def new_id() -> str:
    return _spell(os.urandom(_BYTES))


def derived_id(*parts: str | int | None) -> str:
    """The same parts always give the same id."""
    return _spell(hashlib.blake2b(encode_json(parts), digest_size=_BYTES).digest())


def _spell(raw: bytes) -> str:
    return base64.b32encode(raw).decode().lower()
