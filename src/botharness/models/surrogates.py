"""Half an emoji. Providers that count in UTF-16 send lone surrogates, which neither UTF-8 nor strict JSON can hold."""

import re

from botharness.core.regex import lazy_regex

#: An escaped backslash or a whole pair, which stay. Otherwise the first or the second half of a pair.
_ESCAPE = lazy_regex(rb"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89ab]\w\w)|(\\ud[c-f]\w\w)", re.IGNORECASE)


class Joiner:
    """For the JSON of one stream: joins a pair that was split between two pieces, and drops a half that stays alone."""

    def __init__(self) -> None:
        self._first_half = b""

    def __call__(self, json: bytes) -> bytes:
        return _ESCAPE.sub(self._replacement, json)

    def _replacement(self, escape: re.Match[bytes]) -> bytes:
        if not escape.lastindex:
            return escape[0]
        waiting, self._first_half = self._first_half, escape[1] or b""
        return waiting + escape[2] if waiting and escape[2] else b""


def whole(text: str) -> str:
    """The same for text that is already decoded."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
