"""Takes a command from a model's call to its result: past a person if need be, and to the machine with its folder."""

import asyncio
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from typing import Any

import msgspec
from msgspec.structs import replace

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import sending
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import new_id
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Transaction
from botharness.engine.files import naming
from botharness.engine.files.leases import AccessTakenAway
from botharness.engine.files.roots import Authority, Roots
from botharness.engine.files.sites import Sites
from botharness.engine.files.temp import TempFolders
from botharness.engine.sandbox.command import Command
from botharness.engine.sandbox.executor import Conditions, Ended, Executor, Peek, Run, Survey
from botharness.engine.sandbox.process import Output
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval


class Cleared(msgspec.Struct, frozen=True):
    """A command that may run, once its approval is given."""

    session: Session
    roots: Roots
    order: Run
    sandboxed: bool
    approval: Approval | None


class Attendant(ABC):
    @abstractmethod
    async def attend(self, call: ToolCall, command: Command, run: Callable[[], Coroutine[Any, Any, Ended]]) -> Ended:
        """Raises `Pending` when the running command wants a new site. The approved call then takes that command up."""


class Shell:
    def __init__(
        self,
        db: Database,
        authority: Authority,
        approver: Approver,
        temp: TempFolders,
        sites: Sites,
        executor: Executor,
        secrets: Secrets,
    ) -> None:
        self._db = db
        self._authority = authority
        self._approver = approver
        self._temp = temp
        self._sites = sites
        self._executor = executor
        self._secrets = secrets

    async def call(self, call: ToolCall, command: Command) -> Ended:
        """Raises `Pending` if a person must be asked first. Most commands need nobody, and so make one trip."""
        roots, implied = self._authority.roots(call.session), ""
        if not command.workdir and (named := naming.files_named_in(call.request)):
            implied = await asyncio.to_thread(naming.folder_for, roots, command.text, named)
        order = self._order(call.session, dataclasses.replace(command, workdir=command.workdir or implied))
        outcome = await self._run(call.session, order, roots)
        if isinstance(outcome, Ended):
            return replace(outcome, notes=[f"[It ran in {implied}.]", *outcome.notes]) if implied else outcome
        if implied:  # An approved call is run later, from its own arguments alone.
            raise InvalidInput(f"Nothing was run. Its files are in {implied}: call it again with that workdir.")
        return await self.run(self.require_approval(call, _cleared(call.session, roots, order, outcome)))

    async def prepare(self, session: Session, command: Command, roots: Roots | None = None) -> Cleared:
        """For a command that no call waits for. The caller must see to `approval`. `roots` may narrow the Session's."""
        roots, order = roots or self._authority.roots(session), replace(self._order(session, command), background=True)
        return _cleared(session, roots, order, await self._sites.run(session, Survey(order.path, order), roots))

    def for_server(self, cleared: Cleared) -> tuple[Session, Cleared]:
        """A server outlives an Assignment and its temp folder, so it is the Orchestrator's."""
        keeper = self._db.read(bots.owner_of, cleared.session).orchestrator
        return keeper, replace(cleared, order=replace(cleared.order, temp=self._temp.of(keeper).name))

    def require_approval(self, call: ToolCall, cleared: Cleared) -> Cleared:
        """A guest's call that was allowed with all its arguments in view asks again only for a graver risk."""
        was_seen_whole = call.approved is not None and call.approved.format == "json"
        if cleared.approval and not (was_seen_whole and cleared.sandboxed and not cleared.order.command.reveal):
            self._approver.require(call, cleared.approval)
        return cleared

    async def run(self, cleared: Cleared) -> Ended:
        """Cancelling it ends the whole process tree."""
        outcome = await self._run(cleared.session, cleared.order, cleared.roots)
        if isinstance(outcome, Conditions):
            raise Refusal("shell-failed", "The command's folder or sandbox changed meanwhile, so it was not run.")
        return outcome

    def watch(self, cleared: Cleared) -> Output:
        """Fills as the command runs, if that is on the Host. For one on a worker, `peek`."""
        return self._executor.outputs.setdefault(cleared.order.id, Output())

    async def peek(self, cleared: Cleared) -> str | None:
        return await self._sites.run(cleared.session, Peek(cleared.order.path, cleared.order.id), cleared.roots)

    async def _run(self, session: Session, order: Run, roots: Roots) -> Ended | Conditions:
        try:
            return await self._sites.run(session, order, roots)
        except AccessTakenAway:
            command = shorten(one_line(self._secrets.redact(order.command.text)), 100)
            await self._db.write_when_there_is_room(_tell_of_ending, Slug(session.owner), command)
            raise

    def _order(self, session: Session, command: Command) -> Run:
        bot = self._db.read(bots.owner_of, session)
        author = (bot.identity.display_name, f"{bot.slug}@botharness.invalid")
        return Run(command.workdir, command, new_id(), self._temp.of(session).name, bot.slug, author)


def _tell_of_ending(tx: Transaction, slug: Slug, command: str) -> None:
    notice = Sentence(
        "Taking access away ended a running command. What it had done by then remains: {command}", command=command
    )
    sending.tell_human(tx, slug, notice)


def _cleared(session: Session, roots: Roots, order: Run, conditions: Conditions) -> Cleared:
    sandboxed = conditions.sandbox != "none"
    approval = order.command.approval(roots, conditions.cwd, sandboxed=sandboxed)
    return Cleared(session, roots, replace(order, cleared=conditions), sandboxed, approval)
