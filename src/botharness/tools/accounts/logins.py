"""How to sign in to each account. All of it is kept in `Secrets`, so none of it is in a backup."""

import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from ipaddress import ip_address

import msgspec

from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.ids import derived_id, new_id
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.services import Environment
from botharness.tools.accounts import store
from botharness.tools.accounts.store import Account, Kind

#: For a connection, and for each answer.
SECONDS = 30


class Login(msgspec.Struct, frozen=True, kw_only=True):
    username: str = ""
    password: str = ""
    #: Of the IMAP server, the CalDAV server or the iCalendar file.
    url: str
    smtp_url: str = ""
    #: Shown before the address, on mail that is sent.
    sender_name: str = ""


class Logins:
    def __init__(self, db: Database, secrets: Secrets, environment: Environment) -> None:
        self._db = db
        self._secrets = secrets
        self.environment = environment

    def of(self, account: Account) -> Login:
        if not (saved := self._secrets.get(f"{_prefix(account)}login")):
            raise Refusal("no-account", "The password of {name} is missing. Add the account again.", name=account.name)
        login = msgspec.json.decode(saved, type=Login)
        return msgspec.structs.replace(login, password=self._secrets.get(f"{_prefix(account)}password") or "")

    async def save(self, kind: Kind, name: str, login: Login) -> Account:
        account = Account(derived_id(kind, name.casefold()), kind, name, new_id())
        try:
            # Saved by itself, so that it is redacted wherever it turns up.
            await self._secrets.save(f"{_prefix(account)}password", login.password)
            await self._secrets.save(f"{_prefix(account)}login", to_json(msgspec.structs.replace(login, password="")))
            replaced = await self._db.write(store.put, account)
        except Refusal:
            await self._secrets.remove_under(_prefix(account))
            raise
        if replaced:
            await self._secrets.remove_under(_prefix(replaced))
        return account

    async def forget(self, account: Account) -> None:
        await self._secrets.remove_under(_prefix(account))


def tls_context(environment: Mapping[str, str]) -> ssl.SSLContext:
    """Blocks the first time."""
    return _trusting(environment.get("SSL_CERT_FILE") or None)


def is_loopback(host: str) -> bool:
    """Only there may a password travel unencrypted."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


@cache
def _trusting(authorities: str | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=authorities)


def _prefix(account: Account) -> str:
    return f"account:{account.revision}:"
