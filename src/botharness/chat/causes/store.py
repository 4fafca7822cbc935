"""A cause is a person's message or decision, a webhook, or one firing of a repeating schedule.

What a Bot starts while it works for a cause is tied to that cause: an Assignment, a job, a reminder, a goal's next
check, a message to another Bot. Whoever that wakes works for the same cause. A cause is forgotten after a day, so
slow work that is meant to last, such as a daily check on a goal, never adds up.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import hops
from botharness.chat.messaging.admissions import SourceClass
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import BotAuthor, ChannelId, EventId
from botharness.chat.messaging.sending import MessagePosted
from botharness.core.clock import timestamp
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Attempted
from botharness.engine.sessions.store import Session
from botharness.models.interface import Route, Usage

#: The code of a Turn that was ended because its cause may have no more requests.
AT_LIMIT = "work-limit"

State = Literal["running", "asking", "stopped"]

_LIFETIME = timedelta(days=1)
#: The label that names what an item comes from.
_SUBJECT: dict[SourceClass, str] = {
    "assignment-report": "session_id",
    "assignment-lifecycle": "session_id",
    "schedule": "schedule",
    "goal": "goal",
    "job": "job",
}
_SELECT = "SELECT id, state, requests FROM causes"


class Cause(NamedTuple):
    id: int
    state: State
    #: Since it began, or since the Human last said to go on.
    requests: int


class Spent(NamedTuple):
    route: Route
    requests: int
    usage: Usage


class Interruption(NamedTuple):
    slug: Slug
    channel_id: ChannelId
    has_guests: bool
    task: str


def of(db: Reader, subject: str) -> Cause | None:
    row = db.row(f"{_SELECT} JOIN cause_ties ON cause = id WHERE subject = ?", (subject,))
    return Cause(*row) if row else None


def asking_with(db: Reader, card: EventId) -> Cause | None:
    row = db.row(f"{_SELECT} WHERE card = ? AND state = 'asking'", (card,))
    return Cause(*row) if row else None


def spent(db: Reader, cause: Cause) -> list[Spent]:
    sql = "SELECT route, requests, input, cached_input, cache_write, output FROM cause_usage WHERE cause = ?"
    rows = db.rows(sql, (cause.id,))
    return [Spent(msgspec.json.decode(route, type=Route), requests, Usage(*used)) for route, requests, *used in rows]


def tie(tx: Transaction, slug: Slug, subject: str) -> None:
    """To the cause that the Bot is working for. If it is not in a Turn, a person is acting, which starts afresh."""
    session_id = bots.get(tx, slug).orchestrator_id
    if sessions.progress(tx, session_id).state == "running" and (cause := of(tx, session_id)):
        _tie(tx, subject, cause.id, hops.of_next_message(tx, slug) - 1)
    else:
        untie(tx, subject)


def tie_to(tx: Transaction, cause: Cause, subject: str) -> None:
    _tie(tx, subject, cause.id)


def untie(tx: Transaction, subject: str) -> None:
    tx.execute("DELETE FROM cause_ties WHERE subject = ?", (subject,))


def untie_sessions(tx: Transaction, _: Profile, slug: Slug) -> None:
    tx.execute("DELETE FROM cause_ties WHERE subject IN (SELECT id FROM sessions WHERE owner = ?)", (slug,))


def tie_message(tx: Transaction, event: MessagePosted) -> None:
    author = event.message.author
    if event.in_turn and isinstance(author, BotAuthor) and event.channel_type in ("group", "bot-dm"):
        tie(tx, author.slug, event.message.id)


def follow(tx: Transaction, session: Session, items: Sequence[Item]) -> list[Item]:
    """Sets an Orchestrator to work for the cause of what it has just read. If that is several, the fresh one wins.

    Returns the items with the depth that each lies at in a chain of Bots, which a reminder or a goal inherits.
    """
    _forget_old(tx)
    found, with_depths = list[Cause | None](), []
    for item in (item for item in items if item.wakes):
        subject = item.labels.get(_SUBJECT.get(item.source_class, ""), item.id)
        found.append(of(tx, subject))
        inherited = tx.value("SELECT hops FROM cause_ties WHERE subject = ?", (subject,))
        with_depths.append(replace(item, hops=item.hops or inherited or 0))
    if None in found:
        untie(tx, session.id)
    elif known := [cause for cause in found if cause]:
        _tie(tx, session.id, max(known, key=lambda cause: (cause.state == "running", cause.requests)).id)
    return with_depths


def count(tx: Transaction, attempt: Attempted) -> None:
    """A request that failed without using tokens does not count, or an outage would."""
    if attempt.failed and not attempt.usage:
        return
    subject, usage = attempt.session.root_id, (attempt.usage or Usage()).plausible()
    if cause := of(tx, subject):
        cause_id = cause.id
        tx.execute("UPDATE causes SET requests = requests + 1 WHERE id = ?", (cause_id,))
    else:
        cause_id = tx.value("INSERT INTO causes (since, requests) VALUES (?, 1) RETURNING id", (tx.now,))
        _tie(tx, subject, cause_id)
    sql = """
        INSERT INTO cause_usage VALUES (?1, ?2, 1, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET requests = requests + 1,
        input = input + ?3, cached_input = cached_input + ?4, cache_write = cache_write + ?5, output = output + ?6"""
    tx.execute(sql, (cause_id, to_json(attempt.route), *usage.counts))


def mark_asking(tx: Transaction, cause: Cause, card: EventId) -> None:
    tx.execute("UPDATE causes SET state = 'asking', card = ? WHERE id = ?", (card, cause.id))


def note_interruption(tx: Transaction, cause: Cause, interruption: Interruption) -> None:
    tx.execute("INSERT OR IGNORE INTO cause_interruptions VALUES (?, ?, ?, ?, ?)", (cause.id, *interruption))


def settle(tx: Transaction, cause: Cause, state: State) -> list[Interruption]:
    """Its card is answered. Returns the Turns that were ended for it."""
    sql = "UPDATE causes SET state = ?, since = ?, requests = 0, card = NULL WHERE id = ?"
    tx.execute(sql, (state, tx.now, cause.id))
    sql = "DELETE FROM cause_interruptions WHERE cause = ? RETURNING bot_slug, channel_id, among_guests, task"
    return [
        Interruption(slug, channel_id, bool(guests), task)
        for slug, channel_id, guests, task in tx.rows(sql, (cause.id,))
    ]


def _tie(tx: Transaction, subject: str, cause_id: int, depth: int = 0) -> None:
    tx.execute("INSERT OR REPLACE INTO cause_ties VALUES (?, ?, ?)", (subject, cause_id, depth))


def _forget_old(tx: Transaction) -> None:
    tx.execute("DELETE FROM causes WHERE state != 'asking' AND since < ?", (timestamp(tx.moment - _LIFETIME),))
