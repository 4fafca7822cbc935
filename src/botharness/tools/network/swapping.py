"""Puts secrets into one request's headers, and takes them out of its response."""

import binascii
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress

#: A shorter value also occurs by chance. So it is masked only if the request carried it, in text, and as a whole word.
_SHORT = 8


class Swap:
    def __init__(self, values: Mapping[str, str]) -> None:
        """Takes each value by its stand-in."""
        #: Whether something was masked that may have been no secret.
        self.may_have_damaged = False
        self._values = {stand_in.encode(): value.encode() for stand_in, value in values.items()}
        self._long = {value for value in self._values.values() if len(value) >= _SHORT}
        self._short: set[bytes] = set()
        self._before, self._held = b" ", b""

    def fill(self, header: bytes) -> bytes:
        scheme, _, login = header.partition(b" ")
        with suppress(binascii.Error):
            if scheme.lower() == b"basic" and (filled := self._filled(plain := b64decode(login))) != plain:
                self._note(login := b64encode(filled))
                return b"Basic " + login
        return self._filled(header)

    def mask(self, data: bytes, *, is_text: bool = True) -> bytes:
        """Keeps the length, which the response has already announced."""
        data = self._without_long(data)
        return self._without_short(b" " + data + b" ")[1:-1] if is_text else data

    def mask_piece(self, data: bytes, *, is_text: bool, is_last: bool = False) -> bytes:
        """Holds back an ending that the next piece could make a secret of."""
        data, starts = self._without_long(self._held + data), self._long
        if is_text and self._short:
            ending = b" " * is_last
            data = self._without_short(self._before + data + ending)[1 : len(data) + 1]
            starts = starts | self._short
        cut = len(data) if is_last else min((_begins_at(data, value) for value in starts), default=len(data))
        data, self._held = data[:cut], data[cut:]
        self._before = b" " if is_last else data[-1:] or self._before
        return data

    def _without_long(self, data: bytes) -> bytes:
        for value in self._long:
            data = data.replace(value, b"*" * len(value))
        return data

    def _without_short(self, data: bytes) -> bytes:
        for value in filter(data.__contains__, self._short):
            data, count = re.subn(rb"(?<=[\W_])%b(?=[\W_])" % re.escape(value), b"*" * len(value), data)
            self.may_have_damaged |= count > 0
        return data

    def _filled(self, text: bytes) -> bytes:
        for stand_in, value in self._values.items():
            if stand_in in text:
                text = text.replace(stand_in, value)
                self._note(value)
        return text

    def _note(self, value: bytes) -> None:
        (self._long if len(value) >= _SHORT else self._short).add(value)


def _begins_at(data: bytes, value: bytes) -> int:
    """Where the longest ending that `value` starts with begins."""
    at = data.find(value[0], max(0, len(data) - len(value)))
    while at >= 0 and not value.startswith(data[at:]):
        at = data.find(value[0], at + 1)
    return at if at >= 0 else len(data)
