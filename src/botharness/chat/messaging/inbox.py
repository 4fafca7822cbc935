"""A Bot's Inbox: the Source Events admitted to it. `admissions` has their states, and makes every change."""

from collections.abc import Callable, Mapping

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, audiences, channels, names, source_events, transcripts
from botharness.chat.messaging.admissions import ADDRESSED, BY_STATE, SPOKEN, Rank, SourceClass
from botharness.chat.messaging.audiences import Audience
from botharness.chat.messaging.records import SYSTEM, Author, ChannelId, EventId, Mention
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.ids import new_id
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import MAIN_ROOM, Woken

_MOST_PER_HARVEST = 100
#: Of one harvest, the talk that was not addressed to the Bot may take this much, and each message of it this much.
_OVERHEARD_CHARACTERS, OVERHEARD_BODY = 24_000, 1_000
#: The tag around an item.
_ENVELOPE = 150
_PENDING = f"admissions INDEXED BY admissions_pending WHERE state = 'pending' AND {transcripts.NOT_HELD}"
_ROOM = "(SELECT room FROM bots b JOIN sessions s ON s.id = b.orchestrator_id WHERE b.slug = admissions.bot_slug)"
#: A note about no conversation that wakes nobody, such as a change to Memory, is read by any Turn in the main room.
_FOR_AUDIENCE = f"""(
    ({audiences.COLUMNS}) IS (?, ?, ?) OR (channel_id IS NULL AND NOT wakes AND {_ROOM} = '{MAIN_ROOM}'))"""
_OBSERVED = f"{BY_STATE} WHERE state = 'observed' AND bot_slug = ? AND wakes"


class Item(msgspec.Struct, frozen=True):
    id: EventId
    source_class: SourceClass
    at: Timestamp
    #: Where an answer belongs.
    channel_id: ChannelId | None
    body: str
    labels: dict[str, str]
    reply_to: EventId | None
    quoted: str | None
    author: Author
    mentions: tuple[Mention, ...]
    wakes: bool
    #: How many messages between Bots lie between it and a person.
    hops: int
    #: Earlier messages that it did not bring along.
    skipped: int


class Observed(msgspec.Struct, frozen=True):
    id: EventId
    source_class: SourceClass
    #: A message has gone to its Channel since.
    answered: bool
    reminded: bool
    hops: int
    channel_id: ChannelId | None

    @property
    def person_waits(self) -> bool:
        return self.source_class in ADDRESSED and not self.hops


def post(
    tx: Transaction,
    slug: Slug,
    source_class: SourceClass,
    *,
    body: str,
    channel_id: ChannelId | None,
    wakes: bool,
    author: Author = SYSTEM,
    labels: Mapping[str, str] | None = None,
    hops: int = 0,
    has_guests: bool = False,
    task: str = "",
) -> EventId:
    """Admits something that is for this Bot alone, and appears in no Channel.

    If the Bot has left `channel_id`, the answer belongs in the Human's DM.
    """
    event_id = EventId(new_id())
    seq = source_events.record(tx, event_id=event_id, author=author, body=body, labels=labels)
    if not (bot := bots.get(tx, slug)).closed:
        answer_in = channels.or_dm(tx, slug, channel_id) if channel_id else None
        admissions.create(
            tx, slug, seq, source_class, answer_in, wakes=wakes, hops=hops, has_guests=has_guests, task=task
        )
        if wakes:
            tx.emit(Woken(bot.orchestrator_id))
    return event_id


def is_ready(db: Reader, slug: Slug, *, only_from_human: bool = False) -> bool:
    """Whether a message waits that would start a Turn, or that belongs to the one that is running."""
    audience, rank = current_audience(db, slug), Rank.FROM_HUMAN if only_from_human else Rank.OVERHEARD
    theirs = f"({audiences.COLUMNS}) IS (?, ?, ?)" if audience else "TRUE"
    sql = f"SELECT 1 FROM {_PENDING} AND bot_slug = ? AND rank <= ? AND wakes AND {theirs} LIMIT 1"
    return db.value(sql, (slug, rank, *(audience or ()))) is not None


def current_audience(db: Reader, slug: Slug) -> Audience | None:
    """None between Turns, when any message may start one."""
    return _first_audience(db, slug, f"{_OBSERVED} AND waits_for IS NOT 'recovery'")


def has_guests(db: Reader, slug: Slug) -> bool:
    """Whether the running Turn's Audience has."""
    return (current_audience(db, slug) or Audience()).has_guests


def next_audience(db: Reader, slug: Slug) -> Audience | None:
    return _first_audience(db, slug, f"{_PENDING} AND bot_slug = ? AND wakes ORDER BY rank, event_seq")


def choose_audience(tx: Transaction, slug: Slug, is_here: Callable[[Audience], bool]) -> tuple[Audience, bool]:
    """The running Turn's, and whether a failed Turn's messages from another were set aside for it just now.

    With nothing new, it is the failed Turn's, if that `is_here`: in the room that this Turn is in.
    """
    if audience := current_audience(tx, slug):
        return audience, False
    if not (audience := next_audience(tx, slug)):
        failed = _first_audience(tx, slug, _OBSERVED)
        audience = failed if failed and is_here(failed) else Audience()
    set_aside = admissions.set_aside(tx, slug, but_for=audience)
    admissions.resume(tx, slug)
    return audience, set_aside


def _first_audience(db: Reader, slug: Slug, among: str) -> Audience | None:
    row = db.row(f"SELECT {audiences.COLUMNS} FROM {among} LIMIT 1", (slug,))
    return Audience(row[0], bool(row[1]), row[2]) if row else None


def latest_addressed(db: Reader, slug: Slug) -> Item | None:
    """The newest message to the Bot that the next Turn will take."""
    if not (audience := next_audience(db, slug)):
        return None
    sql = f"SELECT max(event_seq) FROM {_PENDING} AND bot_slug = ? AND {_FOR_AUDIENCE} AND source_class IN {ADDRESSED}"
    return _item(db, slug, seq) if (seq := db.value(sql, (slug, *audience))) else None


def ready_bots(db: Reader) -> list[Slug]:
    return db.column(f"SELECT DISTINCT bot_slug FROM {_PENDING} AND wakes")


def count_pending(db: Reader, slug: Slug, audience: Audience) -> int:
    sql = f"SELECT count(*) FROM {_PENDING} AND bot_slug = ? AND {_FOR_AUDIENCE}"
    return int(db.value(sql, (slug, *audience)))


def count_pending_of(db: Reader, slug: Slug, source_class: SourceClass) -> int:
    sql = f"SELECT count(*) FROM {BY_STATE} WHERE state = 'pending' AND bot_slug = ? AND source_class = ?"
    return int(db.value(sql, (slug, source_class)))


def is_pending(db: Reader, slug: Slug, event_id: EventId | None) -> bool:
    sql = "SELECT state FROM admissions WHERE bot_slug = ? AND event_seq = (SELECT seq FROM source_events WHERE id = ?)"
    return bool(db.value(sql, (slug, event_id)) == "pending")


def harvest(tx: Transaction, slug: Slug, audience: Audience, budget: int) -> list[Item]:
    """Takes what fits `budget` characters, by rank and then by age, and always one. The rest stay pending.

    Returns them oldest first.
    """
    sql = f"SELECT event_seq FROM {_PENDING} AND bot_slug = ? AND {_FOR_AUDIENCE} ORDER BY rank, event_seq LIMIT ?"
    taken: dict[int, Item] = {}
    for seq in tx.column(sql, (slug, *audience, _MOST_PER_HARVEST)):
        item = _item(tx, slug, seq)
        size = len(item.body)
        if item.source_class == "group-ordinary":
            budget, size = min(budget, _OVERHEARD_CHARACTERS), min(size, OVERHEARD_BODY)
        budget -= size + _ENVELOPE
        if taken and budget < 0:
            break
        taken[seq] = item
    if taken:
        admissions.observe(tx, slug, list(taken))
    return [taken[seq] for seq in sorted(taken)]


def get(db: Reader, slug: Slug, event_id: EventId) -> Item:
    item = _item(db, slug, seq_of(db, slug, event_id))
    if item.source_class in SPOKEN and item.channel_id and not channels.is_member(db, item.channel_id, slug):
        raise _no_item(event_id)
    return item


def observed(db: Reader, slug: Slug) -> list[Observed]:
    """What woke the Bot and is not yet handled, oldest first, but for what it has a reason to be silent about."""
    sql = f"""
        SELECT e.id, source_class, answered, reminded, hops, channel_id
        FROM {BY_STATE} JOIN source_events e ON e.seq = event_seq
        WHERE state = 'observed' AND bot_slug = ? AND wakes AND not_notified IS NULL ORDER BY event_seq"""
    return [Observed(*row) for row in db.rows(sql, (slug,))]


def written_by_owner(db: Reader, slug: Slug, count: int) -> list[str]:
    """The latest messages that the Human sent the Bot, here or from a paired account."""
    sql = f"""
        SELECT body FROM {BY_STATE} JOIN source_events e ON e.seq = event_seq WHERE state = ? AND bot_slug = ?
        AND (e.author ->> 'kind' = 'human' OR e.author ->> 'owner') ORDER BY event_seq DESC LIMIT ?"""
    return [body for state in ("observed", "handled") for body in db.column(sql, (state, slug, count))]


def unanswered(db: Reader, slug: Slug) -> list[Observed]:
    return [each for each in observed(db, slug) if not each.answered]


def seq_of(db: Reader, slug: Slug, event_id: EventId) -> int:
    sql = "SELECT e.seq FROM source_events e JOIN admissions a ON a.event_seq = e.seq WHERE e.id = ? AND a.bot_slug = ?"
    if (seq := db.value(sql, (event_id, slug))) is None:
        raise _no_item(event_id)
    return int(seq)


def _no_item(event_id: EventId) -> NotFound:
    return NotFound("Your Inbox has no item {event_id!r}. Use the id of an <inbox-item>.", event_id=event_id)


def _item(db: Reader, slug: Slug, seq: int) -> Item:
    sql = """
        SELECT e.id, a.source_class, e.at, a.channel_id, e.body, e.labels, q.id, q.body, e.author, e.mentions,
               a.wakes, a.hops, a.skipped
        FROM admissions a JOIN source_events e ON e.seq = a.event_seq LEFT JOIN source_events q ON q.seq = e.reply_to
        WHERE a.bot_slug = ? AND a.event_seq = ?"""
    row = db.row(sql, (slug, seq))
    event_id, source_class, at, channel_id, body, labels, reply_to, quoted, author, mentions, wakes, hops, skipped = row
    return Item(
        id=event_id,
        source_class=source_class,
        at=at,
        channel_id=channel_id,
        body=body,
        labels=msgspec.json.decode(labels or "{}"),
        reply_to=reply_to,
        quoted=quoted,
        author=source_events.decode_author(author),
        mentions=names.relabelled(db, channel_id, mentions),
        wakes=bool(wakes),
        hops=hops,
        skipped=skipped,
    )
