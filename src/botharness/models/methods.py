import time

from botharness.core.errors import InvalidInput, checking
from botharness.core.method import method
from botharness.core.records import Record
from botharness.models import routes
from botharness.models.credentials import KeySource
from botharness.models.interface import Request, Route, UserMessage
from botharness.models.local import LocalStatus
from botharness.models.providers import PROVIDERS, Kind, Provider, provider_named
from botharness.models.service import Models
from botharness.models.sign_in import SignIn, SignIns


class ProviderView(Record, frozen=True):
    id: str
    name: str
    kind: Kind
    has_key: bool
    efforts: list[str]
    key_is_optional: bool
    base_url: str | None = None
    default_model: str | None = None
    key_variable: str | None = None
    key_source: KeySource | None = None


class KeyView(Record, frozen=True):
    provider: str
    source: KeySource
    #: Whether the default model is asked with it.
    is_default: bool
    #: The only address that it is sent to.
    base_url: str | None = None


class ModelSettings(Record, frozen=True):
    from_environment: bool
    providers: list[ProviderView]
    keys: list[KeyView]
    local: LocalStatus
    route: Route | None = None


class ModelSignIn(Record, frozen=True):
    sign_in: SignIn | None = None


class ModelNames(Record, frozen=True):
    models: list[str]


class ModelTested(Record, frozen=True):
    milliseconds: int
    #: The model's window, if its provider tells.
    context_tokens: int | None = None


@method
def model_settings(models: Models, /) -> ModelSettings:
    """The model in use and the providers to choose from. Contacts nobody, and returns no key."""
    return _settings(models)


@method
async def model_list(
    models: Models, /, provider: str, base_url: str | None = None, api_key: str | None = None
) -> ModelNames:
    """Asks a provider which models it serves."""
    chosen = provider_named(provider)
    address = _address(models, chosen, base_url)
    with checking("apiKey", "model-auth"):
        return ModelNames(await models.offered_by(chosen, address, _key(api_key)))


@method
async def model_test(
    models: Models,
    /,
    provider: str,
    model: str,
    base_url: str | None = None,
    api_key: str | None = None,
    effort: str | None = None,
) -> ModelTested:
    """Sends one short request, and saves nothing. The built-in model is downloaded and loaded first."""
    route = _route(models, provider, model, base_url, effort)
    models.windows.forget_answer(route)
    request = Request(system="Answer in one word.", messages=[UserMessage("Say OK.")])
    started = time.perf_counter()
    with checking("apiKey", "model-auth"):
        await models.respond(route, request, lambda *_: None, _key(api_key))
    return ModelTested(round((time.perf_counter() - started) * 1000), models.windows.told(route))


@method
async def model_set(
    models: Models,
    /,
    provider: str,
    model: str,
    base_url: str | None = None,
    api_key: str | None = None,
    effort: str | None = None,
) -> ModelSettings:
    """Saves the model and its key. Bots that were waiting for a model, or whose model had failed, carry on."""
    await models.choose(_route(models, provider, model, base_url, effort), _key(api_key))
    return _settings(models)


@method
async def model_key_set(models: Models, /, provider: str, api_key: str, base_url: str | None = None) -> ModelSettings:
    """Saves a provider's key, and leaves the default model as it is. Bots whose model had failed carry on."""
    chosen = provider_named(provider)
    if chosen.kind == "builtin":
        raise InvalidInput("The built-in model takes no key.")
    if not (key := _key(api_key)):
        raise InvalidInput("Enter the API key.")
    await models.save_key(chosen, _address(models, chosen, base_url), key)
    return _settings(models)


@method
async def model_key_remove(models: Models, /, provider: str, base_url: str | None = None) -> ModelSettings:
    """Deletes a saved key. One from the environment then applies again."""
    chosen = provider_named(provider)
    await models.remove_key(chosen, _address(models, chosen, base_url))
    return _settings(models)


@method
async def model_sign_in(sign_ins: SignIns, /, provider: str, client_id: str = "") -> ModelSignIn:
    """Begins a sign-in to a subscription, and gives a code to enter at a URL. Copilot needs an OAuth app's `clientId`.

    Once the code is approved, the provider has a key, which `modelKeyRemove` deletes.
    """
    return ModelSignIn(await sign_ins.begin(provider_named(provider), client_id.strip()))


@method
def model_sign_in_status(sign_ins: SignIns, /) -> ModelSignIn:
    """How the latest sign-in stands. `models/changed` tells when that changes."""
    return ModelSignIn(sign_ins.latest)


def _address(models: Models, provider: Provider, typed: str | None) -> str | None:
    with checking("baseUrl"):
        return routes.address_of(provider, typed or models.usual_address(provider))


def _key(typed: str | None) -> str | None:
    with checking("apiKey"):
        return routes.clean_key(typed)


def _route(models: Models, provider: str, model: str, base_url: str | None, effort: str | None) -> Route:
    return routes.make_route(provider, model, _address(models, provider_named(provider), base_url), effort)


def _settings(models: Models) -> ModelSettings:
    route = models.route
    providers = []
    for provider in PROVIDERS.values():
        address = models.usual_address(provider)
        source = models.credentials.source(provider, address)
        providers.append(
            ProviderView(
                id=provider.id,
                name=provider.name,
                kind=provider.kind,
                has_key=source is not None,
                efforts=list(provider.efforts),
                base_url=address if provider.takes_address else None,
                key_is_optional=provider.kind in ("server", "builtin") or bool(provider.keyless_at),
                default_model=provider.default_model,
                key_variable=provider.key_variable,
                key_source=source,
            )
        )
    return ModelSettings(
        from_environment=models.fixed_route is not None,
        providers=providers,
        keys=[key for provider in PROVIDERS.values() for key in _keys(models, provider, route)],
        local=models.local.status,
        route=route,
    )


def _keys(models: Models, provider: Provider, default: Route | None) -> list[KeyView]:
    in_use = default and (default.provider, default.base_url)
    return [
        KeyView(provider.id, source, in_use == (provider.id, address), address)
        for address in models.credentials.addresses_with_keys(provider)
        if (source := models.credentials.source(provider, address))
    ]
