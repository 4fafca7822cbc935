"""Search by meaning: has the model fetched and loaded, and keeps the vectors up to date, all in the background."""

import asyncio
import logging
from datetime import datetime, timedelta
from typing import Literal

from botharness.agent.recall import vectors
from botharness.agent.recall.notes import Notes
from botharness.agent.recall.vectors import MESSAGES, SESSIONS, Embedded, Source
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.transcripts import Transcribed
from botharness.core.child_program import ChildFailed, ChildProgram, Progress
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import StorageUnavailable
from botharness.core.events import Broadcast, Events
from botharness.core.extras import how_to_install, is_installed
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.core.settings import Setting
from botharness.core.tasks import Tasks, cancel_and_wait
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.turn import TurnOver

logger = logging.getLogger(__name__)

ENABLED = Setting[bool]("recall.by-meaning", bool, True)
IDLE_SECONDS = 300
#: Until there are so many, or a Bot searches, the model is not worth its download.
_WORTHWHILE_MESSAGES = 100
_AFTER_FAILURE = timedelta(hours=1)
_SECONDS_FOR_A_TEXT = 60
_ROWS_A_COMMIT = 32
_MODULES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "sqlite_vec", "tokenizers")

Phase = Literal["off", "unavailable", "waiting", "downloading", "indexing", "ready", "error"]


class MeaningStatus(Record, frozen=True):
    """`done` and `total` count bytes while it is downloading, and texts while it is indexing."""

    phase: Phase
    done: int
    total: int
    message: str | None = None


class MeaningChanged(Broadcast, frozen=True):
    """Search by meaning has a new status."""

    topic = "recall/status"
    status: MeaningStatus


def _is_worthwhile(db: Reader) -> bool:
    sql = "SELECT count(*) FROM (SELECT 1 FROM placements LIMIT ?)"
    return vectors.exist(db) or db.value(sql, (_WORTHWHILE_MESSAGES,)) == _WORTHWHILE_MESSAGES


class Meaning(Lifecycle):
    def __init__(self, db: Database, events: Events, clock: Clock, environment: Environment, notes: Notes) -> None:
        self._db = db
        self._events = events
        self._clock = clock
        self._notes = notes
        self._is_forbidden = environment.get("BOTHARNESS_RECALL") == "words"
        self._child = ChildProgram("botharness.agent.recall.embedder", list[bytes], idle_seconds=IDLE_SECONDS)
        self._status: MeaningStatus | None = None
        self._is_wanted = self._should_load = False
        self._failed_at: datetime | None = None
        #: The Bots whose notes may have changed. While there are any, there is work to do.
        self._due: set[Slug] = set()
        #: Up to these seqs, all had their vectors when `Database.rewrites` was `_rewrites`.
        self._done: dict[Source, int] = {}
        self._rewrites = 0
        self._working: asyncio.Task[None] | None = None
        self._tasks = Tasks()
        events.subscribe(TurnOver, self._turn_over)
        events.subscribe(Transcribed, lambda _: self._done.pop(MESSAGES, None))

    def status(self) -> MeaningStatus:
        if self._is_forbidden:
            return MeaningStatus("unavailable", 0, 0, Sentence("BOTHARNESS_RECALL is set to words."))
        if not self._db.read(ENABLED.get):
            return MeaningStatus("off", 0, 0)
        if not (self._status or all(map(is_installed, _MODULES))):
            return MeaningStatus("unavailable", 0, 0, how_to_install("recall", Sentence("Search by meaning")))
        return self._status or MeaningStatus("ready" if self._db.read(vectors.exist) else "waiting", 0, 0)

    async def switch(self, enabled: bool) -> None:
        """Turning it on starts at once, even after a failure."""
        await self._db.write(ENABLED.set, enabled)
        await cancel_and_wait(self._working)
        self._child.dismiss()
        self._status = self._failed_at = None
        self.wake(wanted=True, load=True)
        self._events.publish(MeaningChanged(self.status()))

    def wake(self, *slugs: Slug, wanted: bool = False, load: bool = False) -> None:
        """Indexes what is new. `load` starts the model even if nothing is, as a search may be coming."""
        if self._is_forbidden or (self._failed_at and self._clock.now() < self._failed_at + _AFTER_FAILURE):
            return
        self._is_wanted = self._is_wanted or wanted or self._db.read(_is_worthwhile)
        if self._is_wanted and self._db.read(ENABLED.get) and (self._status or all(map(is_installed, _MODULES))):
            self._due.update(slugs)
            self._should_load |= load
            if not self._working or self._working.done():
                self._working = self._tasks.spawn(self._work())

    async def vector_of(self, query: str, seconds: float) -> bytes | None:
        """None unless the model is loaded, and answers in time."""
        if not self._child.is_warm:
            return None
        asking = self._tasks.spawn(self._query(query))
        await asyncio.wait([asking], timeout=seconds)  # It is left to finish, as cancelling would end the child.
        return asking.result() if asking.done() and not asking.cancelled() else None

    async def close(self) -> None:
        await self._tasks.close()
        await self._child.close()

    def _turn_over(self, event: TurnOver) -> None:
        if event.session.role == ORCHESTRATOR:
            self.wake(Slug(event.session.owner))

    async def _query(self, query: str) -> bytes | None:
        try:
            return (await self._child.ask([query], seconds=_SECONDS_FOR_A_TEXT))[0]
        except ChildFailed:
            return None

    async def _work(self) -> None:
        try:
            while self._due or self._should_load:
                due, self._due = self._due, set()
                load, self._should_load = self._should_load, False
                if load:
                    await self._load()
                for slug in due:
                    await self._index_notes(slug)
                for source in (MESSAGES, SESSIONS):
                    await self._index(source)
            self._report(MeaningStatus("ready", 0, 0))
        except ChildFailed as error:
            logger.debug("Search by meaning is not available: %s", error)
            self._failed_at = self._clock.now()
            message = Sentence(
                "The model could not be fetched or started ({cause}). Search by words still works.",
                cause=shorten(one_line(str(error)), 200),
            )
            self._report(MeaningStatus("error", 0, 0, message))
        except StorageUnavailable:  # The Host tells of that itself, and the next Turn tries again.
            self._status = None

    async def _load(self) -> None:
        def downloading(progress: Progress) -> None:
            self._report(MeaningStatus("downloading", progress.done, progress.total))

        if not self._child.is_warm:
            await self._child.ask([], seconds=None, on_progress=downloading)

    async def _embed(self, text: str) -> bytes:
        """One at a time, so that a query never waits long."""
        await self._load()
        return (await self._child.ask([text], seconds=_SECONDS_FOR_A_TEXT))[0]

    async def _index_notes(self, slug: Slug) -> None:
        passages = await asyncio.to_thread(self._notes.of(slug).passages)
        stored = await self._db.read_on_thread(vectors.note_hashes, slug)
        if outdated := stored - passages.keys():
            await self._db.write(vectors.remove_notes, slug, outdated)
        new = [key for key in passages if key not in stored]
        for done in range(0, len(new), _ROWS_A_COMMIT):
            self._report_indexing(done, len(new))
            batch = {key: await self._embed(passages[key].text) for key in new[done : done + _ROWS_A_COMMIT]}
            await self._db.write(vectors.store_notes, slug, batch)

    async def _index(self, source: Source) -> None:
        if self._rewrites != self._db.rewrites:
            self._rewrites, self._done = self._db.rewrites, {}
        seqs = await self._db.read_on_thread(vectors.missing, source, self._done.get(source, 0))
        for done in range(0, len(seqs), _ROWS_A_COMMIT):
            self._report_indexing(done, len(seqs))
            batch = await self._db.read_on_thread(_texts, source, seqs[done : done + _ROWS_A_COMMIT])
            rows = [Embedded(seq, texts, [await self._embed(text) for _, text in texts]) for seq, texts in batch]
            if rows:
                await self._db.write(vectors.store, source, rows)
        if seqs:
            self._done[source] = seqs[0]

    def _report_indexing(self, done: int, total: int) -> None:
        if total > _ROWS_A_COMMIT:
            self._report(MeaningStatus("indexing", done, total))

    def _report(self, status: MeaningStatus) -> None:
        if status != self._status:
            self._status = status
            self._events.publish(MeaningChanged(status))


def _texts(db: Reader, source: Source, seqs: list[int]) -> list[tuple[int, list[tuple[int, str]]]]:
    return [(seq, passages) for seq in seqs if (passages := source.passages(db, seq)[1])]
