from botharness.chat.groups import colleagues, schema, tools
from botharness.chat.groups.briefing import GroupsBriefer
from botharness.chat.groups.commands import withdraw_bot
from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Groups",
    migrations=schema.MIGRATIONS,
    services=[GroupsBriefer],
    tools={colleagues: [ORCHESTRATOR], tools: [ORCHESTRATOR]},
    owner=Owner(delete_bot=lambda tx, _, slug: withdraw_bot(tx, slug)),
)
