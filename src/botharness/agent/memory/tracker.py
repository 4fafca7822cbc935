"""Keeps the ledger level with each Memory, and tells a Bot of the changes that were not its own.

A change is the Bot's own if it came while one of its Orchestrator's tools was running. A command can run for long, so a
Markdown file that changes meanwhile, and that the command does not name, counts as changed by someone else.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import msgspec

from botharness.agent.memory import ledger, news, scan
from botharness.agent.memory.scan import Seen
from botharness.bots.identity import store as bots
from botharness.bots.identity.registry import MemoryWritten
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Broadcast, Event, Events
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Reader, Transaction
from botharness.engine.files.inotify import Inotify
from botharness.engine.files.scanning import folders_above, outermost
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Preparer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.status import StatusSet
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import Toolboxes

logger = logging.getLogger(__name__)

#: Lets a burst of changes, such as a checkout, become one scan.
_SETTLE_SECONDS = 0.1
_COMMAND = "bash"


class MemoryChanged(Broadcast, frozen=True):
    """The files or commits of a Bot's Memory have changed."""

    topic = "memory/changed"
    slug: Slug


class Scanned(Event, frozen=True):
    slug: Slug
    by_bot: bool
    #: The files that are new, changed or gone.
    paths: list[str]


class _Memory(msgspec.Struct):
    #: Paths to look at again, each with whether only the Bot has touched it.
    suspects: dict[str, bool] = msgspec.field(default_factory=lambda: {scan.EVERYTHING: False})
    #: Whether the kernel reports on every folder. If not, all of it is scanned each time.
    watched: bool = False
    in_turn: bool = False
    tool_running: bool = False
    #: The arguments of the step whose command is running.
    command: str | None = None
    settling: asyncio.TimerHandle | None = None
    lock: asyncio.Lock = msgspec.field(default_factory=asyncio.Lock)

    def is_writing(self, path: str) -> bool:
        if self.command is None or not path.endswith(".md") or "git " in self.command:  # Git changes files unnamed.
            return self.tool_running
        return self.tool_running and path.rpartition("/")[2] in self.command


class Tracker(Preparer, Lifecycle):
    def __init__(self, db: Database, events: Events, profile: Profile, toolboxes: Toolboxes, secrets: Secrets) -> None:
        self._db = db
        self._profile = profile
        self._secrets = secrets
        self._writers = {name for name, tool in toolboxes[ORCHESTRATOR].tools.items() if tool.effects}
        self._memories: defaultdict[Slug, _Memory] = defaultdict(_Memory)
        self._inotify: Inotify[tuple[Slug, str]] | None = None
        self._updates = Tasks()
        self._closed = False
        events.subscribe(StatusSet, self._status_set)
        events.subscribe(MemoryWritten, lambda event: self._suspect(event.slug, event.path, by_bot=False))

    async def prepare(self, session: Session) -> None:
        if session.role == ORCHESTRATOR:
            await self._update(Slug(session.owner), tell=True)

    async def catch_up(self, slug: Slug) -> None:
        """Brings the ledger up to date, and has the Memory watched from now on."""
        await self._update(slug, tell=False)

    def follow(self, slug: Slug) -> None:
        """`catch_up`, soon, for a Memory that nothing has looked at since the Host started."""
        if slug not in self._memories:
            self._suspect(slug, scan.EVERYTHING, by_bot=False)

    def lock(self, slug: Slug) -> asyncio.Lock:
        """While it is held, no Turn of this Bot's Orchestrator starts."""
        return self._memories[slug].lock

    @contextmanager
    def writing_for_bot(self, slug: Slug) -> Iterator[None]:
        """For a change that the Host makes in the Bot's Turn, and that is no news to it."""
        self._set_writing(slug, True)
        try:
            yield
        finally:
            self._set_writing(slug, False)

    def is_in_turn(self, slug: Slug) -> bool:
        return self._memories[slug].in_turn

    def has_unscanned_work(self, slug: Slug) -> bool:
        """Whether the Bot may have changed a file since the last scan."""
        memory = self._memories[slug]
        return memory.tool_running or any(memory.suspects.values())

    async def close(self) -> None:
        self._closed = True
        await self._updates.wait()
        for slug, memory in list(self._memories.items()):
            if any(memory.suspects.values()):  # Or the next start would take the Bot's last edits for another's.
                await self.catch_up(slug)
        if self._inotify and self._inotify.descriptor >= 0:
            asyncio.get_running_loop().remove_reader(self._inotify.descriptor)
            self._inotify.close()

    def _status_set(self, event: StatusSet) -> None:
        if event.session.role != ORCHESTRATOR:
            return
        slug = Slug(event.session.owner)
        self._set_writing(slug, event.status.tool in self._writers)
        memory = self._memories[slug]
        memory.in_turn = event.status.state != "idle"
        memory.command = self._db.read(log.latest_calls, event.session.id) if event.status.tool == _COMMAND else None

    def _set_writing(self, slug: Slug, tool_running: bool) -> None:
        memory = self._memories[slug]
        if tool_running != memory.tool_running:
            self._take_events()
            if memory.tool_running and not memory.watched:
                self._suspect(slug, scan.EVERYTHING, by_bot=True)
        memory.tool_running = tool_running

    def _take_events(self) -> None:
        for event in self._inotify.take() if self._inotify else ():
            if event is None:
                for slug, memory in self._memories.items():
                    self._suspect(slug, scan.EVERYTHING, by_bot=memory.tool_running)
                continue
            (slug, prefix), name = event
            if scan.matters(path := (prefix + name).removesuffix("/")):
                self._suspect(slug, path, by_bot=self._memories[slug].is_writing(path))

    def _suspect(self, slug: Slug, path: str, *, by_bot: bool) -> None:
        memory = self._memories[slug]
        memory.suspects[path] = by_bot and memory.suspects.get(path, True)
        if not memory.settling:
            memory.settling = asyncio.get_running_loop().call_later(_SETTLE_SECONDS, self._settled, slug)

    def _settled(self, slug: Slug) -> None:
        memory = self._memories[slug]
        memory.settling = None
        if memory.suspects and not self._closed:
            self._updates.spawn(self._update(slug, tell=memory.in_turn))

    async def _update(self, slug: Slug, *, tell: bool) -> None:
        memory = self._memories[slug]
        async with memory.lock:
            self._take_events()
            suspects, memory.suspects = memory.suspects, {}
            if not memory.watched:
                suspects.setdefault(scan.EVERYTHING, memory.tool_running)
            try:
                if suspects:
                    await self._scan(slug, suspects)
                if tell and (items := self._db.read(ledger.news, slug)):
                    bulletin = await asyncio.to_thread(news.compose, self._profile.memory(slug), items, self._secrets)
                    await self._db.write(news.post, slug, bulletin)
            except Exception as error:  # Neither a full disk nor an odd file may keep the Bot from answering.
                memory.suspects = suspects | memory.suspects
                logger.warning(
                    "The Memory of %s was not scanned: %s", slug, error, exc_info=not isinstance(error, Refusal)
                )

    async def _scan(self, slug: Slug, suspects: Mapping[str, bool]) -> None:
        memory, folder, inotify = self._memories[slug], self._profile.memory(slug), self._listening()
        paths = [scan.EVERYTHING] if len(suspects) > scan.MOST_PATHS else outermost(suspects)
        stored = self._db.read(lambda db: {path: ledger.under(db, slug, path) for path in paths})
        watches: list[bool] = []

        def watch(descriptor: int, prefix: str) -> None:
            watches.append(inotify.watch(descriptor, (slug, prefix)))

        def compare() -> dict[bool, dict[str, Seen | None]]:
            changes: dict[bool, dict[str, Seen | None]] = {}
            for root in paths:
                before = ledger.parse(stored[root])
                # File times are coarse, so a file that the kernel names is read whatever its stamp.
                trusted = {path: seen for path, seen in before.items() if path not in suspects}
                now = scan.scan(folder, root, trusted, watch)
                for path in before.keys() | now.keys():
                    if before.get(path) != now.get(path):
                        changes.setdefault(_is_by_bot(path, suspects), {})[path] = now.get(path)
            return changes

        changes = await asyncio.to_thread(compare)
        memory.watched = all(watches) and (bool(watches) if scan.EVERYTHING in paths else memory.watched)
        if changes:
            await self._db.write(_record, slug, changes)

    def _listening(self) -> Inotify[tuple[Slug, str]]:
        if not self._inotify:
            self._inotify = Inotify()
            if self._inotify.descriptor >= 0:
                asyncio.get_running_loop().add_reader(self._inotify.descriptor, self._take_events)
        return self._inotify


def _record(tx: Transaction, slug: Slug, changes: Mapping[bool, dict[str, Seen | None]]) -> None:
    if ledger.has_seen(tx, slug):
        tx.emit(MemoryChanged(slug))
    unborn = _has_no_prompt(tx, slug)
    # What the Bot wrote in a side room is news to it in the main one.
    in_main_room = sessions.room(tx, bots.get(tx, slug).orchestrator_id) == sessions.MAIN_ROOM
    for by_bot, files in changes.items():
        known = (by_bot and in_main_room) or unborn
        ledger.record(tx, slug, {path: files[path] for path in files if path != scan.INDEX}, known=known)
        if scan.INDEX in files:
            ledger.record(tx, slug, {scan.INDEX: files[scan.INDEX]}, known=True)
    tx.emit(Scanned(slug, by_bot=True in changes, paths=[path for files in changes.values() for path in files]))


def _has_no_prompt(db: Reader, slug: Slug) -> bool:
    """Then the Bot will find its Memory as it is, and nothing in it is news."""
    return sessions.progress(db, bots.get(db, slug).orchestrator_id).inputs_seen == 0


def _is_by_bot(path: str, suspects: Mapping[str, bool]) -> bool:
    return next((suspects[each] for each in (path, *folders_above(path)) if each in suspects), False)
