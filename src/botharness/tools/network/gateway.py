"""Decides where each command's connections may go, and which secrets go with them."""

import asyncio
import socket
import ssl
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from contextvars import copy_context
from ipaddress import ip_address
from typing import TYPE_CHECKING

from yarl import URL

from botharness.agent.decisions.rules import RulesChanged
from botharness.bots.identity.store import Slug
from botharness.core import proxies
from botharness.core.database import Database
from botharness.core.errors import NotFound, Refusal, StorageUnavailable
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.services import Environment
from botharness.core.tasks import Tasks
from botharness.engine.sandbox import trust
from botharness.engine.sandbox.command import Command
from botharness.engine.sandbox.network import Gateway, Opening
from botharness.tools.browser.rules import Rules
from botharness.tools.network import store
from botharness.tools.network.asking import Asker
from botharness.tools.network.store import NetworkChanged, Secret
from botharness.tools.network.vault import Vault, place_of
from botharness.tools.web import addresses, sites
from botharness.tools.web.addresses import Address
from botharness.tools.web.store import PRIVATE_HOSTS, WebSettingsChanged

if TYPE_CHECKING:
    from botharness.tools.network.authority import Authority

_MOST_CONNECTIONS = 256
_MOST_QUESTIONS = 10


class SiteGateway(Gateway):
    def __init__(
        self,
        db: Database,
        events: Events,
        environment: Environment,
        profile: Profile,
        secrets: Secrets,
        vault: Vault,
        asker: Asker,
        rules: Rules,
    ) -> None:
        self.db, self.environment, self.vault, self.asker, self.rules = db, environment, vault, asker, rules
        self._profile = profile
        self._secrets = secrets
        self._authority: Authority | None = None
        self._making = asyncio.Lock()
        self._open: set[_CommandPolicy] = set()
        for change in (RulesChanged, WebSettingsChanged, NetworkChanged):
            events.subscribe(change, self._check_again)

    @asynccontextmanager
    async def opened(self, bot: str, command: Command, *, any_site: bool) -> AsyncIterator[Opening]:
        usable = self.db.read(self.vault.usable, slug := Slug(bot))
        if missing := set(command.reveal) - {secret.name for secret, _ in usable}:
            raise NotFound("There is no secret {name}.", name=min(missing))
        for_sites = [secret for secret, _ in usable if secret.sites]
        variables = {secret.name: secret.stand_in for secret in for_sites} | _git_logins(for_sites)
        variables |= {secret.name: value for secret, value in usable if secret.name in command.reveal}
        certificate = (await self.authority()).certificate if for_sites else b""
        self._open.add(policy := _CommandPolicy(self, slug, self._secrets.redact(command.text), any_site=any_site))
        try:
            yield Opening(variables, policy.serve if for_sites or not any_site else None, certificate, policy.notes)
        finally:
            self._open.remove(policy)
            await policy.end()

    async def authority(self) -> "Authority":
        def make() -> "Authority":
            from botharness.tools.network.authority import Authority

            return Authority(trust.bundle(self.environment), self._profile.home)

        async with self._making:
            self._authority = self._authority or await asyncio.to_thread(make)
        return self._authority

    def _check_again(self, _: object) -> None:
        for policy in self._open:
            policy.hang_up_on_what_is_revoked()


class _CommandPolicy:
    """One command's use of the proxy."""

    def __init__(self, gateway: SiteGateway, slug: Slug, command: str, *, any_site: bool) -> None:
        self.notes: list[str] = []
        self._gateway, self._db = gateway, gateway.db
        self._slug, self._command, self._any_site = slug, command, any_site
        self._context = copy_context()
        self._connections, self._asking = Tasks(), Tasks()
        self._answers: dict[str, asyncio.Task[bool]] = {}
        self._admitted: dict[asyncio.Task[object], tuple[URL, Sequence[Address]]] = {}
        self._contacts: Counter[str] = Counter()

    def serve(self, client: socket.socket) -> None:
        from botharness.tools.network import proxy

        if len(self._connections) >= _MOST_CONNECTIONS:
            client.close()
            return
        task = self._context.copy().run(self._connections.spawn, proxy.serve(client, self))
        task.add_done_callback(lambda done: self._admitted.pop(done, None))

    async def end(self) -> None:
        self._asking.cancel()
        await self._connections.close()
        await self._asking.close()
        if self._contacts:
            with suppress(StorageUnavailable):
                await self._db.write(store.add_contacts, self._slug, self._contacts)

    async def admit(self, url: URL) -> tuple[Sequence[Address], str | None]:
        site, found = addresses.site_of(url), addresses.known_addresses(url)
        self._require_reachable(url, found)
        # A name is looked up only after approval: the query alone could carry something out.
        if not self._is_allowed(url):
            await self._ask(site)
        proxy = proxies.proxy_for(str(url), self._gateway.environment)
        try:
            found = found or await _look_up(url) if self._any_site else await self._gateway.rules.addresses_of(url)
        except Refusal as refusal:
            if refusal.code != "unreachable" or not proxy:  # Behind a company's proxy, only it may know the name.
                raise
        self._contacts[site] += 1
        if task := asyncio.current_task():
            self._admitted[task] = (url, found)
        return found, proxy

    def secrets_for(self, url: URL) -> dict[str, str]:
        usable = self._db.read(self._gateway.vault.usable, self._slug)
        return {secret.stand_in: value for secret, value in usable if place_of(url) in secret.sites}

    async def contexts_for(self, url: URL) -> tuple[ssl.SSLContext, ssl.SSLContext]:
        authority = await self._gateway.authority()
        return await asyncio.to_thread(authority.context_for, url.raw_host or ""), authority.upstream

    def note(self, url: URL, text: str) -> None:
        if (note := f"[{addresses.site_of(url)}: {text}]") not in self.notes and len(self.notes) < _MOST_QUESTIONS:
            self.notes.append(note)

    def hang_up_on_what_is_revoked(self) -> None:
        for task, (url, found) in self._admitted.items():
            with suppress(Refusal):
                self._require_reachable(url, found)
                if self._is_allowed(url) or addresses.site_of(url) in self._answers:
                    continue
            task.cancel()

    def _require_reachable(self, url: URL, found: Sequence[Address]) -> None:
        if not self._any_site:
            addresses.require_reachable(url, found, self._db.read(PRIVATE_HOSTS.get))

    def _is_allowed(self, url: URL) -> bool:
        approval = sites.to_connect(addresses.site_of(url), self._command)
        return self._any_site or self._db.read(sites.allows, self._slug, approval) or bool(self.secrets_for(url))

    async def _ask(self, site: str) -> None:
        approval = sites.to_connect(site, self._command)
        if site not in self._answers:
            if len(self._answers) >= _MOST_QUESTIONS:
                raise Refusal(
                    "too-many-sites", "One command can ask for {most} new sites at most.", most=_MOST_QUESTIONS
                )
            self._answers[site] = self._asking.spawn(self._gateway.asker.ask(self._slug, approval))
        if not await asyncio.shield(self._answers[site]):
            raise Refusal("rejected", "The Human did not allow this site.")
        if self._db.read(sites.allows, self._slug, approval):  # It then lasts only as long as the rule.
            self._answers.pop(site, None)


async def _look_up(url: URL) -> list[Address]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise Refusal("unreachable", "No site is called {host}.", host=url.host) from error
    return [ip_address(endpoint[0]) for *_, endpoint in found]


def _git_logins(secrets: Sequence[Secret]) -> dict[str, str]:
    """Git answers a site's challenge with its first secret. GitHub and GitLab take any user name with a token."""
    settings = []
    for site, name in {site: each.name for each in reversed(secrets) for site in each.sites}.items():
        settings.append((f"credential.https://{site}.username", "x-access-token"))
        # This drops the other helpers. Git would have them save the stand-in, among the Human's own logins.
        settings.append((f"credential.https://{site}.helper", ""))
        settings.append((f"credential.https://{site}.helper", f'!f() {{ echo "password=${name}"; }}; f'))
    return {"GIT_CONFIG_PARAMETERS": " ".join(f"'{key}={value}'" for key, value in settings)} if settings else {}
