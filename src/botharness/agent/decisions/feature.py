from botharness.agent.decisions import grant_tools, schema, tools
from botharness.agent.decisions.approver import CardApprover
from botharness.agent.decisions.delivery import HeldOutcomes
from botharness.agent.decisions.executor import Executor
from botharness.agent.decisions.owner import OWNER
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR

FEATURE = Feature(
    title="Approvals and questions",
    migrations=schema.MIGRATIONS,
    services=[CardApprover, Executor, HeldOutcomes],
    tools={tools: [ORCHESTRATOR, ASSIGNMENT], grant_tools: [ORCHESTRATOR]},
    owner=OWNER,
)
