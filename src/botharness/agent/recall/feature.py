from botharness.agent.recall import reading, schema, tools
from botharness.agent.recall.owner import OWNER
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Search", migrations=schema.MIGRATIONS, tools={tools: [ORCHESTRATOR], reading: [ORCHESTRATOR]}, owner=OWNER
)
