"""The few notes and old messages that come, unasked, with a message from the Human that they clearly bear on."""

import asyncio
import logging
import re
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import apsw

from botharness.agent.recall import keywords, ranked, words
from botharness.agent.recall.meaning import Meaning
from botharness.agent.recall.notes import NoteIndex, Notes
from botharness.agent.recall.ranked import Search
from botharness.agent.recall.schema import TOKENIZER
from botharness.agent.recall.tools import day
from botharness.agent.recall.vectors import Near
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import Author, BotAuthor, BridgedAuthor, EventId, HumanAuthor
from botharness.core import time_zone
from botharness.core.clock import Timestamp
from botharness.core.database import Database
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Preparer
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import MAIN_ROOM, Session

logger = logging.getLogger(__name__)

_INTRODUCTION = "From your notes and old messages, in case it helps with the next message:"
_MOST, _CANDIDATES, _EXCERPT = 3, 10, 300
#: A text bears on a message if it has this share of a sentence's keywords, and at least two, or is this near.
_SHARE_OF_KEYWORDS, _COSINE = 0.66, 0.8
#: Of the message, as a request comes after what was pasted.
_LAST_CHARACTERS, _LAST_SENTENCES = 400, 3
#: The reply goes ahead without them after this long.
_SECONDS, _SECONDS_FOR_MEANING = 1, 0.25
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
#: Text that reads the same in a log's JSON, however it was quoted there.
_PLAIN = re.compile(r'[^"\\<…\x00-\x1f]+')


class _Hint(NamedTuple):
    source: str
    topic: str
    text: str
    cosine: float
    #: Pieces to know it by in a prompt: as it was written, and as it is shown here.
    samples: set[str]


class Hints(Preparer, Lifecycle):
    """They are looked for before a Turn, since the transaction that takes the message cannot wait."""

    def __init__(self, db: Database, meaning: Meaning, notes: Notes) -> None:
        self._db = db
        self._meaning = meaning
        self._notes = notes
        self._found: dict[Slug, tuple[EventId, list[_Hint]]] = {}
        self._searches = Tasks()

    async def prepare(self, session: Session) -> None:
        if session.role != ORCHESTRATOR:
            return
        self._found.pop(slug := Slug(session.owner), None)
        item = self._db.read(inbox.latest_addressed, slug)
        if not (item and _is_human(item.author) and (sentences := _keywords_by_sentence(item.body))):
            return
        self._meaning.wake(slug, load=True)
        search = self._searches.spawn(self._search(session, item.body[-_LAST_CHARACTERS:], sentences))
        await asyncio.wait([search], timeout=_SECONDS)
        if search.done() and not search.cancelled():
            if error := search.exception():  # The reply does not depend on it.
                logger.warning("Nothing could be recalled for %s", slug, exc_info=error)
            else:
                self._found[slug] = item.id, search.result()

    def take(self, db: Reader, session: Session, items: Sequence[Item]) -> list[Note]:
        """For a Turn that is taking these items from the Inbox."""
        slug = Slug(session.owner)
        event_id, hints = self._found.pop(slug, (None, []))
        if all(item.id != event_id for item in items):
            return []
        if sessions.room(db, session.id) != MAIN_ROOM or inbox.has_guests(db, slug):
            return []
        new = [each for each in hints if not log.is_in_prompt(db, session.id, MAIN_ROOM, each.samples)]
        lines = [f"{each.source}: {each.text}" for each in new[:_MOST]]
        return [Note("\n".join([_INTRODUCTION, *lines]))] if lines else []

    async def close(self) -> None:
        await self._searches.close()

    async def _search(self, session: Session, text: str, sentences: list[list[str]]) -> list[_Hint]:
        slug, vector = Slug(session.owner), await self._meaning.vector_of(text, _SECONDS_FOR_MEANING)
        search = Search(slug, list(dict.fromkeys(word for each in sentences for word in each)), vector)
        frozen_at = self._db.read(log.time_of_compaction, session.id, MAIN_ROOM)
        return await self._db.read_on_thread(_bearing_on, search, sentences, self._notes.of(slug), frozen_at)


def _is_human(author: Author) -> bool:
    return isinstance(author, HumanAuthor) or (isinstance(author, BridgedAuthor) and author.owner)


def _keywords_by_sentence(body: str) -> list[list[str]]:
    """Two keywords are enough in a question. Elsewhere they are more often a greeting."""
    sentences = _SENTENCE.findall(body[-_LAST_CHARACTERS:])[-_LAST_SENTENCES:]
    return [found for each in sentences if len(found := keywords.of(each)) >= 3 - keywords.is_question(each)]


def _bearing_on(
    db: Reader, search: Search, sentences: list[list[str]], memory: NoteIndex, frozen_at: Timestamp | None
) -> list[_Hint]:
    def hint(source: str, topic: str, text: str, near: Near) -> _Hint:
        part = words.best_part(text, search.keywords, near.start)
        shown = words.excerpt(part, " ".join(search.keywords), _EXCERPT)
        return _Hint(source, topic, shown, near.cosine, {_sample(part), _sample(shown)})

    notes = [
        hint(line.path, line.topic, line.text, near)
        for line, near in ranked.notes(db, search, memory, _CANDIDATES)
        if line.is_prose and not line.text.startswith("#") and not line.path.startswith("skills/")
    ]
    # The prompt has all that was said since it was made. The words of others must not come in the Host's voice.
    old = ranked.messages(db, search._replace(until=frozen_at), _CANDIDATES, with_neighbours=False) if frozen_at else []
    zone = time_zone.of_human(db)
    messages = [
        hint(f"{day(hit.at, zone)} {who}", "", hit.body, hit.near)
        for hit in old
        if (who := "Human" if _is_human(hit.author) else "You" if hit.author == BotAuthor(search.slug) else None)
    ]
    return [*_clear(notes, sentences), *_clear(messages, sentences)]


def _clear(candidates: list[_Hint], sentences: list[list[str]]) -> list[_Hint]:
    """Those that bear on the message and add to it. If most do, its subject is commonplace, and none stands out."""
    if not candidates:
        return []
    asked = {word for each in sentences for word in each}
    with closing(apsw.Connection(":memory:")) as connection:  # For the same stems as the index has.
        connection.execute(f"CREATE VIRTUAL TABLE texts USING fts5 (words, {TOKENIZER})")
        rows = [(words.spaced(f"{each.topic} {each.text}"),) for each in candidates]
        connection.executemany("INSERT INTO texts VALUES (?)", rows)
        sql = "SELECT rowid - 1 FROM texts(?)"
        having = {word: Reader(connection).column(sql, (words.any_of([word]),)) for word in asked}

    def bears(row: int, hint: _Hint) -> bool:
        shared = ((sum(row in having[word] for word in each), len(each)) for each in sentences)
        return hint.cosine >= _COSINE or any(count >= max(2, _SHARE_OF_KEYWORDS * size) for count, size in shared)

    clear = [each for row, each in enumerate(candidates) if bears(row, each)]
    telling = (each for each in clear if set(keywords.of(each.text)) - asked and not each.text.endswith(("?", "？")))
    return list(telling) if len(clear) <= _CANDIDATES // 2 else []


def _sample(text: str) -> str:
    return str(max(_PLAIN.findall(text), key=len, default="")).strip(" -*")
