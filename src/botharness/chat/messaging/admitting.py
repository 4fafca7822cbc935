"""Admission under a Wake Policy, and the release of what it defers.

A deferred Admission waits for one thing, and its row says which. A later change of policy does not touch it.
"""

from datetime import timedelta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug, StoredBot
from botharness.chat.messaging import admissions
from botharness.chat.messaging.admissions import DEFERRED, Rank, SourceClass, WaitsFor
from botharness.chat.messaging.policies import Wake
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Timestamp, timestamp
from botharness.core.records import to_json
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.store import Woken

#: How many of the messages before a mention come along with it.
_CONTEXT = 20
_WAITS_FOR: dict[str, WaitsFor] = {"digest": "digest", "mentions": "mention", "silent": "read"}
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
    has_guests: bool = False,
) -> None:
    """A closed Bot admits nothing."""
    if (bot := bots.get(tx, slug)).closed:
        return
    addressed = source_class in admissions.ADDRESSED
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
    admissions.create(
        tx,
        slug,
        event_seq,
        source_class,
        channel_id,
        wakes=waits_for not in ("mention", "read"),
        hops=hops,
        has_guests=has_guests,
        rank=rank,
        policy=to_json(wake),
        waits_for=waits_for,
        due_at=due_at,
        skipped=skipped,
    )
    if waits_for is None:
        tx.emit(Woken(bot.orchestrator_id))
    elif waits_for == "digest":
        _gather(tx, bot, channel_id)


class Digests(Alarms):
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


def _after_turn(db: Reader, bot: StoredBot) -> WaitsFor | None:
    return None if sessions.progress(db, bot.orchestrator_id).state == "idle" else "turn"


def _gather(tx: Transaction, bot: StoredBot, channel_id: ChannelId) -> None:
    is_full = f"""
        SELECT count(*) >= min(policy ->> 'count') FROM {DEFERRED}
        WHERE state = 'deferred' AND bot_slug = ? AND {admissions.waits_in(["digest"])}"""
    if tx.value(is_full, (bot.slug, channel_id)):
        _release_digest(tx, bot, channel_id)
    elif AlarmMoved() not in tx.events:  # Once will do for all the members.
        tx.emit(AlarmMoved())


def _release_digest(tx: Transaction, bot: StoredBot, channel_id: ChannelId) -> None:
    waits_for = _after_turn(tx, bot)
    admissions.release(tx, bot.slug, ["digest"], channel_id, until=waits_for)
    if waits_for is None:
        tx.emit(Woken(bot.orchestrator_id))


def _bring_context(tx: Transaction, slug: Slug, channel_id: ChannelId, waits_for: WaitsFor | None) -> int:
    """Releases the talk that led up to a message, to arrive with it. Returns how much was too far back for that."""
    newest = f"""
        SELECT event_seq FROM {DEFERRED} WHERE state = 'deferred' AND bot_slug = ? AND waits_for = ? AND channel_id = ?
        ORDER BY event_seq DESC LIMIT {_CONTEXT}"""
    kinds: tuple[WaitsFor, ...] = ("digest", "mention") if waits_for else ("digest", "mention", "turn")
    before = sorted(seq for kind in kinds for seq in tx.column(newest, (slug, kind, channel_id)))[-_CONTEXT:]
    if not before:
        return 0
    skipped = admissions.choose_context(tx, slug, kinds, channel_id, before[0])
    admissions.release(tx, slug, kinds, channel_id, until=waits_for)
    return skipped
