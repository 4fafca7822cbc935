from botharness.assignments import schema, tools, worker_tools
from botharness.assignments.families import WithoutAssignments
from botharness.assignments.keepsakes import Brief, OpenAssignments
from botharness.assignments.role import AssignmentRole
from botharness.assignments.subagents import Subagent
from botharness.assignments.surroundings import Surroundings
from botharness.assignments.watch import Watch
from botharness.core.feature import Feature
from botharness.sessions.role_names import ASSIGNMENT, ORCHESTRATOR

FEATURE = Feature(
    title="Assignments",
    migrations=schema.MIGRATIONS,
    services=[AssignmentRole, Subagent, Watch, OpenAssignments, Brief, Surroundings, WithoutAssignments],
    tools={tools: [ORCHESTRATOR], worker_tools: [ASSIGNMENT]},
)
