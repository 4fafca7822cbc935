from botharness.agent.assignments import own_tools, schema, tools
from botharness.agent.assignments.families import WithoutAssignments
from botharness.agent.assignments.pinned import Brief, OpenAssignments
from botharness.agent.assignments.role import AssignmentRole
from botharness.agent.assignments.subagents import Subagent
from botharness.agent.assignments.surroundings import Surroundings
from botharness.agent.assignments.watch import Watch
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR

FEATURE = Feature(
    title="Assignments",
    migrations=schema.MIGRATIONS,
    services=[AssignmentRole, Subagent, Watch, OpenAssignments, Brief, Surroundings, WithoutAssignments],
    tools={tools: [ORCHESTRATOR], own_tools: [ASSIGNMENT]},
)
