from typing import Annotated

from msgspec import Meta

from botharness.agent.decisions import rules
from botharness.agent.decisions import store as decisions
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import SecretRequestCard
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.waits import Declined
from botharness.tools.network import store
from botharness.tools.network.vault import Vault, parse_sites
from botharness.tools.web import addresses
from botharness.tools.web import sites as site_rules


class SiteView(Record, frozen=True):
    site: str
    #: By a saved rule. Otherwise it was allowed once, or for a secret, or has been revoked.
    allowed: bool
    #: How many its commands have made.
    connections: int
    last_at: Timestamp | None


class SiteList(Record, frozen=True):
    sites: list[SiteView]


class SecretView(Record, frozen=True):
    name: str
    sites: list[str]
    #: False after a restore, since a backup holds no values.
    has_value: bool


class SecretList(Record, frozen=True):
    secrets: list[SecretView]


@method
def sites(db: Reader, /, slug: Slug) -> SiteList:
    """The sites that a Bot may reach without asking, and those that its commands have contacted."""
    allowed, contacts = site_rules.allowed(db, bots.get(db, slug).slug), store.contacts_of(db, slug)
    every = dict.fromkeys((*allowed, *contacts))
    return SiteList([SiteView(site, site in allowed, *contacts.get(site, (0, None))) for site in every])


@method
def site_allow(tx: Transaction, /, slug: Slug, site: str) -> None:
    """Lets a Bot's commands and `web_fetch` reach a `host` or `host:port` without asking."""
    rules.save(tx, bots.get(tx, slug).slug, site_rules.to_connect(_site(site), ""), exact=False)


@method
def site_revoke(tx: Transaction, /, slug: Slug, site: str) -> None:
    """Makes a Bot ask for a site again, and closes its commands' connections to it."""
    if not (rule_id := site_rules.allowed(tx, slug).get(_site(site))):
        raise NotFound("{site} is not among the allowed sites.", site=site)
    rules.revoke(tx, slug, rule_id)


@method
def secrets(db: Reader, vault: Vault, /, slug: Slug) -> SecretList:
    """A Bot's secrets. No method gives their values."""
    usable = vault.names(db, bots.get(db, slug).slug)
    return SecretList([SecretView(each.name, each.sites, each.name in usable) for each in store.secrets_of(db, slug)])


@method
async def secret_set(
    vault: Vault,
    /,
    slug: Slug,
    name: str,
    value: Annotated[str, Meta(max_length=16_384)],
    sites: Annotated[list[str], Meta(max_length=50)],
) -> None:
    """Saves a secret, and answers any card that asks for it. Commands get `$name` as a stand-in, and may reach `sites`.

    Each site is `host` or `host:port`. With none, a command gets the secret only in the clear, after an approval.
    """
    await vault.save(slug, name, value, sites)


@method
async def secret_delete(db: Database, vault: Vault, /, slug: Slug, name: str) -> None:
    """Deletes a secret. Running commands lose it at their next request."""
    await vault.delete(db.read(bots.get, slug).slug, name)


@method
def secret_request_decline(tx: Transaction, /, channel_id: ChannelId, message_id: EventId) -> None:
    """Declines a card that asks for a secret."""
    decision, outcome = decisions.get(tx, message_id, channel_id), decisions.Outcome("rejected")
    if not isinstance(decision.card, SecretRequestCard):
        raise InvalidInput("That card is of another kind.")
    if decisions.is_open(decision, outcome):
        decisions.decide(tx, decision, outcome, Declined("rejected", "The Human declined."))


def _site(typed: str) -> str:
    parse_sites([typed])
    return addresses.site_of(addresses.parse_url(typed))
