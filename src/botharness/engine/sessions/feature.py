from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.engine.sessions import discovery, log, schema
from botharness.engine.sessions.asking import Engine
from botharness.engine.sessions.recent import RecentHistories
from botharness.engine.sessions.role_names import EVERY_ROLE, ORCHESTRATOR
from botharness.engine.sessions.runner import Runner

FEATURE = Feature(
    title="Sessions",
    migrations=schema.MIGRATIONS,
    services=[RecentHistories, Engine, Runner, discovery.ToolIndex],
    tools={discovery: EVERY_ROLE},
    owner=Owner(restore=log.move_paths, large_tables={"sessions": f"owner = ?1 AND role != '{ORCHESTRATOR}'"}),
)
