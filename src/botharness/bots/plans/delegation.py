"""Which models an Orchestrator may give its Assignments, and holding it to them."""

from collections.abc import Sequence

from msgspec import structs

from botharness.bots.identity.store import Slug
from botharness.bots.plans import store
from botharness.bots.plans.plan import Allowed, name_of
from botharness.core.errors import Refusal
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, SessionId
from botharness.models.interface import Route
from botharness.models.service import Models


class AssignmentRoutes(Briefer):
    declares = ("create_assignment",)

    def __init__(self, models: Models) -> None:
        self._models = models

    def allowed(self, db: Reader, slug: Slug) -> Sequence[Allowed]:
        """The default comes first."""
        if plan := store.get(db, slug).plan:
            return plan.allowed
        return [Allowed(route)] if (route := self._models.route) else []

    def briefing(self, db: Reader, session: Session) -> str | None:
        plan = store.get(db, Slug(session.owner)).plan if session.role == ORCHESTRATOR else None
        if plan and (len(plan.allowed) > 1 or plan.allowed[0].efforts):
            return f"Assignment models, default first: {_listed(plan.allowed)}"
        return None

    def assign(self, tx: Transaction, session: Session, model: str | None = None, effort: str | None = None) -> None:
        """For a new Assignment or Subagent, or one that is to change its model. Refuses what the plan forbids."""
        slug, model, effort = Slug(session.owner), (model or "").strip(), (effort or "").strip().lower()
        allowed = self.allowed(tx, slug)
        if model:
            route = _at_effort(_named(allowed, model), effort)
        elif not allowed:
            return
        elif current := store.route_of(tx, session.id):
            route = _at_effort(_named(allowed, name_of(current)), effort) if effort else current
        elif session.parent_id and not effort:
            route = self._inherited(tx, session.parent_id, allowed)
        else:
            route = _at_effort(allowed[0], effort)
        # The default model is not frozen: replacing a broken one must fix the Assignments too.
        store.set_route(tx, session.id, route if store.get(tx, slug).plan else None)

    def _inherited(self, tx: Transaction, parent_id: SessionId, allowed: Sequence[Allowed]) -> Route:
        route = store.route_of(tx, parent_id) or self._models.route
        if route and any(each.covers(route) and route.effort in (each.route.effort, *each.efforts) for each in allowed):
            return route
        default = allowed[0].route
        note = Note(f"The Model Plan no longer allows your model or effort, so your Subagent uses {name_of(default)}.")
        inputs.deliver(tx, parent_id, note, "context-update")
        return default


def _named(allowed: Sequence[Allowed], model: str) -> Allowed:
    matches = [each for each in allowed if name_of(each.route) == model]
    matches = matches or [each for each in allowed if each.route.model == model]
    if not matches:
        raise Refusal("route-not-allowed", f"Your Model Plan does not allow {model!r}. Use: {_listed(allowed)}.")
    if matches[1:]:
        raise Refusal("route-ambiguous", f"Several providers serve {model!r}. Name one: {_listed(matches)}.")
    return matches[0]


def _at_effort(allowed: Allowed, effort: str) -> Route:
    if not effort:
        return allowed.route
    if effort not in allowed.every_effort:
        advice = f"Use: {', '.join(allowed.every_effort)}." if allowed.every_effort else "Leave reasoning_effort out."
        raise Refusal("route-not-allowed", f"{name_of(allowed.route)} is not allowed the effort {effort!r}. {advice}")
    return structs.replace(allowed.route, effort=effort)


def _listed(allowed: Sequence[Allowed]) -> str:
    return "; ".join(
        name_of(each.route) + (f" (reasoning_effort {', '.join(each.every_effort)})" if each.efforts else "")
        for each in allowed
    )
