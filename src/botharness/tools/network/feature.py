from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR
from botharness.tools.network import store, tools
from botharness.tools.network.asking import Asker
from botharness.tools.network.gateway import SiteGateway
from botharness.tools.network.vault import Vault

FEATURE = Feature(
    title="Sites and secrets",
    migrations=store.MIGRATIONS,
    services=[SiteGateway, Asker, Vault],
    tools={tools: [ORCHESTRATOR, ASSIGNMENT]},
)
