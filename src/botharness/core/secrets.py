"""Credentials: kept outside the database, and taken out of any text that is about to be stored or shown."""

import asyncio
from pathlib import Path
from typing import TypeVar

import msgspec

from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.files import write_atomically
from botharness.core.records import to_json

S = TypeVar("S", bound=msgspec.Struct)

#: Shorter values are placeholders such as "lm-studio", which also occur in ordinary text.
_SHORTEST_SECRET = 12


class Secrets:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._saving = asyncio.Lock()
        self._known: set[str] = set()
        try:
            self._saved = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, str])
        except FileNotFoundError:
            self._saved = {}
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise Refusal(
                "bad-profile", "Cannot read {path}: {cause}. Fix it, or delete it.", path=path, cause=error
            ) from error
        for value in self._saved.values():
            self.guard(value)

    @property
    def guarded(self) -> frozenset[str]:
        return frozenset(self._known)

    def get(self, name: str) -> str | None:
        return self._saved.get(name)

    async def save(self, name: str, value: str) -> None:
        self.guard(value)
        async with self._saving:
            await self._store(self._saved | {name: value})

    async def remove(self, name: str) -> None:
        """The value is still redacted until the Host restarts."""
        async with self._saving:
            if name in self._saved:
                await self._store({other: value for other, value in self._saved.items() if other != name})

    async def remove_under(self, prefix: str) -> None:
        for name in [name for name in self._saved if name.startswith(prefix)]:
            await self.remove(name)

    def guard(self, value: str) -> None:
        """Has `redact` remove a secret that is kept elsewhere."""
        if len(value) >= _SHORTEST_SECRET:
            self._known.add(value)

    def redact(self, text: str) -> str:
        for secret in self._known:
            if secret in text:  # Otherwise a `Sentence` stays one.
                text = text.replace(secret, "[redacted]")
        return text

    def redact_in(self, record: S) -> S:
        text = to_json(record)
        return record if (clean := self.redact(text)) == text else msgspec.json.decode(clean, type=type(record))

    def redact_unfinished(self, text: str) -> str:
        """For text that is still being written: also holds back an ending that could grow into a secret."""
        text = self.redact(text)
        starts = (size for secret in self._known for size in range(1, len(secret)) if text.endswith(secret[:size]))
        return text[: len(text) - max(starts, default=0)]

    async def _store(self, saved: dict[str, str]) -> None:
        try:
            await asyncio.to_thread(write_atomically, self._path, msgspec.json.encode(saved))
        except OSError as error:
            raise StorageUnavailable("The keys were not saved: {cause}.", cause=error.strerror) from error
        self._saved = saved
