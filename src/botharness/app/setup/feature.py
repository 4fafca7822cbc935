from botharness.app.setup import tools
from botharness.app.setup.briefing import SetupBriefer
from botharness.app.setup.manual import Manual
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(title="Setup", services=[SetupBriefer, Manual], tools={tools: [ORCHESTRATOR]})
