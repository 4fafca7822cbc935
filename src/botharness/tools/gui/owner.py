"""A restore turns Browser and Computer Access off."""

import msgspec

from botharness.bots.identity.store import Slug
from botharness.core.owner import BY_SLUG, Held, Owner, Permission
from botharness.core.transaction import Transaction
from botharness.tools.gui import audit, store
from botharness.tools.gui.device import DeviceName


class Access(Permission):
    kind = "hand-access"

    def suspend(self, tx: Transaction) -> list[Held]:
        return [Held(*row) for row in tx.rows("DELETE FROM hand_access RETURNING bot_slug, hand")]

    def give_back(self, tx: Transaction, held: Held) -> None:
        slug, device = Slug(held.slug), msgspec.convert(held.subject, DeviceName)
        store.set_access(tx, slug, device, True)
        audit.add(tx, slug, device, "access-on")


OWNER = Owner(permissions=[Access()], large_tables={"hand_audit": BY_SLUG})
