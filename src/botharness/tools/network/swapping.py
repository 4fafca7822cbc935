"""Puts secrets into one request's headers, and takes them out of its response."""

import binascii
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress

#: A shorter value also occurs by chance, and masking it would damage downloads.
_SHORTEST_MASKED = 8


class Swap:
    def __init__(self, values: Mapping[str, str]) -> None:
        """Takes each value by its stand-in."""
        self._values = {stand_in.encode(): value.encode() for stand_in, value in values.items()}
        self._masked = {value for value in self._values.values() if len(value) >= _SHORTEST_MASKED}
        self._held = b""

    def fill(self, header: bytes) -> bytes:
        scheme, _, login = header.partition(b" ")
        with suppress(binascii.Error):
            if scheme.lower() == b"basic" and (filled := self._filled(plain := b64decode(login))) != plain:
                self._masked.add(login := b64encode(filled))
                return b"Basic " + login
        return self._filled(header)

    def mask(self, data: bytes) -> bytes:
        """Keeps the length, which the response has already announced."""
        for value in self._masked:
            data = data.replace(value, b"*" * len(value))
        return data

    def mask_piece(self, data: bytes) -> bytes:
        """Holds back an ending that the next piece could make a secret of, until `rest`."""
        data = self.mask(self._held + data)
        starts = (size for value in self._masked for size in range(1, len(value)) if data.endswith(value[:size]))
        cut = len(data) - max(starts, default=0)
        self._held = data[cut:]
        return data[:cut]

    def rest(self) -> bytes:
        return self._held

    def _filled(self, text: bytes) -> bytes:
        for stand_in, value in self._values.items():
            text = text.replace(stand_in, value)
        return text
