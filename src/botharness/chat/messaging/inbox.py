"""A Bot's Inbox: the Source Events admitted to it.

An Admission is `pending` until a harvest puts it in the Session log, then `observed` until a Turn ends well, then
`handled`. A failed Turn leaves it `observed`, so the next Turn still owes the answer. A Wake Policy may keep it
`deferred` before all that, and it is `revoked` if its Bot leaves the Channel before seeing it.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import Literal

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, desks, names, receipts, source_events
from botharness.chat.messaging.records import AdmissionState, Author, ChannelId, EventId, Mention
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.ids import new_id
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import Woken

State = AdmissionState
SourceClass = Literal[
    "human-dm",
    "bot-dm",
    "outside-dm",
    "group-mention",
    "group-ordinary",
    "group-invite",
    "group-join-request",
    "group-join-decision",
    "assignment-report",
    "assignment-lifecycle",
    "decision",
    "job",
    "schedule",
    "webhook",
    "goal",
    "memory-change",
    "outbox",
]
#: Said to this Bot by name.
ADDRESSED = ("human-dm", "bot-dm", "outside-dm", "group-mention")
#: Said by someone, as against reported by the Host.
SPOKEN = (*ADDRESSED, "group-ordinary")

_MOST_PER_HARVEST = 100
#: Of one harvest, the talk that was not addressed to the Bot may take this much, and each message of it this much.
_OVERHEARD_CHARACTERS, OVERHEARD_BODY = 24_000, 1_000
#: The tag around an item.
_ENVELOPE = 150
#: Left to itself SQLite takes the primary key, and so reads all the messages that the Bot ever had, at every step.
BY_STATE = "admissions INDEXED BY admissions_by_state"
_PENDING = "admissions INDEXED BY admissions_pending WHERE state = 'pending'"


class Rank(IntEnum):
    """What a harvest takes first when it cannot take all."""

    FROM_HUMAN = 0
    DIRECT = 1
    #: What was said just before a mention.
    CONTEXT = 2
    OVERHEARD = 3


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
    author: Author,
    body: str,
    labels: Mapping[str, str],
    channel_id: ChannelId | None,
    wakes: bool,
    hops: int = 0,
    among_guests: bool = False,
) -> EventId:
    """Admits something that is for this Bot alone, and appears in no Channel.

    If the Bot has left `channel_id`, the answer belongs in the Human's DM.
    """
    event_id = EventId(new_id())
    seq = source_events.record(tx, event_id=event_id, author=author, body=body, labels=labels)
    if not (bot := bots.get(tx, slug)).closed:
        sql = """
            INSERT INTO admissions (bot_slug, event_seq, source_class, channel_id, wakes, hops, among_guests)
            VALUES (?, ?, ?, ?, ?, ?, ?)"""
        answer_in = channels.or_dm(tx, slug, channel_id) if channel_id else None
        tx.execute(sql, (slug, seq, source_class, answer_in, wakes, hops, among_guests))
        if wakes:
            tx.emit(Woken(bot.orchestrator_id))
    return event_id


def is_ready(db: Reader, slug: Slug, *, only_from_human: bool = False) -> bool:
    """Whether a message waits that would start a Turn, or that belongs to the one that is running."""
    at_desk = f"coalesce({desks.DESK} = ?, TRUE)"
    sql = f"SELECT 1 FROM {_PENDING} AND bot_slug = ? AND rank <= ? AND wakes AND {at_desk} LIMIT 1"
    rank = Rank.FROM_HUMAN if only_from_human else Rank.OVERHEARD
    return db.value(sql, (slug, rank, desks.in_hand(db, slug))) is not None


def ready_bots(db: Reader) -> list[Slug]:
    return db.column(f"SELECT DISTINCT bot_slug FROM {_PENDING} AND wakes")


def count_pending(db: Reader, slug: Slug, desk: str) -> int:
    return int(db.value(f"SELECT count(*) FROM {_PENDING} AND bot_slug = ? AND {desks.AT_DESK}", (slug, desk)))


def harvest(tx: Transaction, slug: Slug, desk: str, budget: int) -> list[Item]:
    """Takes what fits `budget` characters, by rank and then by age, and always one. The rest stay pending.

    Returns them oldest first.
    """
    sql = f"SELECT event_seq FROM {_PENDING} AND bot_slug = ? AND {desks.AT_DESK} ORDER BY rank, event_seq LIMIT ?"
    taken: dict[int, Item] = {}
    for seq in tx.column(sql, (slug, desk, _MOST_PER_HARVEST)):
        item = _item(tx, slug, seq)
        size = len(item.body)
        if item.source_class == "group-ordinary":
            budget, size = min(budget, _OVERHEARD_CHARACTERS), min(size, OVERHEARD_BODY)
        budget -= size + _ENVELOPE
        if taken and budget < 0:
            break
        taken[seq] = item
    if taken:
        chosen = "event_seq IN (SELECT value FROM json_each(?))"
        receipts.move(tx, slug, "observed", "admissions", chosen, (to_json(list(taken)),))
    return [taken[seq] for seq in sorted(taken)]


def get(db: Reader, slug: Slug, event_id: EventId) -> Item:
    item = _item(db, slug, _seq_of(db, slug, event_id))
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


def unanswered(db: Reader, slug: Slug) -> list[Observed]:
    return [each for each in observed(db, slug) if not each.answered]


def mark_answered(tx: Transaction, slug: Slug, channel_id: ChannelId) -> None:
    """What came from no Channel is answered in the Human's DM."""
    sql = f"""
        UPDATE {BY_STATE} SET answered = 1 WHERE state = 'observed' AND bot_slug = ? AND coalesce(channel_id, ?) = ?"""
    tx.execute(sql, (slug, channels.dm_id(slug), channel_id))


def mark_reminded(tx: Transaction, slug: Slug) -> None:
    tx.execute(f"UPDATE {BY_STATE} SET reminded = 1 WHERE state = 'observed' AND bot_slug = ?", (slug,))


def mark_not_notified(tx: Transaction, slug: Slug, event_id: EventId, reason: str) -> None:
    """Reasons are kept for audit, so a second one is added to the first."""
    sql = (
        "UPDATE admissions SET not_notified = concat_ws(char(10), not_notified, ?) WHERE bot_slug = ? AND event_seq = ?"
    )
    tx.execute(sql, (reason, slug, _seq_of(tx, slug, event_id)))


def mark_handled(tx: Transaction, slug: Slug) -> None:
    receipts.move(tx, slug, "handled", BY_STATE, "state = 'observed'")


def _seq_of(db: Reader, slug: Slug, event_id: EventId) -> int:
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
