from botharness.agent.recall import reading, schema, tools
from botharness.agent.recall.hints import Hints
from botharness.agent.recall.meaning import Meaning
from botharness.agent.recall.notes import Notes
from botharness.agent.recall.owner import OWNER
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Search",
    migrations=schema.MIGRATIONS,
    services=[Notes, Meaning, Hints],
    tools={tools: [ORCHESTRATOR], reading: [ORCHESTRATOR]},
    owner=OWNER,
)
