from botharness.core.feature import Feature
from botharness.messaging import file_tools, schema
from botharness.messaging.briefing import HumanBriefer
from botharness.messaging.loans import Loans
from botharness.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Channels",
    migrations=schema.MIGRATIONS,
    services=[Loans, HumanBriefer],
    tools={file_tools: [ORCHESTRATOR]},
)
