"""Bot rows, and the commands that change them."""

from typing import Any, Literal, NewType

import msgspec

from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Broadcast
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.text import label, require_name
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, SessionId, Woken

Slug = NewType("Slug", str)

#: `cold` is archived by a restore.
Standing = Literal["active", "paused", "archived", "cold"]

#: In SQL: the Bot `b` is not closed.
OPEN = "b.standing IN ('active', 'paused')"

_SELECT = "SELECT slug, display_name, roles, description, standing, orchestrator_id, created_at FROM bots"


class Identity(msgspec.Struct, frozen=True):
    display_name: str
    roles: list[str]
    description: str

    @classmethod
    def typed(cls, display_name: str, roles: list[str], description: str) -> "Identity":
        name = require_name(display_name, Sentence("Bot"))
        return cls(name, list(dict.fromkeys(filter(None, map(label, roles)))), description.strip())


class StoredBot(msgspec.Struct, frozen=True):
    slug: Slug
    identity: Identity
    standing: Standing
    orchestrator_id: SessionId
    created_at: Timestamp

    @property
    def orchestrator(self) -> Session:
        return Session(self.orchestrator_id, self.slug, ORCHESTRATOR)

    @property
    def paused(self) -> bool:
        return self.standing == "paused"

    @property
    def closed(self) -> bool:
        """Nothing is admitted to it, nothing wakes it, and nothing is done in its name."""
        return self.standing in ("archived", "cold")


class RosterChanged(Broadcast, frozen=True):
    """`list` or `channels` has a new answer."""

    topic = "roster/changed"


def create(tx: Transaction, slug: Slug, identity: Identity) -> StoredBot:
    orchestrator = sessions.create(tx, owner=slug, role=ORCHESTRATOR)
    tx.execute(
        """INSERT INTO bots (slug, display_name, roles, description, orchestrator_id, created_at)
           VALUES (?, ?, ?, ?, ?, ?)""",
        (slug, identity.display_name, to_json(identity.roles), identity.description, orchestrator.id, tx.now),
    )
    tx.emit(RosterChanged())
    return get(tx, slug)


def set_identity(tx: Transaction, slug: Slug, identity: Identity) -> None:
    tx.execute(
        "UPDATE bots SET display_name = ?, roles = ?, description = ? WHERE slug = ?",
        (identity.display_name, to_json(identity.roles), identity.description, slug),
    )
    tx.emit(RosterChanged())


def set_paused(tx: Transaction, slug: Slug, paused: bool) -> None:
    bot = require_open(tx, slug)
    set_standing(tx, slug, "paused" if paused else "active")
    tx.emit(Woken(bot.orchestrator_id))


def set_standing(tx: Transaction, slug: Slug, standing: Standing) -> None:
    tx.execute("UPDATE bots SET standing = ? WHERE slug = ?", (standing, slug))
    tx.emit(RosterChanged())


def delete(tx: Transaction, slug: Slug) -> None:
    tx.execute("DELETE FROM bots WHERE slug = ?", (slug,))


def require_open(db: Reader, slug: Slug) -> StoredBot:
    bot = get(db, slug)
    if bot.closed:
        why = Sentence("is archived") if bot.standing == "archived" else Sentence("was restored from a backup")
        raise Refusal(
            f"bot-{bot.standing}",
            "{name} {why}. The Human must activate it first.",
            name=bot.identity.display_name,
            why=why,
        )
    return bot


def get(db: Reader, slug: Slug) -> StoredBot:
    row = db.row(f"{_SELECT} WHERE slug = ?", (slug,))
    if row is None:
        raise NotFound("There is no Bot {slug!r}.", slug=slug)
    return _from_row(row)


def owner_of(db: Reader, session: Session) -> StoredBot:
    return get(db, Slug(session.owner))


def every(db: Reader) -> list[StoredBot]:
    return [_from_row(row) for row in db.rows(f"{_SELECT} ORDER BY rowid")]


def _from_row(row: Any) -> StoredBot:
    slug, display_name, roles, description, standing, orchestrator_id, created_at = row
    identity = Identity(display_name, msgspec.json.decode(roles), description)
    return StoredBot(slug, identity, standing, orchestrator_id, created_at)
