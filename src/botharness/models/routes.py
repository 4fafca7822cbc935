"""Turns what a person typed, in a form or in the environment, into a valid Route."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from botharness.core.errors import InvalidInput
from botharness.core.sentences import Sentence
from botharness.models.interface import Route
from botharness.models.providers import PROVIDERS, Provider, provider_named
from botharness.models.vendors import clouds


def make_route(provider_id: str, model: str, base_url: str | None, effort: str | None = None) -> Route:
    provider = provider_named(provider_id)
    name = model.strip() or provider.default_model
    if not name:
        raise InvalidInput("Name the model that {name} should run.", name=provider.name)
    if effort and effort not in provider.efforts:
        choice = (
            Sentence("Use one of: {efforts}.", efforts=", ".join(provider.efforts))
            if provider.efforts
            else Sentence("Leave the effort out.")
        )
        raise InvalidInput(
            "{name} has no reasoning effort {effort!r}. {choice}", name=provider.name, effort=effort, choice=choice
        )
    return Route(provider=provider.id, model=name, base_url=address_of(provider, base_url), effort=effort or None)


def address_of(provider: Provider, typed: str | None) -> str | None:
    """None for a vendor, whose address is no part of a Route: only the Host's environment can change it."""
    if not provider.takes_address:
        return None
    address = _typed_for(provider, typed) or provider.base_url
    if not address and provider.id == "azure":
        raise InvalidInput("Give your resource's endpoint (AZURE_OPENAI_ENDPOINT), as the Azure portal shows it.")
    if not address:
        raise InvalidInput("Give the server's address (BOTHARNESS_BASE_URL), such as http://127.0.0.1:8000/v1.")
    return checked_address(address, "The server's address")


def checked_address(address: str, source: str) -> str:
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.username or parts.query:
        raise InvalidInput("{source} must look like http://127.0.0.1:8000/v1, with no login or query.", source=source)
    return address


def typed_address(typed: str | None) -> str:
    return (typed or "").strip().rstrip("/").removesuffix("/chat/completions")


def _typed_for(provider: Provider, typed: str | None) -> str:
    address = typed_address(typed)
    if address and provider.id == "azure":  # Its portal shows the bare endpoint, or a deployment's whole URL.
        return re.sub(r"(?<!/)/openai(/.*)?$", "", address) + "/openai/v1"
    return address


def clean_key(typed: str | None) -> str | None:
    key = (typed or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidInput("The API key holds a line break or a character that no key has. Copy it again.")
    return key or None


def key_in(environment: Mapping[str, str], provider: Provider) -> str | None:
    keys = (environment.get(name or "", "").strip() for name in (provider.key_variable, provider.other_key_variable))
    return next(filter(None, keys), None)


def address_in(environment: Mapping[str, str], provider: Provider) -> str | None:
    address = _typed_for(provider, environment.get(provider.base_url_variable or ""))
    address = address.removesuffix(provider.protocol.added_path)
    if address and provider.id == "ollama" and not address.endswith("/v1"):
        address += "/v1"
    elif address and provider.id == "groq" and not address.endswith("/v1"):
        address += "/openai/v1"  # As its SDK does.
    return address or clouds.regional_address(provider.id, environment)


def route_in(environment: Mapping[str, str]) -> Route | None:
    """The Route that `BOTHARNESS_MODEL` names."""
    if not (named := environment.get("BOTHARNESS_MODEL", "").strip()):
        return None
    provider_id, _, model = named.partition(":")
    try:
        address = environment.get("BOTHARNESS_BASE_URL") or address_in(environment, provider_named(provider_id))
        return make_route(provider_id, model, address)
    except InvalidInput as error:
        raise InvalidInput("BOTHARNESS_MODEL={named}: {reason}", named=named, reason=error.sentence) from error


def route_implied_by(environment: Mapping[str, str]) -> Route | None:
    """The default model of the first vendor whose usual key variable is set."""
    for provider in PROVIDERS.values():
        if provider.kind == "hosted" and key_in(environment, provider):
            return make_route(provider.id, "", None)
    return None


def tokens_in(environment: Mapping[str, str], name: str) -> int | None:
    if not (typed := environment.get(name, "").strip()):
        return None
    if not typed.isdecimal() or int(typed) == 0:
        raise InvalidInput("{name}={typed}: give a whole number of tokens, such as 32768.", name=name, typed=typed)
    return int(typed)
