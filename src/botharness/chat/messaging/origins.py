"""The Channel where a Session's work began."""

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import audiences, channels, destinations
from botharness.chat.messaging.records import ChannelId
from botharness.core.transaction import Transaction
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import ToolCall


def record(tx: Transaction, worker: Session, origin: ChannelId | None = None) -> None:
    """Ties a new worker to a Channel: by default, the one that its Bot is answering now."""
    channel_id = origin or destinations.for_work(tx, Slug(worker.owner))
    tx.execute("INSERT INTO session_origins VALUES (?, ?)", (worker.id, channel_id))


def follow(tx: Transaction, worker: Session, call: ToolCall, *, is_busy: bool) -> None:
    """A worker is given more to do from another conversation. Its next report must not take that to a chat app, nor
    the earlier work to one: it goes to the new asker, or to the Human if it may be about both.
    """
    before, now = channel_of(tx, worker), of_call(tx, call)
    if before != now and (before.startswith(audiences.OUTSIDE) or now.startswith(audiences.OUTSIDE)):
        origin = channels.ensure_dm(tx, Slug(worker.owner)) if is_busy else now
        tx.execute("UPDATE session_origins SET channel_id = ? WHERE session_id = ?", (origin, worker.id))


def channel_of(tx: Transaction, session: Session) -> ChannelId:
    """The Human's DM once the Bot has left that Channel."""
    slug = Slug(session.owner)
    recorded = tx.value("SELECT channel_id FROM session_origins WHERE session_id = ?", (session.root_id,))
    return channels.or_dm(tx, slug, recorded) if recorded else destinations.for_work(tx, slug)


def of_call(tx: Transaction, call: ToolCall) -> ChannelId:
    """Where the results of work that a call begins belong."""
    if call.origin:
        return channels.or_dm(tx, Slug(call.session.owner), ChannelId(call.origin))
    return channel_of(tx, call.session)


def move_to_dm(tx: Transaction, channel_id: ChannelId, leaving: Slug | None) -> None:
    """Work that began in a deleted Channel goes on, and reports to its Bot's DM."""
    sql = """
        SELECT s.id, owner FROM session_origins JOIN sessions s ON s.id = session_id
        WHERE channel_id = ? AND owner IS NOT ?"""
    for session_id, slug in tx.rows(sql, (channel_id, leaving)):
        move = (channels.ensure_dm(tx, slug), channel_id, session_id)
        tx.execute("UPDATE session_origins SET channel_id = ? WHERE channel_id = ? AND session_id = ?", move)
