"""Where a Bot's browser may go: where `web_fetch` may, and never to the Host's own app."""

import socket
from contextlib import suppress

from yarl import URL

from botharness.agent.shell.links import Links
from botharness.core.database import Database
from botharness.core.endpoints import OwnAddress
from botharness.core.errors import Refusal
from botharness.tools.web import addresses
from botharness.tools.web import store as web_store
from botharness.tools.web.addresses import Address
from botharness.tools.web.fetching import Fetcher

#: By RFC 6761 no such name exists, so none is looked up. The browser's calls home are sent here.
NOWHERE = "nowhere.invalid"
HOST_APP = Refusal("host-app", "That is BotHarness itself, which is for the Human alone.")


class Rules:
    def __init__(self, db: Database, fetcher: Fetcher, own: OwnAddress, links: Links) -> None:
        self.links = links
        self._db = db
        self._fetcher = fetcher
        self._own = own

    async def addresses_of(self, url: URL) -> list[Address]:
        """Those to connect to. Raises `Refusal` unless every one is allowed."""
        if self.links.leads_to_server(url):
            return addresses.known_addresses(url)[:1]
        if self._own.public_url and _is_at(url, addresses.parse_url(self._own.public_url)):
            raise HOST_APP
        found = addresses.known_addresses(url) or await self._look_up(url)
        if url.port == self._own.port and any(map(_is_this_machine, found)):
            raise HOST_APP
        addresses.require_reachable(url, found, self._db.read(web_store.PRIVATE_HOSTS.get))
        return found

    async def require_page(self, address: str) -> None:
        """For a page that is already showing."""
        if address != "about:blank":
            await self.addresses_of(site_of(address))

    async def _look_up(self, url: URL) -> list[Address]:
        host = url.raw_host or ""
        if host in self._own.names:  # A reverse proxy may serve the app on any port.
            raise HOST_APP
        try:
            if host.endswith(".invalid"):
                raise OSError
            return await self._fetcher.resolve(host)
        except (OSError, UnicodeError) as error:
            raise Refusal("unreachable", "No site is called {host}.", host=url.host) from error


def parse_address(text: str) -> URL:
    """Keeps the fragment, by which many apps choose their page."""
    return addresses.parse_url(text).with_fragment(URL(f"#{text.strip().partition('#')[2]}").fragment or None)


def site_of(address: str) -> URL:
    """Of any length, and whatever else the address holds."""
    address = address.removeprefix("blob:")
    if address.startswith(("http://", "https://")):
        with suppress(ValueError):
            return addresses.parse_url(str(URL(address).origin()))
    raise Refusal("not-a-web-page", "The tab does not show a web page. Use browser_open.")


def _is_at(url: URL, origin: URL) -> bool:
    """The proxy is told a host and a port, and no scheme."""
    return (url.raw_host, url.port) == (origin.raw_host, origin.port)


def _is_this_machine(address: Address) -> bool:
    """Only an address of this machine can be bound. Nothing is sent."""
    address = getattr(address, "ipv4_mapped", None) or address
    if address.is_loopback or address.is_unspecified:
        return True
    try:
        with socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6, socket.SOCK_DGRAM) as probe:
            probe.bind((str(address), 0))
    except OSError:
        return False
    return True
