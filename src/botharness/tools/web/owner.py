"""A restore takes away what the Human allowed on the web."""

from datetime import datetime

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.owner import Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.tools.web import store
from botharness.tools.web.search import HOSTED, KEYLESS, SearchService


class FreeAccess(Permission):
    kind = "web-access"

    def suspend(self, tx: Transaction) -> list[Held]:
        return [Held(slug) for slug in tx.column("DELETE FROM free_web_access RETURNING bot_slug")]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if store.is_free(db, Slug(held.slug)) else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        store.set_free(tx, Slug(held.slug), True)


class PrivateHosts(Permission):
    kind = "private-host"

    def suspend(self, tx: Transaction) -> list[Held]:
        hosts = store.PRIVATE_HOSTS.get(tx)
        store.set_private_hosts(tx, ())
        return [Held(bot.slug, host) for bot in bots.every(tx) for host in hosts]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if held.subject in store.PRIVATE_HOSTS.get(db) else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        store.set_private_hosts(tx, tuple(dict.fromkeys((*store.PRIVATE_HOSTS.get(tx), held.subject))))


class Search(Permission):
    kind = "web-search"

    def suspend(self, tx: Transaction) -> list[Held]:
        if store.SEARCH.get(tx) == KEYLESS:
            return []
        search = store.set_search(tx, None)  # Off, since whoever chose a provider may not want public engines asked.
        return [Held(bot.slug, search.provider, to_json(search)) for bot in bots.every(tx)] if search else []

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if store.SEARCH.get(db) else "missing" if held.subject in HOSTED else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        store.set_search(tx, msgspec.json.decode(held.detail, type=SearchService))


OWNER = Owner(permissions=[FreeAccess(), PrivateHosts(), Search()])
