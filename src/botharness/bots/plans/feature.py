from botharness.bots.plans import schema, tools
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.bots.plans.router import PlanRouter
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Model Plans",
    migrations=schema.MIGRATIONS,
    services=[PlanRouter, AssignmentRoutes],
    tools={tools: [ORCHESTRATOR]},
)
