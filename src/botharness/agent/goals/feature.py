from botharness.agent.goals import checklist_tools, schema, tools
from botharness.agent.goals.hooks import DueChecks, OpenGoals, OwnChecklist, PausedGoal
from botharness.agent.goals.owner import OWNER
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR

FEATURE = Feature(
    title="Goals and checklists",
    migrations=schema.MIGRATIONS,
    services=[DueChecks, PausedGoal, OpenGoals, OwnChecklist],
    tools={tools: [ORCHESTRATOR], checklist_tools: [ORCHESTRATOR, ASSIGNMENT]},
    owner=OWNER,
)
