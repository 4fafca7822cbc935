from botharness.core.feature import Feature
from botharness.sessions.role_names import EVERY_ROLE
from botharness.shell import job_tools, jobs, tools
from botharness.shell.executor import Executor
from botharness.shell.service import Shell

FEATURE = Feature(
    title="Shell",
    migrations=jobs.MIGRATIONS,
    services=[Shell, Executor, jobs.Jobs],
    tools={tools: EVERY_ROLE, job_tools: EVERY_ROLE},
)
