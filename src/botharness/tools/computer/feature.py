from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import EVERY_ROLE
from botharness.tools.computer import tools
from botharness.tools.computer.place import ContainerPlace
from botharness.tools.computer.service import Computer
from botharness.tools.computer.supervisor import Supervisor
from botharness.tools.computer.transfers import ComputerTransfers

FEATURE = Feature(
    title="The Computer",
    services=[Supervisor, Computer, ComputerTransfers, ContainerPlace],
    tools={tools: EVERY_ROLE},
)
