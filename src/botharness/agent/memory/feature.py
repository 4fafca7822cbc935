from botharness.agent.memory import fact_tools, methods, schema, tools
from botharness.agent.memory.overfilling import Overfilling
from botharness.agent.memory.recovery import Recovery
from botharness.agent.memory.renewal import Renewal
from botharness.agent.memory.tracker import Tracker
from botharness.core.feature import Feature
from botharness.core.owner import BY_SLUG, Owner
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Memory",
    migrations=schema.MIGRATIONS,
    services=[Renewal, Tracker, Recovery, Overfilling, methods.Memories],
    tools={fact_tools: [ORCHESTRATOR], tools: [ORCHESTRATOR]},
    owner=Owner(large_tables={"memory_files": BY_SLUG}),
)
