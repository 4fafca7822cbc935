"""The few notes and old messages that come, unasked, with a message from the Human that they clearly bear on."""

import asyncio
import logging
import re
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
from botharness.chat.messaging.records import BotAuthor, is_human
from botharness.core import time_zone
from botharness.core.clock import Timestamp
from botharness.core.database import Database
from botharness.core.regex import lazy_regex
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions.log import Note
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
_SENTENCE = lazy_regex(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
#: Text that reads the same in a log's JSON, however it was quoted there.
_PLAIN = lazy_regex(r'[^"\\<…\x00-\x1f]+')


class Hint(NamedTuple):
    source: str
    topic: str
    text: str
    cosine: float
    #: Pieces to know it by in a prompt: as it was written, and as it is shown here.
    samples: set[str]


class Hints(Lifecycle):
    def __init__(self, db: Database, meaning: Meaning, notes: Notes) -> None:
        self._db = db
        self._meaning = meaning
        self._notes = notes
        self._searches = Tasks()

    async def bearing_on(self, session: Session, message: str) -> list[Hint]:
        if not (sentences := _keywords_by_sentence(message)):
            return []
        self._meaning.wake(Slug(session.owner), load=True)
        search = self._searches.spawn(self._search(session, message[-_LAST_CHARACTERS:], sentences))
        await asyncio.wait([search], timeout=_SECONDS)
        if search.done() and not search.cancelled():
            if not (error := search.exception()):
                return search.result()
            logger.warning("Nothing could be recalled for %s", session.owner, exc_info=error)  # The reply can go on.
        return []

    async def close(self) -> None:
        await self._searches.close()

    async def _search(self, session: Session, text: str, sentences: list[list[str]]) -> list[Hint]:
        slug, vector = Slug(session.owner), await self._meaning.vector_of(text, _SECONDS_FOR_MEANING)
        search = Search(slug, list(dict.fromkeys(word for each in sentences for word in each)), vector)
        frozen_at = self._db.read(log.time_of_compaction, session.id, MAIN_ROOM)
        return await self._db.read_on_thread(_bearing_on, search, sentences, self._notes.of(slug), frozen_at)


def as_notes(db: Reader, session: Session, hints: list[Hint]) -> list[Note]:
    """For the main room: those that its prompt does not hold yet."""
    if not hints or inbox.has_guests(db, Slug(session.owner)):
        return []
    new = [each for each in hints if not log.is_in_prompt(db, session.id, MAIN_ROOM, each.samples)]
    lines = [f"{each.source}: {each.text}" for each in new[:_MOST]]
    return [Note("\n".join([_INTRODUCTION, *lines]))] if lines else []


def _keywords_by_sentence(body: str) -> list[list[str]]:
    """Two keywords are enough in a question. Elsewhere they are more often a greeting."""
    sentences = _SENTENCE.findall(body[-_LAST_CHARACTERS:])[-_LAST_SENTENCES:]
    return [found for each in sentences if len(found := keywords.of(each)) >= 3 - keywords.is_question(each)]


def _bearing_on(
    db: Reader, search: Search, sentences: list[list[str]], memory: NoteIndex, frozen_at: Timestamp | None
) -> list[Hint]:
    def hint(source: str, topic: str, text: str, near: Near) -> Hint:
        part = words.best_part(text, search.keywords, near.start)
        shown = words.excerpt(part, " ".join(search.keywords), _EXCERPT)
        return Hint(source, topic, shown, near.cosine, {_sample(part), _sample(shown)})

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
        if (who := "Human" if is_human(hit.author) else "You" if hit.author == BotAuthor(search.slug) else None)
    ]
    return [*_clear(notes, sentences), *_clear(messages, sentences)]


def _clear(candidates: list[Hint], sentences: list[list[str]]) -> list[Hint]:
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

    def bears(row: int, hint: Hint) -> bool:
        shared = ((sum(row in having[word] for word in each), len(each)) for each in sentences)
        return hint.cosine >= _COSINE or any(count >= max(2, _SHARE_OF_KEYWORDS * size) for count, size in shared)

    clear = [each for row, each in enumerate(candidates) if bears(row, each)]
    telling = (each for each in clear if set(keywords.of(each.text)) - asked and not each.text.endswith(("?", "？")))
    return list(telling) if len(clear) <= _CANDIDATES // 2 else []


def _sample(text: str) -> str:
    return str(max(_PLAIN.findall(text), key=len, default="")).strip(" -*")
