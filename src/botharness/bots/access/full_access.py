"""Full access: a Human's opt-in that lets a Bot's new Assignments work with no sandbox and no questions."""

from typing import Literal

from botharness.bots.access.grants import GrantsChanged
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.ids import new_id
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import Session

AccessMode = Literal["workspace-write", "danger-full-access"]


def mode_of(db: Reader, slug: Slug) -> AccessMode:
    is_on = db.value("SELECT 1 FROM full_access WHERE bot_slug = ?", (bots.get(db, slug).slug,))
    return "danger-full-access" if is_on else "workspace-write"


def set_mode(tx: Transaction, slug: Slug, mode: AccessMode) -> None:
    if mode == mode_of(tx, slug):
        return
    if mode == "danger-full-access":
        tx.execute("INSERT INTO full_access VALUES (?, ?)", (slug, new_id()))
    else:
        tx.execute("DELETE FROM full_access WHERE bot_slug = ?", (slug,))
    tx.emit(GrantsChanged(slug))


def is_held_by(db: Reader, session: Session) -> bool:
    """Only under the opt-in that it was created with, and never in a read-only Grant, which needs the sandbox."""
    sql = """
        SELECT 1 FROM permission_snapshots JOIN full_access USING (opt_in) WHERE session_id = ?1 AND NOT EXISTS (
            SELECT 1 FROM session_grants JOIN grants ON id = grant_id WHERE session_id = ?1 AND NOT orchestrator_write
        )"""
    return db.value(sql, (session.root_id,)) is not None


def freeze(tx: Transaction, session: Session) -> None:
    """Records the opt-in under which a new Assignment is created. Its Subagents go by the same record."""
    sql = "INSERT INTO permission_snapshots VALUES (?, (SELECT opt_in FROM full_access WHERE bot_slug = ?))"
    tx.execute(sql, (session.id, session.owner))
