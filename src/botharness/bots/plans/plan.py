"""What a Model Plan says, and how a typed one becomes a valid one."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, structs

from botharness.core.errors import InvalidInput
from botharness.core.records import Arguments, Record
from botharness.models import routes
from botharness.models.interface import Route

_Name = Annotated[str, Meta(max_length=500)]


class Allowed(Record, frozen=True):
    """A model that Assignments may run on. The Route's own effort is the default."""

    route: Route
    #: The efforts that the Orchestrator may ask for instead.
    efforts: tuple[str, ...] = ()

    @property
    def every_effort(self) -> list[str]:
        return [effort for effort in (self.route.effort, *self.efforts) if effort]

    def covers(self, route: Route) -> bool:
        return name_of(route) == name_of(self.route) and route.base_url == self.route.base_url


class Plan(Record, frozen=True):
    orchestrator: Route
    #: Tried in this order when a Session's own Route fails.
    fallbacks: tuple[Route, ...] = ()
    #: The first is the default. With none, Assignments run on the Orchestrator's Route.
    assignments: tuple[Allowed, ...] = ()
    #: For the schedules and webhooks that run in a context of their own. Without one, the Orchestrator's.
    recurring: Route | None = None

    @property
    def allowed(self) -> Sequence[Allowed]:
        return self.assignments or [Allowed(self.orchestrator)]

    @property
    def routes(self) -> list[Route]:
        recurring = [self.recurring] if self.recurring else []
        return [self.orchestrator, *self.fallbacks, *(each.route for each in self.assignments), *recurring]


def name_of(route: Route) -> str:
    return f"{route.provider}:{route.model}"


class TypedRoute(Arguments, frozen=True):
    provider: _Name
    model: _Name
    base_url: _Name | None = None
    effort: _Name | None = None

    def checked(self) -> Route:
        return routes.make_route(self.provider, self.model, self.base_url, self.effort)


class TypedAllowed(Arguments, frozen=True):
    route: TypedRoute
    efforts: Annotated[tuple[_Name, ...], Meta(max_length=10)] = ()

    def checked(self) -> Allowed:
        route = self.route.checked()
        efforts = (structs.replace(self.route, effort=effort).checked().effort for effort in self.efforts)
        return Allowed(route, tuple(dict.fromkeys(each for each in efforts if each and each != route.effort)))


class TypedPlan(Arguments, frozen=True):
    orchestrator: TypedRoute
    fallbacks: Annotated[tuple[TypedRoute, ...], Meta(max_length=5)] = ()
    assignments: Annotated[tuple[TypedAllowed, ...], Meta(max_length=20)] = ()
    recurring: TypedRoute | None = None

    def checked(self) -> Plan:
        assignments = tuple(each.checked() for each in self.assignments)
        names = [name_of(each.route) for each in assignments]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InvalidInput(
                "{twice} is listed twice for Assignments. List it once, with every effort it may use.", twice=twice
            )
        fallbacks, recurring = tuple(each.checked() for each in self.fallbacks), self.recurring
        return Plan(self.orchestrator.checked(), fallbacks, assignments, recurring.checked() if recurring else None)
