from botharness.agent.skills import schema, tools
from botharness.agent.skills.index import SkillIndex
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import EVERY_ROLE

FEATURE = Feature(
    title="Skills",
    migrations=schema.MIGRATIONS,
    services=[SkillIndex],
    tools={tools: EVERY_ROLE},
)
