from botharness.agent.session_admin import policies, schema, tools
from botharness.agent.session_admin.inheritance import Inheritance
from botharness.agent.session_admin.sweeper import Sweeper
from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Session management",
    migrations=schema.MIGRATIONS,
    services=[Inheritance, Sweeper],
    tools={tools: [ORCHESTRATOR]},
    owner=Owner(restore=lambda tx, _: policies.choose(tx, "session_delete", "required")),
)
