"""Each provider's address and key, from Settings or the environment."""

import re
from collections.abc import Mapping
from typing import Literal

from botharness.core.regex import lazy_regex
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.models import routes
from botharness.models.interface import ModelError, Route
from botharness.models.providers import PROVIDERS, Provider

KeySource = Literal["saved", "environment"]

#: Vendors that we never call are here too: a tool may print their keys all the same.
_SECRET_VARIABLE = lazy_regex(
    r"\w+_API_KEY|ANTHROPIC_AUTH_TOKEN|HF_TOKEN|AWS_(BEARER_TOKEN_BEDROCK|SECRET_ACCESS_KEY|SESSION_TOKEN)"
)


class Credentials:
    def __init__(self, secrets: Secrets, environment: Mapping[str, str], fixed_route: Route | None) -> None:
        self._secrets = secrets
        self._addresses = {id: routes.address_in(environment, each) or each.base_url for id, each in PROVIDERS.items()}
        if fixed_route and fixed_route.base_url:
            self._addresses[fixed_route.provider] = fixed_route.base_url
        self._from_environment = {
            self.name(provider, None): key
            for provider in PROVIDERS.values()
            if (key := routes.key_in(environment, provider))
        }
        for name, value in environment.items():
            if _SECRET_VARIABLE.fullmatch(name):
                secrets.guard(value.strip())

    def address(self, provider: Provider, typed: str | None) -> str | None:
        return typed if typed and provider.takes_address else self._addresses[provider.id]

    def key(self, provider: Provider, address: str | None) -> str | None:
        name = self.name(provider, address)
        return self._secrets.get(name) or self._from_environment.get(name)

    def names(self) -> list[str]:
        """What `name` gives for each address that has a key."""
        return sorted(name for name in {*self._secrets.names, *self._from_environment} if name.startswith("model:"))

    def addresses_with_keys(self, provider: Provider) -> list[str | None]:
        """A vendor's is None, since only the environment can change it."""
        if not provider.takes_address:
            return [None] if self.source(provider, None) else []
        prefix = f"model:{provider.id}:"
        addresses = (name.removeprefix(prefix) for name in self.names() if name.startswith(prefix))
        return [address for address in addresses if "://" in address]

    def source(self, provider: Provider, address: str | None) -> KeySource | None:
        name = self.name(provider, address)
        return "saved" if self._secrets.get(name) else "environment" if name in self._from_environment else None

    def require(self, provider: Provider, address: str | None, given: str | None) -> str | None:
        """The key to send, which a server or a cloud may do without."""
        key = routes.clean_key(given or self.key(provider, address))
        if key:
            self._secrets.guard(key)
        elif provider.kind in ("hosted", "cloud") and not self._is_keyless(provider, address):
            advice = Sentence("Enter one in Settings, or set {key_variable}.", key_variable=provider.key_variable)
            raise ModelError(
                "model-auth", Sentence("{name} needs an API key. {advice}", name=provider.name, advice=advice)
            )
        elif provider.kind == "subscription":
            raise ModelError(
                "model-auth",
                Sentence("Sign in to {name}, in Settings or with `botharness sign-in`.", name=provider.name),
            )
        return key

    async def save(self, provider: Provider, address: str | None, key: str) -> None:
        await self._secrets.save(self.name(provider, address), key)

    async def remove(self, provider: Provider, address: str | None) -> None:
        await self._secrets.remove(self.name(provider, address))

    def name(self, provider: Provider, address: str | None) -> str:
        """A key belongs to the address it was given for, so typing another address never sends it there."""
        return f"model:{provider.id}:{self.address(provider, address)}"

    def _is_keyless(self, provider: Provider, typed: str | None) -> bool:
        """The machine's credentials go only to the cloud itself, or to the address that the environment names."""
        if not (pattern := provider.keyless_at):
            return False
        address = self.address(provider, typed) or ""
        return address == self._addresses[provider.id] or bool(re.fullmatch(pattern, address))
