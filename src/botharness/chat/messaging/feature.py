from botharness.chat.messaging import file_tools, schema
from botharness.chat.messaging.admitting import Digests
from botharness.chat.messaging.briefing import HumanBriefer
from botharness.chat.messaging.loans import Loans
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Channels",
    migrations=schema.MIGRATIONS,
    services=[Loans, HumanBriefer, Digests],
    tools={file_tools: [ORCHESTRATOR]},
)
