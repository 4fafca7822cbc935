"""Tells the Human, once, of a fault that only they can fix and that a fallback would otherwise hide."""

from botharness.agent.orchestrator.role import NEEDS_A_PERSON
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, sending
from botharness.chat.messaging.records import SYSTEM
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction
from botharness.engine.sessions.hooks import Attempted, FellBack


def tell(tx: Transaction, event: FellBack) -> None:
    slug, sql = Slug(event.session.owner), "INSERT OR IGNORE INTO broken_routes VALUES (?, ?)"
    if event.code in NEEDS_A_PERSON and tx.execute(sql, (slug, event.own.author)):
        notice = Sentence(
            "{model} cannot be used, so {fallback} is used instead. {reason}",
            model=event.own.author,
            fallback=event.fallback.author,
            reason=event.message,
        )
        sending.send(tx, SYSTEM, channels.ensure_dm(tx, slug), notice)


def forget_when_fixed(tx: Transaction, attempt: Attempted) -> None:
    if not attempt.failed:
        sql = "DELETE FROM broken_routes WHERE bot_slug = ? AND route = ?"
        tx.execute(sql, (attempt.session.owner, attempt.route.author))
