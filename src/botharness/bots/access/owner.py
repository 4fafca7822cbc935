"""A restore revokes Grants and full access."""

from datetime import datetime
from pathlib import Path

from botharness.bots.access import full_access
from botharness.bots.access.grants import GrantsChanged
from botharness.bots.identity.store import Slug
from botharness.core.owner import Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction


class Grants(Permission):
    kind = "grant"

    def suspend(self, tx: Transaction) -> list[Held]:
        sql = "UPDATE grants SET revoked_at = ? WHERE revoked_at IS NULL RETURNING bot_slug, path, id"
        return [Held(*row) for row in tx.rows(sql, (tx.now,))]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        if db.rows("SELECT 1 FROM grants WHERE bot_slug = ? AND path = ? AND revoked_at IS NULL", held[:2]):
            return "resolved"
        is_as_shown = db.rows("SELECT 1 FROM grants WHERE id = ? AND path = ?", (held.detail, held.subject))
        return "suspended" if is_as_shown and _is_grantable(profile, Path(held.subject)) else "missing"

    def give_back(self, tx: Transaction, held: Held) -> None:
        """The same Grant and not a new one, because saved approvals name it."""
        sql = "UPDATE OR IGNORE grants SET revoked_at = NULL WHERE id = ? AND bot_slug = ?"
        tx.execute(sql, (held.detail, held.slug))
        tx.emit(GrantsChanged(Slug(held.slug)))


class FullAccess(Permission):
    kind = "full-access"

    def suspend(self, tx: Transaction) -> list[Held]:
        return [Held(slug) for slug in tx.column("DELETE FROM full_access RETURNING bot_slug")]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if full_access.mode_of(db, Slug(held.slug)) == "danger-full-access" else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        full_access.set_mode(tx, Slug(held.slug), "danger-full-access")


def _is_grantable(profile: Profile, folder: Path) -> bool:
    """On this machine the path may lead through a link to some other folder, or into the Profile."""
    is_itself = folder.resolve(strict=True) == folder and folder.is_dir()
    return is_itself and not any(map(profile.home.samefile, (folder, *folder.parents)))


OWNER = Owner(permissions=[Grants(), FullAccess()])
