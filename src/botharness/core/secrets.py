"""Credentials: kept outside the database, and taken out of any text that is about to be stored or shown."""

import asyncio
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from botharness.core import credentials
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.files import write_atomically
from botharness.core.records import to_json

S = TypeVar("S", bound=msgspec.Struct)

MASK = "[redacted]"
#: Shorter values are placeholders such as "lm-studio", which also occur in ordinary text.
SHORTEST_SECRET = 12


class Secrets:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._saving = asyncio.Lock()
        #: What stands for each text. Threads read these, so they are replaced and never changed.
        self._known: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        self._hiding = threading.Lock()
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

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self._saved)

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
        """Has `redact` remove a credential that is kept elsewhere. A placeholder, a path or a word is none."""
        if len(value) >= SHORTEST_SECRET and not credentials.is_ordinary(value):
            self._known = _longest_first(self._known | {value: MASK})
            self.hide({value: MASK})

    def hide(self, masks: Mapping[str, str]) -> None:
        """Has `redact` replace each text, in JSON too. Unlike what is guarded, it may stand in a file or a command."""
        with self._hiding:
            if not masks.keys() <= self._shown.keys():
                escaped = {to_json(text)[1:-1]: to_json(mask)[1:-1] for text, mask in masks.items()}
                self._shown = _longest_first({**self._shown, **masks, **escaped})

    def redact(self, text: str) -> str:
        return _masked(text, self._shown)

    def redact_in(self, record: S, *, guarded_only: bool = False) -> S:
        clean = _masked(text := to_json(record), self._known if guarded_only else self._shown)
        return record if clean == text else msgspec.json.decode(clean, type=type(record))

    def redact_unfinished(self, text: str) -> str:
        """For text that is still being written: also holds back an ending that could grow into a secret."""
        text = self.redact(text)
        return text[: min((_begins_at(text, secret) for secret in self._known), default=None)]

    async def _store(self, saved: dict[str, str]) -> None:
        try:
            await asyncio.to_thread(write_atomically, self._path, msgspec.json.encode(saved))
        except OSError as error:
            raise StorageUnavailable("The keys were not saved: {cause}.", cause=error.strerror) from error
        self._saved = saved


def _masked(text: str, masks: dict[str, str]) -> str:
    for secret, mask in masks.items():
        if secret in text:  # Otherwise a `Sentence` stays one.
            text = text.replace(secret, mask)
    return text


def _begins_at(text: str, secret: str) -> int:
    """Where the longest ending that could grow into it starts. Sign-ins add long secrets with each refresh."""
    at = text.find(secret[0], max(0, len(text) - len(secret) + 1))
    while at >= 0 and not secret.startswith(text[at:]):
        at = text.find(secret[0], at + 1)
    return at if at >= 0 else len(text)


def _longest_first(masks: dict[str, str]) -> dict[str, str]:
    """One secret may hold another, and would no longer be found once that is masked."""
    return {text: masks[text] for text in sorted(masks, key=len, reverse=True)}
