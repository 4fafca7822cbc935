"""Each Bot's one secret, of which only a hash is kept."""

import hashlib
from secrets import token_urlsafe

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.events import Broadcast
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction

PATH = "/hooks/{secret}"


class Webhook(Record, frozen=True):
    created_at: Timestamp
    last_delivery_at: Timestamp | None


class WebhookChanged(Broadcast, frozen=True):
    """`webhook` has a new answer for this Bot."""

    topic = "webhook/changed"
    slug: Slug


def issue(tx: Transaction, slug: Slug) -> str:
    """Returns a new secret, and ends the old one."""
    secret = token_urlsafe(32)
    tx.execute("INSERT OR REPLACE INTO webhooks VALUES (?, ?, ?)", (bots.get(tx, slug).slug, digest(secret), tx.now))
    tx.emit(WebhookChanged(slug))
    return secret


def revoke(tx: Transaction, slug: Slug) -> None:
    tx.execute("DELETE FROM webhooks WHERE bot_slug = ?", (bots.get(tx, slug).slug,))
    tx.emit(WebhookChanged(slug))


def get(db: Reader, slug: Slug) -> Webhook | None:
    sql = """
        SELECT created_at, (SELECT max(at) FROM webhook_deliveries WHERE bot_slug = ?1 AND at >= created_at)
        FROM webhooks WHERE bot_slug = ?1"""
    row = db.row(sql, (bots.get(db, slug).slug,))
    return Webhook(*row) if row else None


def holder_of(db: Reader, secret: str) -> Slug | None:
    slug: Slug | None = db.value("SELECT bot_slug FROM webhooks WHERE secret_hash = ?", (digest(secret),))
    return slug


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogateescape")).digest()
