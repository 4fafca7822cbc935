"""The names of the roles, as they are stored."""

ORCHESTRATOR = "orchestrator"
ASSIGNMENT = "assignment"
SUBAGENT = "subagent"

EVERY_ROLE = (ORCHESTRATOR, ASSIGNMENT, SUBAGENT)
