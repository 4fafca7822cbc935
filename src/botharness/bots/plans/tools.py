from botharness.bots.identity.store import Slug
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.bots.plans.plan import name_of
from botharness.core.records import Record
from botharness.core.tool import tool
from botharness.core.transaction import Reader
from botharness.engine.sessions.toolbox import ToolCall


class AssignmentModel(Record, frozen=True):
    model: str
    default: bool = False
    efforts: tuple[str, ...] = ()
    default_effort: str | None = None


@tool(family="assignments")
def list_assignment_models(db: Reader, call: ToolCall, routes: AssignmentRoutes, /) -> list[AssignmentModel]:
    """List the models and reasoning efforts that you may give an Assignment."""
    return [
        AssignmentModel(name_of(each.route), place == 0, tuple(each.every_effort), each.route.effort)
        for place, each in enumerate(routes.allowed(db, Slug(call.session.owner)))
    ]
