from botharness.core.feature import Feature
from botharness.orchestrator import schema, tools
from botharness.orchestrator.answers import Answers
from botharness.orchestrator.drafts import Drafts
from botharness.orchestrator.fallback_notices import FallbackNotices
from botharness.orchestrator.keepsakes import HumanWords
from botharness.orchestrator.role import Orchestrator
from botharness.orchestrator.skills_in_use import SkillsInUse
from botharness.orchestrator.wakes import Wakes
from botharness.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Turns",
    migrations=schema.MIGRATIONS,
    services=[Orchestrator, Answers, Drafts, Wakes, HumanWords, SkillsInUse, FallbackNotices],
    tools={tools: [ORCHESTRATOR]},
)
