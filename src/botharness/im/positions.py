"""How far each chat has been read. Catching up starts there, and the Human is told of what it cannot reach."""

from datetime import datetime, timedelta

from botharness.chat.messaging import channels, sending
from botharness.chat.messaging.records import SYSTEM
from botharness.core import time_zone
from botharness.core.sentences import Sentence, joined
from botharness.core.transaction import Reader, Transaction
from botharness.im import arrivals, grants, identities, notices, seen, sources
from botharness.im.adapter import Backlog
from botharness.im.events import Destination, Posted
from botharness.im.grants import ServiceGrant
from botharness.im.identities import Identity, IdentityId
from botharness.im.platform import Platform

#: A longer jump is a new start: after a quiet week, Telegram goes on from a random number.
_LONGEST_GAP = 100_000
_LONG_OUTAGE = timedelta(days=1)
#: Each takes a call of its own, whether or not it has new replies.
_MOST_THREADS = 20


def last_seen(db: Reader, identity: Identity) -> dict[str, str]:
    return {grant.chat.id: _last_seen(db, grant) for grant in grants.of(db, identity)}


def latest_threads(db: Reader, identity: Identity, chat_id: str) -> list[str]:
    sql = """
        SELECT thread_id FROM im_threads t WHERE grant_id = ? AND thread_id IS NOT NULL
        ORDER BY (SELECT max(seq) FROM im_sources WHERE channel_id = t.channel_id) DESC LIMIT ?"""
    grant = grants.for_chat(db, identity, chat_id)
    return db.column(sql, (grant.id, _MOST_THREADS)) if grant else []


def mark_online(tx: Transaction, identity_id: IdentityId, platform: Platform) -> None:
    """A pause is no outage, and neither is the time before the first mark."""
    before = tx.value("SELECT max(online_at, since) FROM im_identities WHERE id = ?", (identity_id,))
    tx.execute("UPDATE im_identities SET online_at = ? WHERE id = ?", (tx.now, identity_id))
    lost = platform.capabilities.lost_offline
    if lost and before and tx.moment - datetime.fromisoformat(before) > _LONG_OUTAGE:
        outage = Sentence(
            "The Bot was offline on {platform} from about {time} until now.",
            platform=platform.name,
            time=_on_humans_clock(tx, before),
        )
        _tell_human(tx, identities.get(tx, identity_id), joined([outage, lost]))


def hold(tx: Transaction, identity: Identity) -> set[str]:
    """Stores a position for each chat, so that no newer message is taken for it. Returns the chats."""
    every = grants.of(tx, identity)
    for grant in every:
        sql = "INSERT OR IGNORE INTO im_positions (grant_id, message_id) VALUES (?, ?)"
        tx.execute(sql, (grant.id, _last_seen(tx, grant)))
    return {grant.chat.id for grant in every}


def commit_next(tx: Transaction, identity_id: IdentityId, message: Posted) -> None:
    """A message with none missing before it."""
    arrivals.commit(tx, identity_id, message)
    if grant := grants.for_chat(tx, identities.get(tx, identity_id), message.chat.id):
        _advance(tx, grant, message)


def commit_backlog(tx: Transaction, identity_id: IdentityId, chat_id: str, backlog: Backlog) -> None:
    identity = identities.get(tx, identity_id)
    if identity.state != "active" or not (grant := grants.for_chat(tx, identity, chat_id)):
        return
    _report_any_gap(tx, grant, backlog)
    for message in backlog.messages:
        arrivals.commit(tx, identity_id, message)
    if backlog.messages:
        _advance(tx, grant, backlog.messages[-1])


def count_events(tx: Transaction, identity_id: IdentityId, first: int, last: int) -> None:
    identity = identities.get(tx, identity_id)
    sql = "SELECT number FROM im_event_numbers WHERE identity_id = ? AND since = ?"
    before = tx.value(sql, (identity.id, identity.since))
    tx.execute("INSERT OR REPLACE INTO im_event_numbers VALUES (?, ?, ?)", (identity.id, identity.since, last))
    if before is not None and 0 < (lost := first - before - 1) <= _LONGEST_GAP:
        words = Sentence(
            "Some messages or other events on {platform} did not reach the Bot ({count:,}). It was offline for longer "
            "than they are kept, or another program took them.",
            platform=identity.platform.title(),
            count=lost,
        )
        _tell_human(tx, identity, words)


def _last_seen(db: Reader, grant: ServiceGrant) -> str:
    stored: str | None = db.value("SELECT message_id FROM im_positions WHERE grant_id = ?", (grant.id,))
    if stored is not None:
        return stored
    return sources.newest_id(db, grant) or seen.last_unheard(db, grant.identity, grant.chat.id)


def _advance(tx: Transaction, grant: ServiceGrant, message: Posted) -> None:
    sql = """
        INSERT INTO im_positions (grant_id, message_id, at) VALUES (?1, ?2, ?3)
        ON CONFLICT DO UPDATE SET message_id = ?2, at = ?3 WHERE ?3 >= at AND ?2 != message_id"""
    tx.execute(sql, (grant.id, message.message_id, message.at))


def _report_any_gap(tx: Transaction, grant: ServiceGrant, backlog: Backlog) -> None:
    """A chat that cannot be read is reported once, and not at each connection."""
    sql = "SELECT at, is_unreadable FROM im_positions WHERE grant_id = ?"
    read_to, was_unreadable = tx.row(sql, (grant.id,)) or ("", False)
    if (is_unreadable := bool(backlog.refusal)) != was_unreadable:
        sql = "INSERT INTO im_positions VALUES (?1, ?2, '', ?3) ON CONFLICT DO UPDATE SET is_unreadable = ?3"
        tx.execute(sql, (grant.id, _last_seen(tx, grant), is_unreadable))
    if not grant.person_id and grants.policy_of(tx, grant).collect == "nothing":
        return
    if is_unreadable and not was_unreadable:
        words = Sentence(
            "What is said in {title} while the Bot is offline does not reach it, since it cannot read earlier "
            "messages there. {reason}",
            title=grant.title,
            reason=backlog.refusal,
        )
        _tell_human(tx, grant.identity, words)
    elif backlog.cut_off_at and backlog.cut_off_at >= max(read_to, arrivals.heard_since(tx, grant)):
        words = Sentence(
            "More was said in {title} while the Bot was offline than it can catch up on. Messages from before "
            "{time} may not have reached it.",
            title=grant.title,
            time=_on_humans_clock(tx, backlog.cut_off_at),
        )
        _tell_human(tx, grant.identity, words)


def _on_humans_clock(db: Reader, time: str) -> str:
    zone = time_zone.of_human(db)
    return f"{datetime.fromisoformat(time).astimezone(zone):%Y-%m-%d %H:%M} ({zone.key})"


def _tell_human(tx: Transaction, identity: Identity, words: str) -> None:
    sending.send(tx, SYSTEM, channels.ensure_dm(tx, identity.slug), words)
    if own := grants.owners_own(tx, identity):
        notices.say(tx, own, Destination(own.chat.id), words)
