"""Secrets that a Bot's commands can use and cannot read."""

import re
from collections.abc import Iterable

from yarl import URL

from botharness.agent.decisions import store as decisions
from botharness.agent.skills.variables import Variables
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.messaging.cards import SecretRequestCard
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.events import Events
from botharness.core.regex import lazy_regex
from botharness.core.secrets import Secrets
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.waits import Answered
from botharness.tools.network import store
from botharness.tools.network.store import Secret
from botharness.tools.web import addresses

_NAME = lazy_regex(r"[A-Za-z_][A-Za-z0-9_]{0,127}")
#: These steer the programs that start the sandbox, or the command's way to the proxy.
_RESERVED = lazy_regex(
    r"PATH|HOME|TMPDIR|ENV|IFS|LANG|LOCPATH|SHELLOPTS|(LD|DYLD|LC|GCONV|GIT_CONFIG|SSL_CERT)_.*|BASH.*|.*_PROXY", re.I
)


class Vault(Lifecycle, Briefer, Variables):
    def __init__(self, db: Database, events: Events, secrets: Secrets) -> None:
        self._db = db
        self._secrets = secrets
        self._tasks = Tasks()
        self._owners: set[Slug] = set()
        events.subscribe(RosterChanged, self._drop_those_of_deleted_bots)

    async def start(self) -> None:
        self._owners.update(self._db.read(store.with_secrets))

    async def close(self) -> None:
        await self._tasks.close(grace=5)

    def usable(self, db: Reader, slug: Slug) -> list[tuple[Secret, str]]:
        """Each that has a value, with it."""
        saved = store.secrets_of(db, slug)
        return [(each, value) for each in saved if (value := self._secrets.get(f"bot:{slug}:{each.name}"))]

    def names(self, db: Reader, slug: Slug) -> set[str]:
        return {secret.name for secret, _ in self.usable(db, slug)}

    def briefing(self, db: Reader, session: Session) -> str | None:
        lines = [f"\n- {_usage(each.name, each.sites)}" for each, _ in self.usable(db, Slug(session.owner))]
        return "Secrets for your commands:" + "".join(lines) if lines else None

    async def save(self, slug: Slug, name: str, value: str, sites: Iterable[str]) -> None:
        name, value, places = parse_name(name), value.strip(), parse_sites(sites)
        if not value or "\0" in value or (places and not value.isprintable()):
            raise InvalidInput("A secret cannot be empty, and one for a site must be a single line.")
        self._db.read(bots.get, slug)
        self._owners.add(slug)
        # In this order, neither the old value nor the new is ever sent to the other's sites.
        await self._secrets.remove(f"bot:{slug}:{name}")
        await self._db.write(store.save_secret, slug, name, places)
        await self._secrets.save(f"bot:{slug}:{name}", value)
        await self._db.write(_announce, slug, name, places)

    async def delete(self, slug: Slug, name: str) -> None:
        await self._secrets.remove(f"bot:{slug}:{name}")
        if not await self._db.write(store.delete_secret, slug, name):
            raise NotFound("There is no secret {name}.", name=name)

    def _drop_those_of_deleted_bots(self, _: RosterChanged) -> None:
        for slug in self._owners and self._owners - {bot.slug for bot in self._db.read(bots.every)}:
            self._owners.remove(slug)
            self._tasks.spawn(self._secrets.remove_under(f"bot:{slug}:"))


def parse_name(typed: str) -> str:
    name = typed.strip().removeprefix("$")
    if not _NAME.fullmatch(name) or _RESERVED.fullmatch(name):
        raise InvalidInput("Name the secret like a variable that the system does not use, such as GH_TOKEN.")
    return name


def parse_sites(typed: Iterable[str]) -> list[str]:
    sites = list(dict.fromkeys(place_of(addresses.parse_url(each)) for each in typed if each.strip()))
    if not all(re.fullmatch(r"[\w.:\[\]-]+", site) for site in sites):
        raise InvalidInput("Name each site in full, such as api.github.com, with no wildcard.")
    return sites


def place_of(url: URL) -> str:
    """Exact, unlike a site that is merely allowed: `www.` is another host, and plain HTTP another port."""
    return f"{url.host_subcomponent}:{url.port}".removesuffix(":443")


def _usage(name: str, sites: list[str]) -> str:
    if sites:
        return f"${name} works in request headers and Git logins for {', '.join(sites)}"
    return f'${name} is set only by bash with reveal=["{name}"], which asks the Human'


def _announce(tx: Transaction, slug: Slug, name: str, sites: list[str]) -> None:
    """A request is answered by the secret, wherever the Human saved it."""
    tx.emit(store.NetworkChanged(slug))
    for each in decisions.in_state(tx, "pending"):
        if each.session.owner == slug and isinstance(each.card, SecretRequestCard) and each.card.name == name:
            told = Answered(f"The Human saved it. {_usage(name, sites)}.")
            decisions.decide(tx, each, decisions.Outcome("granted", sites), told)
