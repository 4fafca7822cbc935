from botharness.chat.attention import tools
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Attention",
    tools={tools: [ORCHESTRATOR]},
)
