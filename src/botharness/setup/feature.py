from botharness.core.feature import Feature
from botharness.sessions.role_names import ORCHESTRATOR
from botharness.setup import tools
from botharness.setup.briefing import SetupBriefer
from botharness.setup.manual import Manual
from botharness.setup.proposals import Proposals

FEATURE = Feature(title="Setup", services=[SetupBriefer, Manual, Proposals], tools={tools: [ORCHESTRATOR]})
