"""A connection to Temporal. Each procedure is a standalone activity with one attempt."""

import asyncio
import re
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self, TypeVar

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import (
    DescribeNamespaceRequest,
    DescribeTaskQueueRequest,
    ListTaskQueuePartitionsRequest,
)
from temporalio.client import ActivityFailureError, ActivityHandle, Client
from temporalio.common import ActivityIDReusePolicy, RetryPolicy
from temporalio.exceptions import TimeoutError as ActivityTimeout
from temporalio.exceptions import TimeoutType
from temporalio.service import PayloadLimitsConfig, RPCError, RPCStatusCode, TLSConfig

from botharness.core.errors import Refusal
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten_middle
from botharness.engine.files.addresses import NAME
from botharness.engine.files.roots import Root
from botharness.engine.files.sites import Procedure
from botharness.engine.sandbox.executor import Run
from botharness.engine.sessions.calls import WORKER_LOST
from botharness.tools.workers import wire
from botharness.tools.workers.limits import Describe, Description, Disown, NextPart
from botharness.tools.workers.server import Login

T = TypeVar("T")

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 5
_CANCEL_SECONDS = 5
_ASK_AGAIN_SECONDS = 0.25
#: On top of a command's own time. It is more than any file tool may take.
_PROCEDURE_SECONDS = 300
_MOST_PARTS = 100
#: With these the server has certainly started nothing.
_TURNED_AWAY = (RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED, RPCStatusCode.INVALID_ARGUMENT)


class NotTaken(Refusal):
    """No worker took the procedure in time, and now none ever will."""

    def __init__(self, worker: str) -> None:
        super().__init__("worker-unavailable", f"The worker {worker} does not answer, so nothing was done. Is it on?")


class Undelivered(NotTaken):
    """Temporal counted the procedure as started, as it can when overloaded, but the worker has never had it."""


class Link:
    def __init__(self, client: Client, login: Login) -> None:
        self.client = client
        self.login = login

    @classmethod
    async def open(cls, login: Login, identity: str = "botharness-host") -> Self:
        server = login.server
        tls = TLSConfig(
            server_root_ca_cert=server.ca_certificate.encode() or None,
            client_cert=server.client_certificate.encode() or None,
            client_private_key=login.client_key.encode() or None,
        )
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                client = await Client.connect(
                    server.address,
                    namespace=server.namespace,
                    api_key=login.api_key or None,
                    tls=server.tls and tls,
                    identity=identity,
                    payload_limits=PayloadLimitsConfig(payloads_warn_size=0),
                )
                request = DescribeNamespaceRequest(namespace=server.namespace)
                namespace = (await client.workflow_service.describe_namespace(request)).namespace_info
        except (RuntimeError, ValueError, RPCError, TimeoutError) as error:
            raise _unusable(login, error) from error
        if not namespace.capabilities.standalone_activities:
            advice = Sentence("Use Temporal 1.31 or later, with activity.enableStandalone set.")
            raise Refusal(
                "temporal-unavailable",
                "{address} has no standalone activities. {advice}",
                address=server.address,
                advice=advice,
            )
        return cls(client, login)

    async def pollers(self) -> list[str]:
        """The workers that Temporal has heard from in the last five minutes.

        It splits a queue into partitions, and each knows only its own pollers.
        """
        service, namespace = self.client.workflow_service, self.client.namespace
        timeout = timedelta(seconds=_CONNECT_SECONDS)

        async def of(partition: str) -> list[str]:
            request = DescribeTaskQueueRequest(
                namespace=namespace,
                task_queue=TaskQueue(name=partition),
                task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
            )
            seen = await service.describe_task_queue(request, retry=True, timeout=timeout)
            return [each.identity for each in seen.pollers]

        request = ListTaskQueuePartitionsRequest(namespace=namespace, task_queue=TaskQueue(name=wire.ROLL_QUEUE))
        try:
            split = await service.list_task_queue_partitions(request, retry=True, timeout=timeout)
            seen = await asyncio.gather(*(of(each.key) for each in split.activity_task_queue_partitions))
        except RPCError as error:
            raise _unusable(self.login, error) from error
        return sorted({name for names in seen for name in names if re.fullmatch(NAME, name)})

    async def describe(self, worker: str) -> Description | None:
        """None if it does not answer."""
        with suppress(Refusal):
            return await self.ask(worker, Describe(""))
        return None

    async def ask(
        self, worker: str, procedure: Procedure[T], folders: tuple[Root, ...] = (), activity_id: str = ""
    ) -> T:
        """Cancelling it cancels a procedure with effects, and waits a little for that to be done."""
        request = wire.encode({"procedure": procedure, "folders": folders})
        if len(request) > wire.PART_BYTES:
            raise Refusal("too-large", "A call to a worker can hold 1.5 MiB. Write the file in parts.")
        reply = wire.decode(await self._execute(worker, procedure, request, activity_id or new_id()), wire.Reply)
        if reply.refusal:
            raise Refusal(*reply.refusal)
        try:
            if reply.parts_left > _MOST_PARTS:
                raise Refusal("too-large", "The answer of {worker} is over the limit of 150 MiB.", worker=worker)
            rest = [await self.ask(worker, NextPart("", reply.token)) for _ in range(reply.parts_left)]
        except Refusal as refusal:
            if procedure.effects:
                raise _lost(worker, procedure, refusal) from refusal
            raise
        result: T = wire.decode(b"".join([reply.content, *rest]), wire.result_type(type(procedure)))
        return result

    async def cancel(self, activity_id: str) -> bool:
        """Whether Temporal now has it as cancelled or over. A worker hears of it at its next heartbeat."""
        try:
            await self.client.get_activity_handle(activity_id).cancel(rpc_timeout=timedelta(seconds=_CANCEL_SECONDS))
        except RPCError as error:
            return error.status in (RPCStatusCode.NOT_FOUND, RPCStatusCode.FAILED_PRECONDITION)
        return True

    async def _execute(self, worker: str, procedure: Procedure[Any], request: bytes, activity_id: str) -> bytes:
        patience, began = self.login.server.patience_seconds, (time.monotonic(), time.time())
        is_roll_call = isinstance(procedure, Describe | Disown)
        if is_roll_call:
            patience = min(patience, _ROLL_CALL_SECONDS)
        to_finish = _PROCEDURE_SECONDS + (procedure.command.timeout_seconds if isinstance(procedure, Run) else 0)
        starting = asyncio.create_task(
            self.client.start_activity(
                wire.ACTIVITY,
                request,
                id=activity_id,
                task_queue=wire.queue_of(worker, commands=wire.takes_a_slot(procedure)),
                result_type=bytes,
                schedule_to_start_timeout=timedelta(seconds=patience),
                start_to_close_timeout=timedelta(seconds=to_finish),
                heartbeat_timeout=timedelta(seconds=patience),
                retry_policy=RetryPolicy(maximum_attempts=1),
                id_reuse_policy=ActivityIDReusePolicy.REJECT_DUPLICATE,
                rpc_timeout=timedelta(seconds=patience),
            )
        )
        try:
            async with asyncio.timeout(to_finish + 2 * patience):
                # Shielded, so that a cancellation cannot reach the server before what it cancels.
                handle = await asyncio.shield(starting)
                return await (self._result_despite_outages(handle) if procedure.effects else handle.result())
        except asyncio.CancelledError:
            if procedure.effects:
                await asyncio.shield(self._abandon(starting))
            raise
        except ActivityFailureError as error:
            timeout = error.cause.type if isinstance(error.cause, ActivityTimeout) else None
            if timeout == TimeoutType.SCHEDULE_TO_START:
                raise NotTaken(worker) from error
            if (
                timeout == TimeoutType.HEARTBEAT
                and not is_roll_call
                and await self._disowns(worker, activity_id, began)
            ):
                raise Undelivered(worker) from error
            raise _lost(worker, procedure, error.cause or error) from error
        except (RPCError, TimeoutError) as error:
            is_turned_away = isinstance(error, RPCError) and error.status in _TURNED_AWAY
            if not procedure.effects or (is_turned_away and starting.exception()):
                raise _unusable(self.login, error) from error
            raise _lost(worker, procedure, error) from error

    async def _result_despite_outages(self, handle: ActivityHandle[bytes]) -> bytes:
        """The SDK gives up on a server within ten seconds, however patient we are. Asking again runs nothing."""
        while True:
            try:
                return await handle.result()
            except RPCError as error:
                if error.status != RPCStatusCode.UNAVAILABLE or not await self._comes_back():
                    raise

    async def _comes_back(self) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(self.login.server.patience_seconds):
                while True:
                    await asyncio.sleep(_ASK_AGAIN_SECONDS)
                    with suppress(Refusal):
                        await self.pollers()
                        return True
        return False

    async def _disowns(self, worker: str, activity_id: str, began: tuple[float, float]) -> bool:
        """A worker that has restarted since cannot know."""
        with suppress(Refusal):
            remembered = await self.ask(worker, Disown("", activity_id))
            # One clock stands still while this machine sleeps, and the other can be set back.
            return remembered > max(time.monotonic() - began[0], time.time() - began[1])
        return False

    async def _abandon(self, starting: "asyncio.Task[ActivityHandle[Any]]") -> None:
        with suppress(RPCError, ActivityFailureError, TimeoutError):
            async with asyncio.timeout(_CANCEL_SECONDS):
                handle = await starting
                await handle.cancel()
                await handle.result()


def _lost(worker: str, procedure: Procedure[Any], cause: BaseException) -> Refusal:
    who = f"The connection to Temporal, and so to {worker}," if isinstance(cause, RPCError) else f"The worker {worker}"
    what = f"{who} was lost ({_brief(cause)})"
    if procedure.effects:
        return Refusal(WORKER_LOST, "{what}: outcome unknown. Check what happened before repeating it.", what=what)
    return Refusal("worker-unavailable", "{what}. Nothing was changed.", what=what)


def _unusable(login: Login, error: Exception) -> Refusal:
    """The SDK gives a failure to connect only as the text of a Rust error."""
    text = f"{getattr(error, 'status', '')!r} {error}".lower()
    causes = {
        "unauthenticated|permission_?denied": Sentence("it refused the API key or the certificate"),
        "namespace.*not found": Sentence("it has no namespace {namespace}", namespace=login.server.namespace),
        "invalidcertificate|invalid peer certificate": Sentence(
            "its certificate is not trusted, or is for another name"
        ),
        "connection ?refused": Sentence("nothing is listening there"),
        "dns error": Sentence("that name is not known"),
    }
    known = (cause for pattern, cause in causes.items() if re.search(pattern, text))
    why = next(known, Sentence("{cause}. Check the address, and whether it uses TLS", cause=_brief(error)))
    return Refusal(
        "temporal-unavailable",
        "Cannot use the Temporal server at {address}: {why}.",
        address=login.server.address,
        why=why,
    )


def _brief(error: BaseException) -> str:
    return shorten_middle(one_line(str(error)), 240).rstrip(".") or "no answer in time"
