from botharness.core.feature import Feature
from botharness.decisions import grant_tools, schema, tools
from botharness.decisions.approver import CardApprover
from botharness.decisions.delivery import HeldOutcomes
from botharness.decisions.executor import Executor
from botharness.decisions.grant_requests import GrantRequests
from botharness.sessions.role_names import ASSIGNMENT, ORCHESTRATOR

FEATURE = Feature(
    title="Approvals and questions",
    migrations=schema.MIGRATIONS,
    services=[CardApprover, Executor, GrantRequests, HeldOutcomes],
    tools={tools: [ORCHESTRATOR, ASSIGNMENT], grant_tools: [ORCHESTRATOR]},
)
