"""The states of an Admission, and every change to one. Nothing else writes the table.

    deferred ──► pending ──► observed ──► handled
        └───────────┴──► revoked

It is `pending` until a harvest puts it in the Session log, then `observed` until a Turn ends well. A failed Turn leaves
it `observed`, so the answer is still owed. A Wake Policy may keep it `deferred` first. It is `revoked` if the message
or the Bot goes away before the Bot has seen it.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import Literal

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import audiences, channels, receipts
from botharness.chat.messaging.audiences import Audience
from botharness.chat.messaging.receipts import MessageReceipt, ReceiptsChanged
from botharness.chat.messaging.records import AdmissionState, ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.records import to_json
from botharness.core.transaction import Transaction, Value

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
    "email",
    "goal",
    "memory-change",
    "outbox",
]
#: Said to this Bot by name.
ADDRESSED = ("human-dm", "bot-dm", "outside-dm", "group-mention")
#: Said by someone, as against reported by the Host.
SPOKEN = (*ADDRESSED, "group-ordinary")

#: A Wake Policy defers for a `digest` to fill or fall due, a `mention` in the Channel, the end of the running `turn`,
#: or until it is `read`. What a failed Turn left waits for `recovery`, and is marked `again` when it comes back.
WaitsFor = Literal["digest", "mention", "turn", "read", "recovery", "again"]

#: Left to itself SQLite takes the primary key, and so reads all the messages that the Bot ever had, at every step.
BY_STATE = "admissions INDEXED BY admissions_by_state"
DEFERRED = "admissions INDEXED BY admissions_deferred"

_UNSEEN: tuple[AdmissionState, ...] = ("deferred", "pending")
_OBSERVED = "state = 'observed' AND bot_slug = ?"
_AMONG = "IN (SELECT value FROM json_each(?))"


class Rank(IntEnum):
    """What a harvest takes first when it cannot take all."""

    FROM_HUMAN = 0
    DIRECT = 1
    #: What was said just before a mention.
    CONTEXT = 2
    OVERHEARD = 3


def create(
    tx: Transaction,
    slug: Slug,
    event_seq: int,
    source_class: SourceClass,
    channel_id: ChannelId | None,
    *,
    wakes: bool,
    hops: int,
    has_guests: bool,
    rank: Rank = Rank.DIRECT,
    policy: str | None = None,
    waits_for: WaitsFor | None = None,
    due_at: Timestamp | None = None,
    skipped: int = 0,
    task: str = "",
) -> None:
    """`deferred` if it waits for something, and otherwise `pending`."""
    sql = """
        INSERT INTO admissions (bot_slug, event_seq, source_class, channel_id, wakes, hops, among_guests, rank, policy,
                                waits_for, due_at, skipped, task, state)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
    facts = (slug, event_seq, source_class, channel_id, wakes, hops, has_guests, rank, policy)
    tx.execute(sql, (*facts, waits_for, due_at, skipped, task, "deferred" if waits_for else "pending"))


# Before the Bot has seen it.


def release(
    tx: Transaction, slug: Slug, waiting: Sequence[WaitsFor], channel_id: ChannelId, until: WaitsFor | None
) -> None:
    """What is deferred in a Channel becomes pending, or waits for one more thing."""
    if until:
        sql = f"UPDATE {DEFERRED} SET waits_for = ? WHERE state = 'deferred' AND bot_slug = ? AND {waits_in(waiting)}"
        tx.execute(sql, (until, slug, channel_id))
    else:
        _move(tx, slug, ["deferred"], "pending", DEFERRED, waits_in(waiting), channel_id)


def release_after_turn(tx: Transaction, slug: Slug) -> bool:
    return _move(tx, slug, ["deferred"], "pending", DEFERRED, "waits_for = 'turn'")


def release_one(tx: Transaction, slug: Slug, event_seq: int) -> None:
    _move(tx, slug, ["deferred"], "pending", "admissions", "event_seq = ?", event_seq)


def choose_context(tx: Transaction, slug: Slug, waiting: Sequence[WaitsFor], channel_id: ChannelId, first: int) -> int:
    """Ranks the talk from `first` on as context. Returns how much older talk will no longer come with a mention."""
    deferred = "state = 'deferred' AND bot_slug = ?"
    sql = f"UPDATE {DEFERRED} SET rank = min(rank, ?) WHERE {deferred} AND {waits_in(waiting)} AND event_seq >= ?"
    tx.execute(sql, (Rank.CONTEXT, slug, channel_id, first))
    # Were it kept for the next mention, that would come with older talk than this one had.
    sql = f"UPDATE {DEFERRED} SET waits_for = 'read' WHERE {deferred} AND {waits_in(['mention'])} AND event_seq < ?"
    return tx.execute(sql, (slug, channel_id, first))


def carry_over(tx: Transaction, slug: Slug, old: ChannelId, new: ChannelId, *, has_guests: bool) -> None:
    """Talk that waits for a mention or a digest goes to the thread in which it will be answered."""
    sql = f"""
        UPDATE {DEFERRED} SET channel_id = ?, among_guests = ?
        WHERE state = 'deferred' AND bot_slug = ? AND {waits_in(["mention", "digest"])}"""
    tx.execute(sql, (new, has_guests, slug, old))


def revoke(tx: Transaction, slug: Slug, event_seq: int) -> None:
    _move(tx, slug, _UNSEEN, "revoked", "admissions", "event_seq = ?", event_seq)


def revoke_deferred(tx: Transaction, slug: Slug) -> None:
    _move(tx, slug, ["deferred"], "revoked", DEFERRED)


def withdraw(tx: Transaction, slug: Slug, event_id: EventId | None, reason: str) -> bool:
    """A pending item is no longer needed, and the reason is kept. Returns whether it was in time."""
    sql = """
        UPDATE admissions SET state = 'handled', not_notified = ?
        WHERE state = 'pending' AND bot_slug = ? AND event_seq = (SELECT seq FROM source_events WHERE id = ?)"""
    return bool(tx.execute(sql, (reason, slug, event_id)))


# During a Turn.


def observe(tx: Transaction, slug: Slug, event_seqs: Sequence[int]) -> None:
    _move(tx, slug, ["pending"], "observed", "admissions", f"event_seq {_AMONG}", to_json(event_seqs))


def observe_read(tx: Transaction, slug: Slug, message_ids: Sequence[EventId]) -> None:
    """Talk that a Bot has read for itself wakes it no more, and is not shown again."""
    read = """source_class = 'group-ordinary'
        AND event_seq IN (SELECT seq FROM json_each(?) j CROSS JOIN source_events e ON e.id = j.value)"""
    sql = f"UPDATE {BY_STATE} SET wakes = 0 WHERE bot_slug = ? AND state IN {_UNSEEN} AND {read}"
    tx.execute(sql, (slug, to_json(message_ids)))
    _move(tx, slug, _UNSEEN, "observed", BY_STATE, read, to_json(message_ids))


def mark_answered(tx: Transaction, slug: Slug, channel_id: ChannelId) -> None:
    """What came from no Channel is answered in the Human's DM."""
    sql = f"UPDATE {BY_STATE} SET answered = 1 WHERE {_OBSERVED} AND coalesce(channel_id, ?) = ?"
    tx.execute(sql, (slug, channels.dm_id(slug), channel_id))


def mark_reminded(tx: Transaction, slug: Slug) -> None:
    tx.execute(f"UPDATE {BY_STATE} SET reminded = 1 WHERE {_OBSERVED}", (slug,))


def mark_not_notified(tx: Transaction, slug: Slug, event_seq: int, reason: str) -> None:
    """Reasons are kept for audit, so a second one is added to the first."""
    reasons = "concat_ws(char(10), not_notified, ?)"
    sql = f"UPDATE admissions SET not_notified = {reasons} WHERE bot_slug = ? AND event_seq = ?"
    tx.execute(sql, (reason, slug, event_seq))


# When a Turn ends.


def finish(tx: Transaction, slug: Slug) -> None:
    """The Turn ended well. Only now does what was set aside come again, or two Audiences could fail by turns."""
    _move(tx, slug, ["observed"], "handled", BY_STATE)
    bring_back(tx, slug)


def bring_back(tx: Transaction, slug: Slug) -> bool:
    """What was set aside is pending again. Returns whether there was any."""
    sql = f"""
        UPDATE {DEFERRED} SET state = 'pending', waits_for = 'again'
        WHERE bot_slug = ? AND state = 'deferred' AND waits_for = 'recovery'"""
    return tx.execute(sql, (slug,)) > 0


def fail(tx: Transaction, slug: Slug) -> None:
    """Its messages are still owed an answer, and must not keep other Audiences waiting for one."""
    tx.execute(f"UPDATE {BY_STATE} SET waits_for = 'recovery' WHERE {_OBSERVED}", (slug,))


def set_aside(tx: Transaction, slug: Slug, but_for: Audience) -> bool:
    """Defers what a failed Turn left for other Audiences. Returns whether there was any."""
    others = f"wakes AND ({audiences.COLUMNS}) IS NOT (?, ?, ?)"
    return _move(tx, slug, ["observed"], "deferred", BY_STATE, others, *but_for)


def resume(tx: Transaction, slug: Slug) -> None:
    """A new Turn takes up what a failed one left."""
    _stop_waiting(tx, slug, "recovery")


def take_repeats(tx: Transaction, slug: Slug) -> bool:
    """Whether some of the messages just harvested had been set aside."""
    return _stop_waiting(tx, slug, "again")


def show_again(tx: Transaction, slug: Slug) -> None:
    """The Bot is about to forget what it has read, so what it has not answered is pending once more."""
    owed = "wakes AND NOT answered AND not_notified IS NULL"
    # Still marked as left by a failed Turn, it would give the next Turn no Audience, and so no guests.
    tx.execute(f"UPDATE {BY_STATE} SET waits_for = NULL WHERE {_OBSERVED} AND {owed}", (slug,))
    _move(tx, slug, ["observed"], "pending", BY_STATE, owed)


# When a Bot, a Channel or a message goes away.


def leave_channel(tx: Transaction, slug: Slug, channel_id: ChannelId) -> None:
    """What was said there is no longer owed to the Bot or by it. Its own work goes on, and is answered in its DM."""
    said_there = f"channel_id = ? AND source_class IN {(*SPOKEN, 'group-join-request')}"
    _move(tx, slug, _UNSEEN, "revoked", BY_STATE, said_there, channel_id)
    _move(tx, slug, ["observed"], "handled", BY_STATE, said_there, channel_id)
    sql = f"""
        UPDATE {BY_STATE} SET channel_id = ?
        WHERE state IN ('deferred', 'pending', 'observed') AND bot_slug = ? AND channel_id = ?"""
    tx.execute(sql, (channels.ensure_dm(tx, slug), slug, channel_id))


def move_to_dm(tx: Transaction, slug: Slug, channel_id: ChannelId) -> None:
    """Reports and results outlive the Channel that they were for. Its messages do not."""
    sql = """
        UPDATE admissions SET channel_id = ?1 WHERE channel_id = ?2 AND bot_slug = ?3
        AND event_seq NOT IN (SELECT event_seq FROM placements WHERE channel_id = ?2)"""
    tx.execute(sql, (channels.ensure_dm(tx, slug), channel_id, slug))


def write_off(tx: Transaction, slug: Slug, reason: str) -> None:
    """Nothing that the Bot owed is answered any more."""
    sql = """
        UPDATE admissions SET state = 'handled', not_notified = coalesce(not_notified, iif(answered, NULL, ?))
        WHERE state IN ('pending', 'observed') AND bot_slug = ?"""
    tx.execute(sql, (reason, slug))


def purge(tx: Transaction, event_seqs: Sequence[int]) -> None:
    """For every Bot. A reason for silence could quote the message, so it goes too."""
    settled = "state = iif(state IN ('handled', 'observed'), 'handled', 'revoked'), not_notified = NULL"
    tx.execute(f"UPDATE admissions SET {settled} WHERE event_seq {_AMONG}", (to_json(event_seqs),))


def waits_in(waiting: Sequence[WaitsFor]) -> str:
    """A condition, which takes a Channel's id as its parameter."""
    return f"{_one_of('waits_for', waiting)} AND channel_id = ?"


def _one_of(column: str, words: Sequence[str]) -> str:
    """Written out, since SQLite uses a partial index only when it can see the value."""
    return f"{column} IN {tuple(words)}" if words[1:] else f"{column} = {words[0]!r}"


def _stop_waiting(tx: Transaction, slug: Slug, waits_for: WaitsFor) -> bool:
    sql = f"UPDATE {BY_STATE} SET waits_for = NULL WHERE {_OBSERVED} AND waits_for = {waits_for!r}"
    return tx.execute(sql, (slug,)) > 0


def _move(
    tx: Transaction,
    slug: Slug,
    old: Sequence[AdmissionState],
    new: AdmissionState,
    table: str,
    condition: str = "TRUE",
    *values: Value,
) -> bool:
    """Tells clients of the new receipts, and returns whether any moved. `table` names the index that finds them."""
    sql = f"""
        UPDATE {table} SET state = ? WHERE bot_slug = ? AND {_one_of("state", old)} AND {condition}
        RETURNING channel_id, (
            SELECT id FROM source_events JOIN placements p ON p.event_seq = seq WHERE seq = admissions.event_seq)"""
    moved = tx.rows(sql, (new, slug, *values))
    by_channel: defaultdict[ChannelId, list[MessageReceipt]] = defaultdict(list)
    for channel_id, message_id in moved:
        if message_id and receipts.are_kept(channel_id):
            by_channel[channel_id].append(MessageReceipt(message_id, slug, new))
    for channel_id, changed in by_channel.items():
        tx.emit(ReceiptsChanged(channel_id, changed))
    return bool(moved)
