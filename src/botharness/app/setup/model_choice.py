"""Turns the model that a Bot names into a Route that will work, and into a change of its Model Plan."""

from difflib import get_close_matches
from functools import partial

from msgspec.structs import replace

from botharness.app.setup.proposals import Change
from botharness.bots.identity.store import Slug
from botharness.bots.plans import store as plans
from botharness.bots.plans.plan import Plan, name_of
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.extras import require_extra
from botharness.core.sentences import Sentence
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.models.interface import Route
from botharness.models.providers import PROVIDERS
from botharness.models.routes import make_route
from botharness.models.service import Models

_MOST_NAMED = 20


def current_route(db: Reader, models: Models, slug: Slug) -> Route | None:
    plan = plans.get(db, slug).plan
    return plan.orchestrator if plan else models.route


async def route_named(models: Models, current: Route | None, typed: str) -> Route:
    """Asks the provider what it serves: a Bot that was moved to a model that is not there could not even say so."""
    try:
        return await _route_named(models, current, typed.strip())
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{refusal.message}\nReady to use: {', '.join(_ready(models))}.") from refusal


def change_to(db: Reader, models: Models, slug: Slug, route: Route) -> Change:
    """The rest of the plan stays. A plan that would only repeat the default is dropped, so that the Bot follows it."""
    old = plans.get(db, slug).plan
    new = replace(old, orchestrator=route) if old else Plan(route)
    apply = partial(plans.put, slug=slug, plan=None if route == models.route and new == Plan(route) else new)
    return Change(
        Sentence("change my model"),
        Sentence("Model"),
        _described(current_route(db, models, slug)),
        _described(route),
        apply,
    )


async def _route_named(models: Models, current: Route | None, typed: str) -> Route:
    if (default := models.route) and typed in ("default", name_of(default)):
        if problem := models.problem_with(default):
            raise InvalidInput(problem)
        return default
    provider_id, _, model = typed.partition(":")
    if provider_id.lower() not in PROVIDERS:
        if not current:
            raise InvalidInput("Name the model as provider:model.")
        provider_id, model = current.provider, typed
    provider = PROVIDERS[provider_id.lower()]
    if provider.kind == "builtin":
        require_extra("local", "xllamacpp", Sentence("The built-in model"))
    own_address = current.base_url if current and current.provider == provider.id else None
    route = make_route(provider.id, model, own_address or models.usual_address(provider))
    if problem := models.problem_with(route):
        raise InvalidInput(problem)
    served = await models.offered_by(provider, route.base_url, None)
    if not {route.model, f"{route.model}:latest"} & {*served, provider.default_model}:
        closest = get_close_matches(route.model, served, _MOST_NAMED, cutoff=0)
        choices = ", ".join(f"{provider.id}:{name}" for name in closest) or "none"
        raise InvalidInput(f"{provider.name} has no model {shorten(route.model, 80)!r}. It has: {choices}.")
    return current if current and replace(current, effort=None) == route else route


def _ready(models: Models) -> list[str]:
    """The default, and the usual model of each vendor that has a key."""
    hosted = (make_route(each.id, "", None) for each in PROVIDERS.values() if each.kind == "hosted")
    usable = [route for route in (models.route, *hosted) if route and not models.problem_with(route)]
    return list(dict.fromkeys(map(name_of, usable))) or ["none"]


def _described(route: Route | None) -> str:
    if not route:
        return "none"
    notes = ", ".join(filter(None, (route.base_url, route.effort and f"effort {route.effort}")))
    return f"{name_of(route)} ({notes})" if notes else name_of(route)
