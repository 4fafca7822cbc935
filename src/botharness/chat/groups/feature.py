from botharness.chat.groups import colleagues, schema, tools
from botharness.chat.groups.briefing import GroupsBriefer
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Groups",
    migrations=schema.MIGRATIONS,
    services=[GroupsBriefer],
    tools={colleagues: [ORCHESTRATOR], tools: [ORCHESTRATOR]},
)
