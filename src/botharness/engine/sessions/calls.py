"""Runs one tool call and turns whatever happens into its `Result`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from botharness.core.database import STORAGE_FAULTS, Database
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.sentences import encodable
from botharness.core.services import Services
from botharness.core.text import shorten_middle
from botharness.core.tool import Tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.approval import Approver, Guard
from botharness.engine.sessions.hooks import Inspector, ToolSource
from botharness.engine.sessions.log import Response, Result
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import Outside, Toolbox, Toolboxes, ToolCall, WithImages
from botharness.engine.sessions.waits import Approval, Pending
from botharness.models.interface import Call

logger = logging.getLogger(__name__)

OUTCOME_UNKNOWN = Refusal("outcome-unknown", "Interrupted: outcome unknown. Check what happened before repeating it.")
#: The code of a call with effects whose machine went silent.
WORKER_LOST = "worker-lost"

_HOLDS_A_KEY = (
    "The call holds one of the Host's credentials, shown here as [redacted], which is never put in a file, a "
    "command or a request. Leave it out, or ask the Human to put it there."
)
#: A tool that pages by `ToolCall.room` may add a line about the next page.
_SLACK = 300
#: An Orchestrator lasts for years, and its older files are named only in messages that were cut long ago.
_MOST_SPILLED = 200


class PreparedCall(msgspec.Struct, frozen=True):
    tool: Tool
    arguments: msgspec.Struct
    context: ToolCall
    services: Services
    #: What a plain function has left to be done outside the transaction.
    work: Callable[[], Awaitable[object]] | None = None

    @classmethod
    def of(
        cls, services: Services, session: Session, call: Call, *, room: int, approved: Approval | None = None
    ) -> "PreparedCall":
        """Raises `Refusal` unless the Session's stored role has the tool and the arguments fit it."""
        toolbox = services[Toolboxes][session.role]
        tool, arguments = toolbox.prepare(call, services[list[ToolSource]])
        return cls(tool, arguments, ToolCall(session, toolbox, call, tool.name, room, approved), services)

    @property
    def has_effects(self) -> bool:
        return self.tool.effects or self.work is not None

    def start(self, tx: Transaction) -> "Result | Pending | PreparedCall":
        """Does what a transaction can. A `PreparedCall` has yet to `run_outside`."""
        if self.tool.is_async:
            return self
        try:
            with tx.atomic():
                self._pass_guards(tx)
                supplied = {ToolCall: self.context, Transaction: tx, Reader: tx}
                result = self._success(self.tool.invoke(self.services, supplied, self.arguments))
        except STORAGE_FAULTS:
            raise
        except Outside as outside:
            return msgspec.structs.replace(self, work=outside.work)
        except Pending as deferred:
            return deferred
        except Exception as error:
            return self._failure(error)
        return result if self._fits(result) else self._spilled(result)

    async def run_outside(self) -> Result | Pending:
        try:
            self.services[Database].read(self._pass_guards)
            work = (
                self.work() if self.work else self.tool.invoke(self.services, {ToolCall: self.context}, self.arguments)
            )
            result = self._success(await work)
        except Pending as deferred:
            return deferred
        except Exception as error:
            return self._failure(error)
        return await self._inspected(result if self._fits(result) else await asyncio.to_thread(self._spilled, result))

    async def _inspected(self, result: Result) -> Result:
        inspectors = self.services[list[Inspector]] if self.tool.effects else []
        remarks = [f"\n[{remark}]" for each in inspectors if (remark := await each.remark(self.context.session))]
        return msgspec.structs.replace(result, content=result.content + "".join(remarks))

    def _pass_guards(self, db: Reader) -> None:
        """A call that a person has allowed passed them before it was put to that person."""
        for guard in () if self.context.approved else self.services[list[Guard]]:
            if approval := guard.objection(db, self.context, self.arguments):
                self.services[Approver].require(self.context, approval)  # type: ignore[type-abstract]

    def _fits(self, result: Result) -> bool:
        return len(result.content) <= self.context.room + _SLACK

    def _spilled(self, result: Result) -> Result:
        session, data = self.context.session, result.content.encode()
        # Named by its content, so that a repeated call has the same result, and can be seen to go nowhere.
        file = self.services[Profile].spill(session.owner, session.root_id) / f"{sha256(data).hexdigest()[:16]}.txt"
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)  # Not synced: a call inside a transaction must not wait for the disk.
            _remove_oldest(file.parent)
            pointer = f"[The whole result is in {file}: read or grep it.]"
        except OSError as error:
            pointer = f"[The whole result could not be saved: {error.strerror}.]"
        ends = shorten_middle(result.content, self.context.room)
        return msgspec.structs.replace(result, content=f"{ends}\n{pointer}")

    def _success(self, value: object) -> Result:
        shown, images = value if isinstance(value, WithImages) else (value, ())
        text = shown if isinstance(shown, str) else to_json(shown)
        call = self.context
        return Result(call.call.id, self._fit_for_log(text), None, call.ends_turn, images, tuple(call.declared))

    def _failure(self, error: Exception) -> Result:
        if not isinstance(error, Refusal):
            logger.error("The tool %s failed", self.tool.name, exc_info=error)
            error = Refusal("tool-failed", f"{self.tool.name} failed unexpectedly ({type(error).__name__}).")
        message = shorten_middle(self._fit_for_log(error.message), self.context.room)
        return refused(self.context.call.id, Refusal(error.code, message))

    def _fit_for_log(self, text: str) -> str:
        return self.services[Secrets].redact(encodable(text))


def without_keys(response: Response, toolbox: Toolbox, secrets: Secrets) -> Response:
    """Fit for the log. A message may go out masked, but a call that would act on the changed text is refused."""
    if (clean := secrets.redact_in(response, guarded_only=True)) is response:
        return response
    calls = []
    for written, call in zip(response.reply.calls, clean.reply.calls, strict=True):
        tool = toolbox.tools.get(call.name)
        may_run = call.arguments == written.arguments or (tool and not (tool.effects or tool.is_async))
        calls.append(call if may_run else msgspec.structs.replace(call, flaw=_HOLDS_A_KEY))
    return msgspec.structs.replace(clean, reply=msgspec.structs.replace(clean.reply, calls=tuple(calls)))


def _remove_oldest(folder: Path) -> None:
    with suppress(OSError):
        for file in sorted(folder.glob("*.txt"), key=lambda each: each.stat().st_mtime_ns)[:-_MOST_SPILLED]:
            file.unlink()


def refused(call_id: str, refusal: Refusal) -> Result:
    return Result(call_id, to_json({"error": refusal.code, "message": refusal.message}), error=refusal.code)
