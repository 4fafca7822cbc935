"""Admission under a Wake Policy, and the release of what it defers.

A deferred Admission waits for one thing, and its row says which: a `digest` to fill or fall due, a `mention` in its
Channel, the end of the running `turn`, or to be `read`. A later change of policy does not touch it.
"""

from datetime import timedelta

from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug, StoredBot
from botharness.chat.attention.policies import Wake
from botharness.chat.messaging import inbox, receipts
from botharness.chat.messaging.inbox import BY_STATE, Rank, SourceClass
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Timestamp, timestamp
from botharness.core.records import to_json
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction, Value
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Woken
from botharness.engine.sessions.turn import TurnOver

#: How many of the messages before a mention come along with it.
_CONTEXT = 20
_WAITS_FOR = {"digest": "digest", "mentions": "mention", "silent": "read"}
_DEFERRED = "admissions INDEXED BY admissions_deferred"
_WAITING = "state = 'deferred' AND bot_slug = ? AND waits_for = ? AND channel_id = ?"
_DUE = "admissions INDEXED BY admissions_due WHERE state = 'deferred' AND waits_for = 'digest'"


def admit(
    tx: Transaction,
    slug: Slug,
    event_seq: int,
    source_class: SourceClass,
    channel_id: ChannelId,
    wake: Wake,
    *,
    hops: int = 0,
    from_human: bool = False,
    among_guests: bool = False,
) -> None:
    """A closed Bot admits nothing."""
    if (bot := bots.get(tx, slug)).closed:
        return
    addressed = source_class in inbox.ADDRESSED
    waits_for, due_at, skipped = _WAITS_FOR.get(wake.wake), None, 0
    if waits_for == "digest":
        due_at = timestamp(tx.moment + timedelta(seconds=wake.interval_seconds))
    elif waits_for is None:
        waits_for = None if addressed and wake.delivery == "steer" else _after_turn(tx, bot)
        if source_class != "human-dm":
            skipped = _bring_context(tx, slug, channel_id, waits_for)
    rank = Rank.OVERHEARD
    if addressed:
        rank = Rank.FROM_HUMAN if from_human or source_class == "human-dm" else Rank.DIRECT
    sql = """
        INSERT INTO admissions (bot_slug, event_seq, source_class, channel_id, policy, rank, hops, skipped,
                                among_guests, state, waits_for, due_at, wakes)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
    standing = ("deferred" if waits_for else "pending", waits_for, due_at, waits_for not in ("mention", "read"))
    facts = (slug, event_seq, source_class, channel_id, to_json(wake), rank, hops, skipped, among_guests)
    tx.execute(sql, (*facts, *standing))
    if waits_for is None:
        tx.emit(Woken(bot.orchestrator_id))
    elif waits_for == "digest":
        _gather(tx, bot, channel_id)


def observe(tx: Transaction, slug: Slug, message_ids: list[EventId]) -> None:
    """Talk that a Bot has read for itself wakes it no more, and is not shown again."""
    unseen = """
        state IN ('deferred', 'pending') AND source_class = 'group-ordinary'
        AND event_seq IN (SELECT seq FROM json_each(?) j CROSS JOIN source_events e ON e.id = j.value)"""
    tx.execute(f"UPDATE {BY_STATE} SET wakes = 0 WHERE bot_slug = ? AND {unseen}", (slug, to_json(message_ids)))
    receipts.move(tx, slug, "observed", BY_STATE, unseen, (to_json(message_ids),))


class Releases(Alarms):
    def earliest(self, db: Reader) -> Timestamp | None:
        due_at: Timestamp | None = db.value(f"SELECT due_at FROM {_DUE} ORDER BY due_at LIMIT 1")
        return due_at

    def ring(self, tx: Transaction) -> None:
        for slug, channel_id in tx.rows(f"SELECT DISTINCT bot_slug, channel_id FROM {_DUE} AND due_at <= ?", (tx.now,)):
            _release_digest(tx, bots.get(tx, slug), channel_id)

    def rewind(self, tx: Transaction) -> None:
        """How long a digest has waited is no longer known, and early is better than late."""
        for slug, channel_id in tx.rows(f"SELECT DISTINCT bot_slug, channel_id FROM {_DUE}"):
            _release_digest(tx, bots.get(tx, slug), channel_id)


def _after_turn(db: Reader, bot: StoredBot) -> str | None:
    return None if sessions.progress(db, bot.orchestrator_id).state == "idle" else "turn"


def _gather(tx: Transaction, bot: StoredBot, channel_id: ChannelId) -> None:
    is_full = f"SELECT count(*) >= min(policy ->> 'count') FROM {_DEFERRED} WHERE {_WAITING}"
    if tx.value(is_full, (bot.slug, "digest", channel_id)):
        _release_digest(tx, bot, channel_id)
    elif AlarmMoved() not in tx.events:  # Once will do for all the members.
        tx.emit(AlarmMoved())


def _release_digest(tx: Transaction, bot: StoredBot, channel_id: ChannelId) -> None:
    waits_for = _after_turn(tx, bot)
    _release(tx, bot.slug, "waits_for = 'digest' AND channel_id = ?", (channel_id,), waits_for)
    if waits_for is None:
        tx.emit(Woken(bot.orchestrator_id))


def _bring_context(tx: Transaction, slug: Slug, channel_id: ChannelId, waits_for: str | None) -> int:
    """Releases the talk that led up to a message, to arrive with it. Returns how much was too far back for that."""
    newest = f"SELECT event_seq FROM {_DEFERRED} WHERE {_WAITING} ORDER BY event_seq DESC LIMIT {_CONTEXT}"
    kinds = ("digest", "mention") if waits_for else ("digest", "mention", "turn")
    before = sorted(seq for kind in kinds for seq in tx.column(newest, (slug, kind, channel_id)))[-_CONTEXT:]
    if not before:
        return 0
    here = f"waits_for IN {kinds} AND channel_id = ?"
    # Were it kept for the next mention, that would come with older talk than this one had.
    sql = f"UPDATE {_DEFERRED} SET waits_for = 'read' WHERE {_WAITING} AND event_seq < ?"
    skipped = tx.execute(sql, (slug, "mention", channel_id, before[0]))
    sql = f"""
        UPDATE {_DEFERRED} SET rank = min(rank, ?)
        WHERE state = 'deferred' AND bot_slug = ? AND {here} AND event_seq >= ?"""
    tx.execute(sql, (Rank.CONTEXT, slug, channel_id, before[0]))
    _release(tx, slug, here, (channel_id,), waits_for)
    return skipped


def _release(tx: Transaction, slug: Slug, condition: str, values: tuple[Value, ...], waits_for: str | None) -> int:
    condition = f"state = 'deferred' AND {condition}"
    if waits_for is None:
        return receipts.move(tx, slug, "pending", _DEFERRED, condition, values)
    sql = f"UPDATE {_DEFERRED} SET waits_for = ? WHERE bot_slug = ? AND {condition}"
    return tx.execute(sql, (waits_for, slug, *values))


def release_after_turn(tx: Transaction, event: TurnOver) -> None:
    session = event.session
    if session.role == ORCHESTRATOR and _release(tx, Slug(session.owner), "waits_for = 'turn'", (), None):
        tx.emit(Woken(session.id))


def revoke(tx: Transaction, event: BotClosed) -> None:
    receipts.move(tx, event.slug, "revoked", _DEFERRED, "state = 'deferred'")
