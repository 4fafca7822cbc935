"""Which Routes a Session's Turn uses."""

from collections.abc import Sequence

from botharness.bots.identity.store import Slug
from botharness.bots.plans import store
from botharness.bots.plans.plan import name_of
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Router
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import MAIN_ROOM, TASK_ROOM, Session
from botharness.models.interface import Route
from botharness.models.service import Models


class PlanRouter(Router):
    def __init__(self, models: Models) -> None:
        self._models = models

    def routes(self, db: Reader, session: Session, room: str = MAIN_ROOM) -> Sequence[Route]:
        plan = store.get(db, Slug(session.owner)).plan
        if session.role == ORCHESTRATOR:
            chosen = plan.orchestrator if plan else None
            if plan and plan.recurring and room.startswith(TASK_ROOM):
                chosen = plan.recurring
        else:
            chosen = store.route_of(db, session.id)
        # Falling back here would hide a broken setting behind another model's bill.
        if chosen and (problem := self.problem_with(chosen)):
            raise Refusal("route-missing", "{problem} Or change the Bot's Model Plan.", problem=problem)
        first = chosen or self._models.route or (plan.allowed[0].route if plan else None)
        if first is None:
            return []
        fallbacks = plan.fallbacks if plan else ()
        return [first, *(route for route in fallbacks if route != first and not self.problem_with(route))]

    def problem_with(self, route: Route) -> str | None:
        """Why no request can be made on this Route, as far as is known without making one."""
        problem = self._models.problem_with(route)
        return problem and Sentence("{route} cannot be used. {problem}", route=name_of(route), problem=problem)
