from botharness.agent.schedules import schema, tools
from botharness.agent.schedules.briefing import TimeZoneBriefer
from botharness.agent.schedules.checker import Checker
from botharness.agent.schedules.firing import DueSchedules
from botharness.agent.schedules.owner import OWNER
from botharness.core.feature import Feature
from botharness.core.timer import Timer
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Schedules",
    migrations=schema.MIGRATIONS,
    services=[Timer, DueSchedules, Checker, TimeZoneBriefer],
    tools={tools: [ORCHESTRATOR]},
    owner=OWNER,
)
