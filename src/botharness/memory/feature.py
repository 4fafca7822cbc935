from botharness.core.feature import Feature
from botharness.memory import fact_tools, methods, schema, tools
from botharness.memory.recovery import Recovery
from botharness.memory.renewal import Renewal
from botharness.memory.tracker import Tracker
from botharness.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Memory",
    migrations=schema.MIGRATIONS,
    services=[Renewal, Tracker, Recovery, methods.Memories],
    tools={fact_tools: [ORCHESTRATOR], tools: [ORCHESTRATOR]},
)
