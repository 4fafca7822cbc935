"""The worker process: polls its task queues, and runs each procedure with the code that the Host uses for its own."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta

from temporalio import activity
from temporalio.worker import Worker

from botharness.core.clock import Clock, SystemClock
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.ids import new_id
from botharness.core.profile import Profile
from botharness.core.services import Environment, Services
from botharness.engine.files.temp import TempFolders
from botharness.engine.sandbox.executor import Executor, Run, Survey
from botharness.engine.sandbox.loopback import Loopbacks
from botharness.engine.sandbox.network import Network
from botharness.tools.workers import wire
from botharness.tools.workers.limits import Receipts, WorkerLimits
from botharness.tools.workers.link import Link
from botharness.tools.workers.server import Login

logger = logging.getLogger(__name__)

#: A cancellation comes as the answer to a heartbeat, so this is how long a Stop can take.
_HEARTBEAT = timedelta(seconds=1)
_HELD_SECONDS = 600
#: Room for every job that a full Host can start, so that a file tool never waits behind them.
_MOST_PROCEDURES = 1000


class ProcedureRunner:
    def __init__(self, limits: WorkerLimits, executor: Executor, services: Services) -> None:
        self._limits = limits
        self._executor = executor
        self._services = services

    @activity.defn(name=wire.ACTIVITY)
    async def take(self, request: bytes) -> bytes:
        beating = asyncio.create_task(_beat())
        try:
            return wire.encode(self._in_parts(wire.encode(await self._run(wire.decode(request, wire.Request)))))
        except Refusal as refusal:
            return wire.encode(wire.Reply(refusal=(refusal.code, refusal.message[:10_000])))
        except Exception as error:
            logger.exception("A procedure failed")
            message = f"It failed unexpectedly on {self._limits.name} ({type(error).__name__})."
            return wire.encode(wire.Reply(refusal=("tool-failed", message)))
        finally:
            beating.cancel()

    async def _run(self, request: wire.Request) -> object:
        if not self._services[Receipts].is_new(activity.info().activity_id):
            raise Refusal("worker-unavailable", "The call came too late, and was not run.")
        procedure, own = request.procedure, self._limits
        order = procedure.of if isinstance(procedure, Survey) else procedure
        if isinstance(order, Run) and not own.allows_unsandboxed:
            has_none = (await self._executor.probed()).status.name == "none"
            if has_none or order.command.unsandboxed:
                rule = f"The operator of {own.name} allows no command outside a sandbox"
                raise Refusal("no-sandbox", f"{rule}, and none works there." if has_none else f"{rule}.")
        return await procedure.run(await asyncio.to_thread(own.admit, request.folders), self._services)

    def _in_parts(self, content: bytes) -> wire.Reply:
        # A part that is fetched has a few bytes of framing around it, and must not be split again.
        size = wire.PART_BYTES - 16
        if len(content) <= wire.PART_BYTES:
            return wire.Reply(content)
        token, held = new_id(), self._limits.held
        held[token] = [content[start : start + size] for start in range(size, len(content), size)]
        asyncio.get_running_loop().call_later(_HELD_SECONDS, held.pop, token)
        return wire.Reply(content[:size], len(held[token]), token)


@asynccontextmanager
async def serving(limits: WorkerLimits, login: Login, environment: Mapping[str, str]) -> AsyncIterator[Executor]:
    """Serves until the block ends, which ends every running command."""
    name, own_folder = limits.name, Profile(limits.profile / "workers" / limits.name)
    taken = Refusal("already-running", f"A worker named {name} is already running. Give this one another --name.")
    given = {Clock: SystemClock(), Environment: Environment(environment), Events: Events(), Profile: own_folder}
    services = Services(
        [ProcedureRunner, Executor, Loopbacks, Network, Receipts, TempFolders], {**given, WorkerLimits: limits}
    )
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(own_folder.owned())
        except Refusal as refusal:
            raise taken if refusal.code == taken.code else refusal from None
        link = await Link.open(login, identity=name)
        # Two of one name would each get some of a Session's calls.
        if name in await link.pollers() and await link.describe(name):
            raise taken
        await services.start(stack, recovering=False)
        await services[Executor].probed()
        slots = {
            wire.queue_of(name, commands=True): limits.capacity,
            wire.queue_of(name, commands=False): _MOST_PROCEDURES,
            wire.ROLL_QUEUE: _MOST_PROCEDURES,
        }
        for queue, most in slots.items():
            worker = Worker(
                link.client,
                task_queue=queue,
                activities=[services[ProcedureRunner].take],
                max_concurrent_activities=most,
                max_heartbeat_throttle_interval=_HEARTBEAT,
                build_id=wire.ROLL_QUEUE,  # Otherwise the SDK hashes every loaded module.
            )
            await stack.enter_async_context(worker)
        yield services[Executor]


async def _beat() -> None:
    while True:
        await asyncio.sleep(_HEARTBEAT.total_seconds())
        activity.heartbeat()
