from botharness.agent.shell import job_tools, jobs, tools
from botharness.agent.shell.links import Links
from botharness.agent.shell.service import Shell
from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.engine.sandbox.executor import Executor
from botharness.engine.sandbox.loopback import Loopbacks
from botharness.engine.sandbox.network import Network
from botharness.engine.sessions.role_names import EVERY_ROLE

FEATURE = Feature(
    title="Shell",
    migrations=jobs.MIGRATIONS,
    services=[Shell, Executor, Loopbacks, Network, Links, jobs.Jobs],
    tools={tools: EVERY_ROLE, job_tools: EVERY_ROLE},
    owner=Owner(delete_channel=jobs.move_to_dm),
)
