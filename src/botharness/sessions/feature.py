from botharness.core.feature import Feature
from botharness.sessions import discovery, schema
from botharness.sessions.asking import Engine
from botharness.sessions.recent import RecentHistories
from botharness.sessions.role_names import EVERY_ROLE
from botharness.sessions.runner import Runner

FEATURE = Feature(
    title="Sessions",
    migrations=schema.MIGRATIONS,
    services=[RecentHistories, Engine, Runner, discovery.ToolIndex],
    tools={discovery: EVERY_ROLE},
)
