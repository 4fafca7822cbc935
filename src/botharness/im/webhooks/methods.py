from botharness.bots.identity.store import Slug
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader, Transaction
from botharness.im.webhooks import store
from botharness.im.webhooks.store import Webhook


class WebhookStatus(Record, frozen=True):
    webhook: Webhook | None


class WebhookPath(Record, frozen=True):
    path: str


@method
def webhook(db: Reader, /, slug: Slug) -> WebhookStatus:
    """Whether the Bot has a webhook. Its URL cannot be read back."""
    return WebhookStatus(store.get(db, slug))


@method
def webhook_create(tx: Transaction, secrets: Secrets, /, slug: Slug) -> WebhookPath:
    """Returns a new secret path on this Host, this once. The Bot's old one stops working."""
    secret = store.issue(tx, slug)
    secrets.guard(secret)
    return WebhookPath(store.PATH.format(secret=secret))


@method
def webhook_revoke(tx: Transaction, /, slug: Slug) -> None:
    """Ends the Bot's URL. What it has already admitted stays."""
    store.revoke(tx, slug)
