import sys

from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.services import Environment
from botharness.tools.computer import store
from botharness.tools.computer.checkup import ComputerCheck, check
from botharness.tools.computer.store import ComputerTarget
from botharness.tools.computer.supervisor import ComputerState, Supervisor


class ComputerStatus(Record, frozen=True):
    target: ComputerTarget
    #: Those that this operating system can have.
    targets: list[ComputerTarget]
    state: ComputerState


@method
async def computer_status(supervisor: Supervisor, /) -> ComputerStatus:
    """Which desktop the Computer is, and whether it runs."""
    targets: list[ComputerTarget] = ["local", "private", "container"]
    usable = [each for each in targets if each != "private" or sys.platform == "linux"]
    return ComputerStatus(supervisor.target, usable, supervisor.state)


@method
async def computer_check(supervisor: Supervisor, /) -> ComputerCheck:
    """Looks for what the target needs: programs, an image, or permissions of the operating system. Asks for none."""
    target = supervisor.target
    return await check(target, await supervisor.provider(target))


@method
async def computer_target_set(
    db: Database, supervisor: Supervisor, environment: Environment, /, target: ComputerTarget
) -> None:
    """Chooses the desktop. A change stops the old one, keeping its files, and ends every approval to use it."""
    if await db.write(store.set_target, environment, target):
        await supervisor.stop()


@method
async def computer_start(supervisor: Supervisor, /) -> None:
    """Starts the desktop, as a Bot's call would."""
    await supervisor.desktop()


@method
async def computer_stop(supervisor: Supervisor, /) -> None:
    """Stops the desktop, which closes its programs and keeps its files. The Host's own is left as it is."""
    await supervisor.stop()
