"""The accounts, and which Bots have them. How to sign in to one is in `Secrets`."""

from typing import Literal

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.events import Broadcast
from botharness.core.transaction import Reader, Transaction

#: Also the family of its tools.
Kind = Literal["mail", "calendar"]

_SELECT = "SELECT id, kind, name, revision, problem FROM accounts"


class Account(msgspec.Struct, frozen=True):
    #: The same whenever an account of this kind and name is added, so that a restore can give it back.
    id: str
    kind: Kind
    #: For mail, its address.
    name: str
    #: New each time that it is saved.
    revision: str
    #: Why its mail cannot be watched.
    problem: str | None = None


class AccountsChanged(Broadcast, frozen=True):
    """`accounts`, `mailSends` or `mailWatches` has a new answer."""

    topic = "accounts/changed"


def every(db: Reader) -> list[Account]:
    return [Account(*row) for row in db.rows(f"{_SELECT} ORDER BY kind DESC, name")]


def find(db: Reader, account_id: str) -> Account | None:
    row = db.row(f"{_SELECT} WHERE id = ?", (account_id,))
    return Account(*row) if row else None


def get(db: Reader, account_id: str) -> Account:
    if not (account := find(db, account_id)):
        raise NotFound("There is no such account.")
    return account


def put(tx: Transaction, account: Account) -> Account | None:
    """Returns the one that it replaces, whose Bots keep it."""
    replaced = find(tx, account.id)
    tx.execute(
        "INSERT INTO accounts VALUES (?, ?, ?, ?, NULL)"
        " ON CONFLICT DO UPDATE SET name = excluded.name, revision = excluded.revision, problem = NULL",
        (account.id, account.kind, account.name, account.revision),
    )
    tx.emit(AccountsChanged())
    return replaced


def remove(tx: Transaction, account_id: str) -> Account:
    account = get(tx, account_id)
    tx.execute("DELETE FROM accounts WHERE id = ?", (account_id,))
    tx.emit(AccountsChanged())
    return account


def set_problem(tx: Transaction, account: Account, problem: str | None) -> None:
    sql = "UPDATE accounts SET problem = ?1 WHERE revision = ?2 AND problem IS NOT ?1"
    if tx.execute(sql, (problem, account.revision)):
        tx.emit(AccountsChanged())


def bots_with(db: Reader, account_id: str) -> list[Slug]:
    return db.column("SELECT bot_slug FROM account_access WHERE account_id = ? ORDER BY bot_slug", (account_id,))


def set_enabled(tx: Transaction, slug: Slug, account_id: str, enabled: bool) -> None:
    pair = (bots.get(tx, slug).slug, get(tx, account_id).id)
    if enabled:
        tx.execute("INSERT OR IGNORE INTO account_access VALUES (?, ?)", pair)
    else:
        tx.execute("DELETE FROM account_access WHERE bot_slug = ? AND account_id = ?", pair)
        tx.execute("DELETE FROM mail_watches WHERE bot_slug = ? AND account_id = ?", pair)
    tx.emit(AccountsChanged())


def of_bot(db: Reader, slug: str, kind: Kind) -> list[Account]:
    sql = f"{_SELECT} JOIN account_access ON account_id = id WHERE bot_slug = ? AND kind = ? ORDER BY name"
    return [Account(*row) for row in db.rows(sql, (slug, kind))]


def chosen(db: Reader, slug: str, kind: Kind, name: str | None = None) -> list[Account]:
    """The one of the Bot's accounts that has this name, or with no name all of them. Never none."""
    if not (held := of_bot(db, slug, kind)):
        raise Refusal(
            "no-account", "You have no such account. The Human can add one in Settings, under Mail and calendar."
        )
    return [each for each in held if not name or each.name.casefold() == name.strip().casefold()] or _refuse(held)


def only(accounts: list[Account]) -> Account:
    return (_refuse(accounts) if accounts[1:] else accounts)[0]


def _refuse(accounts: list[Account]) -> list[Account]:
    raise InvalidInput("Name one of these accounts: {names}.", names=", ".join(each.name for each in accounts))
