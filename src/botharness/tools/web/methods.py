from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal, checking
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader, Transaction
from botharness.tools.web import addresses, store
from botharness.tools.web.search import HOSTED, Provider, Searcher, SearchService


class WebSettings(Record, frozen=True):
    private_hosts: tuple[str, ...]
    search: SearchService | None = None


class WebAccess(Record, frozen=True):
    free: bool


@method
def web_settings(db: Reader, searcher: Searcher, /) -> WebSettings:
    """The search provider, without its key, and the private hosts that `web_fetch` may reach."""
    return WebSettings(store.PRIVATE_HOSTS.get(db), searcher.allowed(store.SEARCH.get(db)))


@method
async def web_search_set(
    db: Database, secrets: Secrets, searcher: Searcher, /, provider: Provider, api_key: str = "", base_url: str = ""
) -> None:
    """Makes one search with a provider, and chooses it if that works. `keyless` is the default.

    SearXNG needs `baseUrl`, and Brave and Tavily need `apiKey`.
    Without `apiKey`, the key that is saved for the same provider and address is kept.
    """
    with checking("baseUrl"):
        service = SearchService(provider, _base_url(provider, base_url.strip()))
    key = (api_key.strip() or secrets.get(service.secret) or "") if provider in HOSTED else ""
    with checking("apiKey" if provider in HOSTED else "baseUrl"):
        if provider in HOSTED and not (key and key.isascii() and key.isprintable()):
            raise InvalidInput("Give the provider's API key, exactly as its dashboard shows it.")
        secrets.guard(key)
        try:
            await searcher.search(service, key, "weather", 1)
        except Refusal as refusal:
            raise Refusal(refusal.code, secrets.redact(refusal.sentence)) from refusal
    if key:
        await secrets.save(service.secret, key)
    await _choose(db, secrets, service)


@method
async def web_search_clear(db: Database, secrets: Secrets, /) -> None:
    """Turns `web_search` off, and deletes the provider's key."""
    await _choose(db, secrets, None)


@method
def web_private_hosts_set(tx: Transaction, /, hosts: Annotated[list[str], Meta(max_length=200)]) -> None:
    """Replaces the private hosts that `web_fetch` may reach. Each is a host, `host:port` or a CIDR range."""
    with checking("hosts"):
        store.set_private_hosts(tx, tuple(dict.fromkeys(map(addresses.parse_allowance, filter(str.strip, hosts)))))


@method
def web_access(db: Reader, /, slug: Slug) -> WebAccess:
    """Whether a Bot fetches from any site without asking."""
    return WebAccess(store.is_free(db, bots.get(db, slug).slug))


@method
def web_access_set(tx: Transaction, /, slug: Slug, free: bool) -> None:
    """Lets a Bot fetch from any public site without asking, or makes it ask again."""
    store.set_free(tx, slug, free)


def _base_url(provider: Provider, typed: str) -> str:
    if provider == "keyless":
        return ""
    if not typed and provider in HOSTED:
        return HOSTED[provider]
    if "://" not in typed:
        raise InvalidInput("Give the server's address, starting with http:// or https://.")
    return str(addresses.parse_url(typed).with_query(None)).rstrip("/").removesuffix("/search")


async def _choose(db: Database, secrets: Secrets, service: SearchService | None) -> None:
    previous = await db.write(store.set_search, service)
    if previous and previous != service:
        await secrets.remove(previous.secret)
