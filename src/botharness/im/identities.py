"""A Bot's account on a platform. It authorises no chat: that takes a Service Grant."""

from typing import Any, Literal, NewType

import msgspec

from botharness.agent.decisions.actions import ActionsChanged
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Broadcast, Event
from botharness.core.ids import derived_id
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction
from botharness.im.adapter import Account

IdentityId = NewType("IdentityId", str)
State = Literal["active", "paused", "unbound"]

_SELECT = "SELECT id, bot_slug, platform, account, settings, state, since, problem, problem_at FROM im_identities"
_decode_account = msgspec.json.Decoder(Account).decode


class Health(Record, frozen=True):
    #: `stopped` waits for the Human.
    status: Literal["connecting", "connected", "reconnecting", "stopped", "paused"]
    reason: str | None = None


class Identity(msgspec.Struct, frozen=True):
    id: IdentityId
    slug: Slug
    platform: str
    account: Account
    settings: dict[str, str]
    state: State
    #: When it last changed state. What was written before then is not taken in.
    since: Timestamp
    #: Why the Host has stopped connecting.
    problem: str | None
    #: When the latest problem began.
    problem_at: Timestamp | None


class ChatAppsChanged(Broadcast, frozen=True):
    """`imOverview` has a new answer for this Bot."""

    topic = "im/changed"
    slug: Slug


class IdentitySwitched(Event, frozen=True):
    """Its connection has to be made again, or ended."""

    identity_id: IdentityId


def id_for(slug: Slug, platform: str, account: Account) -> IdentityId:
    """The same account bound again keeps its id, and with it the record of what was already delivered."""
    return IdentityId(derived_id(slug, platform, account.fingerprint))


def secret_name(identity_id: IdentityId, field: str) -> str:
    return f"im:{identity_id}:{field}"


def require_free(db: Reader, slug: Slug, platform: str, account: Account) -> None:
    """A platform hands each event to only one of an account's connections, so two Bots would each lose half."""
    bots.require_open(db, slug)
    sql = "SELECT bot_slug FROM im_identities WHERE platform = ? AND fingerprint = ? AND state != 'unbound'"
    if (holder := db.value(sql, (platform, account.fingerprint))) not in (None, slug):
        name = bots.get(db, holder).identity.display_name
        raise Refusal(
            "duplicate",
            "{name} is already bound to {other_name}. Unbind it there, or make another app.",
            name=account.name,
            other_name=name,
        )


def bind(tx: Transaction, slug: Slug, platform: str, account: Account, settings: dict[str, str]) -> Identity:
    require_free(tx, slug, platform, account)
    identity_id = id_for(slug, platform, account)
    tx.execute(
        """INSERT INTO im_identities VALUES (?, ?, ?, ?, ?, ?, 'active', ?, NULL, NULL, NULL)
           ON CONFLICT (id) DO UPDATE SET account = excluded.account, settings = excluded.settings""",
        (identity_id, slug, platform, account.fingerprint, to_json(account), to_json(settings), tx.now),
    )
    return set_state(tx, get(tx, identity_id), "active")


def set_state(tx: Transaction, identity: Identity, state: State) -> Identity:
    sql = "UPDATE im_identities SET since = iif(state = ?1, since, ?2), state = ?1, problem = NULL WHERE id = ?3"
    tx.execute(sql, (state, tx.now, identity.id))
    tx.emit(IdentitySwitched(identity.id))
    _announce(tx, identity)
    return get(tx, identity.id)


def record_account(tx: Transaction, identity: Identity, account: Account) -> None:
    tx.execute("UPDATE im_identities SET account = ?, problem = NULL WHERE id = ?", (to_json(account), identity.id))
    _announce(tx, identity)


def record_problem(tx: Transaction, identity: Identity, problem: str) -> None:
    sql = """
        UPDATE im_identities SET problem = ?, problem_at = iif(problem IS NULL, ?, problem_at)
        WHERE id = ? AND state = 'active'"""
    tx.execute(sql, (problem, tx.now, identity.id))
    _announce(tx, identity)


def get(db: Reader, identity_id: IdentityId) -> Identity:
    if row := db.row(f"{_SELECT} WHERE id = ?", (identity_id,)):
        return _from_row(row)
    raise NotFound("There is no chat app identity {identity_id!r}.", identity_id=identity_id)


def require_bound(db: Reader, identity_id: IdentityId) -> Identity:
    if (identity := get(db, identity_id)).state == "unbound":
        raise NotFound("{name} was unbound. Connect it again with its credentials.", name=identity.account.name)
    return identity


def bound(db: Reader, slug: Slug | None = None) -> list[Identity]:
    sql = f"{_SELECT} WHERE state != 'unbound' AND bot_slug = coalesce(?, bot_slug) ORDER BY rowid"
    return [_from_row(row) for row in db.rows(sql, (slug,))]


def _announce(tx: Transaction, identity: Identity) -> None:
    tx.emit(ChatAppsChanged(identity.slug))
    tx.emit(ActionsChanged())


def _from_row(row: Any) -> Identity:
    identity_id, slug, platform, account, settings, *rest = row
    return Identity(identity_id, slug, platform, _decode_account(account), msgspec.json.decode(settings), *rest)
