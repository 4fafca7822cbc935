"""Searches for a model, best match first. Run these with `Database.read_on_thread`."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from botharness.agent.recall import index, ranking, vectors, words
from botharness.agent.recall.notes import Line, NoteIndex
from botharness.agent.recall.ranking import CANDIDATES, NEIGHBOURS
from botharness.agent.recall.vectors import MESSAGES, SESSIONS, Near
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, names, source_events
from botharness.chat.messaging.records import Author, ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Value
from botharness.engine.sessions.store import SessionId

_FAR = Near(0, 0)
#: A message that scores less than this share of the best is left out.
_LEAST_SHARE = 0.15
_HUMAN = ("human", "user", "owner", "me")
_IN_TIME = "e.at BETWEEN coalesce(:since, '') AND coalesce(:until, 'z')"
_BY_AUTHOR = """(
    :is_human AND (e.author ->> 'kind' = 'human' OR e.author ->> 'owner')
    OR e.author ->> 'slug' IN (SELECT slug FROM bots WHERE slug = :author OR instr(lower(display_name), lower(:author)))
    OR instr(lower(e.author ->> 'displayName'), lower(:author)))"""


class Search(NamedTuple):
    slug: Slug
    keywords: list[str]
    #: Of the whole query, if the model is loaded.
    vector: bytes | None
    since: Timestamp | None = None
    until: Timestamp | None = None
    #: Part of a name.
    author: str = ""


class NoteHit(NamedTuple):
    line: Line
    near: Near


class MessageHit(NamedTuple):
    channel_id: ChannelId
    id: EventId
    at: Timestamp
    author: Author
    name: str
    body: str
    near: Near


class SessionHit(NamedTuple):
    session_id: SessionId
    seq: int
    at: Timestamp
    text: str
    near: Near


def notes(db: Reader, search: Search, memory: NoteIndex, limit: int) -> list[NoteHit]:
    """A line has neither a date nor an author, so a search for those finds none."""
    if search.since or search.until or search.author:
        return []
    near: dict[Line, Near] = {}
    waiting: list[Line] = []
    if search.vector:
        passages = memory.passages()
        for key, cosine in vectors.nearest_notes(db, search.slug, search.vector).items():
            if passage := passages.get(key):
                near.setdefault(passage.line, Near(cosine, passage.start))
        waiting = [passages[key].line for key in passages.keys() - vectors.note_hashes(db, search.slug)]
    best = ranking.best_first(_fused(memory.by_words(search.keywords), near, waiting))
    return [NoteHit(line, near.get(line, _FAR)) for line in best[:limit]]


def messages(
    db: Reader, search: Search, limit: int, *, but_for: Collection[EventId] = (), with_neighbours: bool = True
) -> list[MessageHit]:
    """In the Channels that the Bot is in now."""
    if not (joined := list[str](channels.joined_by(db, search.slug))):
        return []
    name = search.author.lower()
    values: dict[str, Value] = {
        "joined": to_json(joined),
        "but_for": to_json(list(but_for)),
        "since": search.since,
        "until": search.until,
        "author": search.author,
        "is_human": name in _HUMAN or name in names.of_human(db).lower(),
    }
    narrowing = [_IN_TIME] * bool(search.since or search.until) + [_BY_AUTHOR] * bool(name)

    def wanted(seq: str) -> str:
        others = f"{seq} NOT IN (SELECT seq FROM source_events WHERE id IN (SELECT value FROM json_each(:but_for)))"
        fits = f" AND EXISTS (SELECT 1 FROM source_events e WHERE e.seq = {seq} AND {' AND '.join(narrowing)})"
        return others + fits * bool(narrowing)

    near: dict[int, Near] = {}
    if search.vector:
        among = f"channel_id IN (SELECT value FROM json_each(:joined)) AND {wanted('v.event_seq')}"
        near = vectors.nearest(db, MESSAGES, search.vector, among, values)
    by_words = _by_words(db, "message_index", joined, search.keywords, wanted("+i.rowid"), values)
    scores = _fused(by_words, near, vectors.missing_among(db, MESSAGES, by_words))
    if with_neighbours:
        scores = _shared_with_neighbours(db, scores, wanted("n.event_seq"), values)
    least = _LEAST_SHARE * max(scores.values(), default=0)
    return [
        _message(db, seq, near.get(seq, _FAR)) for seq in ranking.best_first(scores)[:limit] if scores[seq] >= least
    ]


def session_events(db: Reader, search: Search, limit: int) -> list[SessionHit]:
    if search.author:
        return []
    values: dict[str, Value] = {"slug": search.slug, "since": search.since, "until": search.until}

    def wanted(seq: str) -> str:
        in_time = f"EXISTS (SELECT 1 FROM session_events e WHERE e.seq = {seq} AND {_IN_TIME})"
        return in_time if search.since or search.until else "TRUE"

    near: dict[int, Near] = {}
    if search.vector:
        near = vectors.nearest(db, SESSIONS, search.vector, f"bot_slug = :slug AND {wanted('v.log_seq')}", values)
    by_words = _by_words(db, "session_index", [search.slug], search.keywords, wanted("+i.rowid"), values)
    scores = _fused(by_words, near, vectors.missing_among(db, SESSIONS, by_words))
    hits = []
    for seq in ranking.best_first(scores)[:limit]:
        session_id, at = db.row("SELECT session_id, at FROM session_events WHERE seq = ?", (seq,))
        _, text = index.session_text(db, seq) or ("", "")
        hits.append(SessionHit(session_id, seq, at, text, near.get(seq, _FAR)))
    return hits


def _fused(
    by_words: dict[ranking.Key, float], near: dict[ranking.Key, Near], not_embedded: Collection[ranking.Key]
) -> dict[ranking.Key, float]:
    return ranking.fused(by_words, {key: each.cosine for key, each in near.items()}, not_embedded if near else ())


def _by_words(
    db: Reader, table: str, scopes: list[str], keywords: list[str], condition: str, values: dict[str, Value]
) -> dict[int, float]:
    sql = f"""
        SELECT rowid, -bm25({table}, 0, 1) AS score FROM {table} i WHERE {table} MATCH :match AND {condition}
        ORDER BY score DESC, rowid DESC LIMIT {CANDIDATES}"""
    for loosely in (False, True) if keywords else ():
        match = words.within(words.any_of(keywords, as_beginnings=loosely), scopes)
        if found := db.rows(sql, values | {"match": match}):
            return dict(found)
    return {}


def _shared_with_neighbours(
    db: Reader, scores: dict[int, float], condition: str, values: dict[str, Value]
) -> dict[int, float]:
    sql = f"""
        SELECT p.event_seq, n.event_seq, n.revision - p.revision,
            (SELECT octet_length(body) FROM source_events WHERE seq = p.event_seq) FROM json_each(:found) f
        CROSS JOIN placements p ON p.event_seq = f.value
        CROSS JOIN placements n ON n.channel_id = p.channel_id
            AND n.revision BETWEEN p.revision + {min(NEIGHBOURS)} AND p.revision + {max(NEIGHBOURS)}
        WHERE {condition} AND EXISTS (SELECT 1 FROM message_index WHERE rowid = n.event_seq)"""
    shared: defaultdict[int, float] = defaultdict(float)
    for seq, neighbour, places, size in db.rows(sql, values | {"found": to_json(list(scores))}):
        shared[neighbour] += NEIGHBOURS.get(places, 1) * ranking.weight_of_length(size) * scores[seq]
    if scores:  # A run of fair matches must not bury the one good one.
        best = ranking.best_first(scores)[0]
        return {best: 0.0} | shared | {best: max(shared.values())}
    return shared


def _message(db: Reader, seq: int, near: Near) -> MessageHit:
    sql = "SELECT channel_id, id, at, author FROM source_events JOIN placements ON event_seq = seq WHERE seq = ?"
    channel_id, event_id, at, stored = db.row(sql, (seq,))
    _, text = index.message_text(db, seq) or ("", "")
    author = source_events.decode_author(stored)
    return MessageHit(channel_id, event_id, at, author, names.of_author(db, author, channel_id), text, near)
