"""A backup holds no account's password, so a restore removes the accounts."""

from datetime import datetime

from botharness.bots.identity.store import Slug
from botharness.core.owner import Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction
from botharness.tools.accounts import store
from botharness.tools.accounts.mail import outbox


class EnabledAccounts(Permission):
    kind = "account"

    def suspend(self, tx: Transaction) -> list[Held]:
        had = tx.rows("SELECT bot_slug, name, id FROM account_access JOIN accounts ON id = account_id")
        outbox.tell_of_loss_in_restore(tx)
        tx.execute("DELETE FROM accounts")
        return [Held(*row) for row in had]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if held.slug in store.bots_with(db, store.get(db, held.detail).id) else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        store.set_enabled(tx, Slug(held.slug), held.detail, True)


OWNER = Owner(permissions=[EnabledAccounts()])
