from botharness.bots.access import schema, tools
from botharness.bots.access.authority import GrantAuthority
from botharness.bots.access.briefing import GrantsBriefer
from botharness.bots.access.owner import OWNER
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Grants",
    migrations=schema.MIGRATIONS,
    services=[GrantAuthority, GrantsBriefer],
    tools={tools: [ORCHESTRATOR]},
    owner=OWNER,
)
