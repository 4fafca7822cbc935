from botharness.chat.attention import schema, tools
from botharness.chat.attention.admitting import Releases
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Attention",
    migrations=schema.MIGRATIONS,
    services=[Releases],
    tools={tools: [ORCHESTRATOR]},
)
