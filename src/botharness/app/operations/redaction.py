"""Takes credentials out of a log's text: those that the Host knows, and those that can be told by their place."""

import re
from collections.abc import Iterable

from botharness.core.regex import lazy_regex

_BY_PLACE = lazy_regex(
    r"(?P<lead>/hooks/|\bBearer\s+|[?&](?:code|key|ticket|\w*(?:token|secret|_key))=)[^\s&'\"]+"
    r"|(?P<scheme>://)[^\s/]+(?=@)"
    r"|(?P<bot>/bot)\d+:[\w-]+",
    re.IGNORECASE,
)


def redact(text: str, secrets: Iterable[str]) -> str:
    return _BY_PLACE.sub(r"\g<lead>\g<scheme>\g<bot>[redacted]", without(text, secrets))


def without(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[redacted]")
    return text
