"""Creating and changing Bots, which takes both their Memory on disk and their row."""

import asyncio
import re
import shutil
import unicodedata
from collections.abc import Callable
from pathlib import Path

from botharness.bots.identity import store
from botharness.bots.identity.store import Identity, Slug
from botharness.bots.soul import core_files, descriptor
from botharness.bots.soul.transport import Transport, checked_url
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.events import Event, Events
from botharness.core.ids import new_id
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.core.settings import Setting
from botharness.core.staging import staging
from botharness.core.transaction import Transaction

_DEFAULT_BOT = Setting[Slug | None]("default-bot", str | None, None)
_DEFAULT_IDENTITY = Identity("Scout", ["Assistant"], "")
_DEFAULT_PERSONA = "You are a capable, friendly colleague. You are direct and brief, and you say when you are unsure."
#: A file in a Bot's folder until its row is committed. The kept Memory of a deleted Bot has no row either.
UNBORN = "unborn"

#: Runs last in the transaction that creates a Bot.
Also = Callable[[Transaction, Slug], None]


class MemoryWritten(Event, frozen=True):
    """The Host has written to a Memory for the Human. An empty `path` is all of it."""

    slug: Slug
    path: str


class Registry(Lifecycle):
    def __init__(self, db: Database, profile: Profile, events: Events, environment: Environment, clock: Clock) -> None:
        self._db = db
        self._profile = profile
        self._events = events
        self._transport = Transport(environment, clock)
        self._opening = asyncio.Lock()

    async def start(self) -> None:
        await asyncio.to_thread(self._clear_unborn, {bot.slug for bot in self._db.read(store.every)})

    async def default_bot(self) -> Slug:
        async with self._opening:
            slug = self._db.read(_DEFAULT_BOT.get)
            return slug or await self.create(_DEFAULT_IDENTITY, _DEFAULT_PERSONA, also=_DEFAULT_BOT.set)

    async def create(self, identity: Identity, persona: str, *, also: Also | None = None) -> Slug:
        return await self.create_with(identity, lambda memory: core_files.create(memory, persona), also=also)

    async def create_from_git(
        self, typed_url: str, display_name: str, roles: list[str], description: str, *, commit: str | None = None
    ) -> Slug:
        """What is left empty comes from the repository. With `commit`, a clone that is at any other is refused."""
        url = checked_url(typed_url)
        async with staging(self._profile) as folder:
            await self._transport.clone(url, memory := folder / "memory")
            if commit and await self._transport.run("rev-parse", "HEAD", cwd=memory) != commit:
                advice = Sentence("Look at its latest commit again.")
                raise Refusal(
                    "git-changed", "The repository has changed since you looked at it. {advice}", advice=advice
                )
            found = await asyncio.to_thread(descriptor.of_memory, memory)
            name = display_name.strip() or found.name or _name_in(url)
            identity = Identity.typed(name, roles or list(found.roles), description or found.description)
            return await self.create_with(identity, memory.rename)

    async def persona(self, slug: Slug) -> str:
        self._db.read(store.get, slug)
        return await asyncio.to_thread(core_files.persona, self._profile.memory(slug))

    async def set_persona(self, slug: Slug, persona: str, expected: str | None) -> None:
        self._db.read(store.get, slug)
        path = await asyncio.to_thread(core_files.set_persona, self._profile.memory(slug), persona, expected)
        self._events.publish(MemoryWritten(slug, path))

    async def create_with(
        self, identity: Identity, fill: Callable[[Path], object], *, also: Also | None = None
    ) -> Slug:
        """Memory comes first, so a Bot never exists without one. The next start clears up after a crash."""
        slug = _new_slug(identity.display_name)
        mark = self._profile.bot_folder(slug) / UNBORN

        def prepare() -> None:
            mark.parent.mkdir(parents=True)
            mark.touch()
            fill(self._profile.memory(slug))

        def register(tx: Transaction) -> None:
            store.create(tx, slug, identity)
            tx.emit(MemoryWritten(slug, ""))
            if also:
                also(tx, slug)

        self._db.require_healthy()
        try:
            await asyncio.to_thread(prepare)
            await self._db.write(register)
        except (Refusal, OSError) as error:
            await asyncio.to_thread(shutil.rmtree, self._profile.bot_folder(slug), ignore_errors=True)
            if isinstance(error, OSError):
                raise StorageUnavailable("The Memory could not be saved: {cause}.", cause=error.strerror) from error
            raise
        await asyncio.to_thread(mark.unlink, missing_ok=True)
        return slug

    def _clear_unborn(self, slugs: set[Slug]) -> None:
        for mark in list(self._profile.home.glob(f"bots/*/{UNBORN}")):
            if mark.parent.name in slugs:
                mark.unlink()
            else:
                shutil.rmtree(mark.parent, ignore_errors=True)


def choose_another_default(tx: Transaction, slug: Slug) -> None:
    if _DEFAULT_BOT.get(tx) == slug:
        _DEFAULT_BOT.set(tx, next((bot.slug for bot in store.every(tx) if not bot.closed), None))


def _name_in(url: str) -> str:
    return re.split("[/:]", url.rstrip("/"))[-1].removesuffix(".git")[:80]


def _new_slug(display_name: str) -> Slug:
    plain = unicodedata.normalize("NFKD", display_name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain))[:24].strip("-") or "bot"
    return Slug(f"{stem}-{new_id()[:8]}")
