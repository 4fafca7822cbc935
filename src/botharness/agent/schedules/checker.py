"""Runs check commands as the Orchestrator's `bash` would, with no more reach than each was allowed."""

import asyncio
import logging

import msgspec

from botharness.agent.schedules import findings, store
from botharness.agent.schedules.findings import Finding
from botharness.agent.schedules.store import Schedule, ScheduleCheck, ScheduleId, SchedulesChanged
from botharness.agent.shell.service import Shell
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.secrets import Secrets
from botharness.core.services import Lifecycle
from botharness.core.tasks import cancel_and_wait
from botharness.core.transaction import Reader
from botharness.engine.files.roots import Authority
from botharness.engine.sandbox.command import Command
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.waits import Approval

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 90
_MOST_AT_ONCE = 4


class Checker(Lifecycle):
    def __init__(self, db: Database, events: Events, shell: Shell, authority: Authority, secrets: Secrets) -> None:
        self._db = db
        self._shell = shell
        self._authority = authority
        self._secrets = secrets
        self._slots = asyncio.Semaphore(_MOST_AT_ONCE)
        self._running: dict[ScheduleId, tuple[ScheduleCheck | None, asyncio.Task[None]]] = {}
        self._open = False
        self._following: asyncio.Handle | None = None
        for change in (SchedulesChanged, RosterChanged):
            events.subscribe(change, lambda _: self._follow_soon())

    async def start(self) -> None:
        self._open = True
        self._follow()

    async def close(self) -> None:
        self._open = False
        await cancel_and_wait(*(task for _, task in self._running.values()))

    async def draft(self, slug: Slug, command: str, *, network: bool) -> tuple[ScheduleCheck, Approval | None]:
        """A check as it would run today, and what a person must allow before it is saved."""
        cleared = await self._shell.prepare(self._session(slug), _command(command, network))
        folders = [str(root.path) for root in cleared.roots.others] if cleared.approval else None
        return ScheduleCheck(command, network, not cleared.sandboxed, folders), cleared.approval

    def _follow_soon(self) -> None:
        """Once for all the changes of one commit."""
        self._following = self._following or asyncio.get_running_loop().call_soon(self._follow)

    def _follow(self) -> None:
        """Makes what is running match what the database says is owed."""
        self._following = None
        if not self._open or self._db.recovery:
            return
        owed = {schedule.id: schedule for schedule in self._db.read(_owed)}
        for schedule_id, (check, task) in self._running.items():
            if (schedule_id not in owed or owed[schedule_id].check != check) and not task.cancelling():
                task.cancel()
        for schedule_id, schedule in owed.items():
            if schedule_id not in self._running:
                self._spawn(schedule)

    def _spawn(self, schedule: Schedule) -> None:
        def done(task: asyncio.Task[None]) -> None:
            del self._running[schedule.id]
            if task.cancelled() or not task.exception():
                self._follow_soon()
            else:
                logger.error("A check's result was not saved", exc_info=task.exception())

        task = asyncio.create_task(self._check(schedule))
        self._running[schedule.id] = (schedule.check, task)
        task.add_done_callback(done)

    async def _check(self, schedule: Schedule) -> None:
        assert schedule.check
        try:
            async with self._slots:
                finding = await self._run(self._session(schedule.slug), schedule.check)
                finding = await self._db.read_on_thread(findings.compared, schedule, finding)
        except Refusal as refusal:
            finding = Finding.of("", self._secrets.redact(refusal.message))
        except Exception as error:
            logger.exception("A check could not be run")
            finding = Finding.of("", f"It could not be run ({type(error).__name__}).")
        await self._db.write_when_there_is_room(findings.conclude, schedule, finding)

    async def _run(self, session: Session, check: ScheduleCheck) -> Finding:
        roots = self._authority.roots(session)
        if check.folders is not None:
            roots = msgspec.structs.replace(
                roots, others=tuple(root for root in roots.others if str(root.path) in check.folders)
            )
        cleared = await self._shell.prepare(session, _command(check.command, check.network), roots)
        if not cleared.sandboxed and not check.unsandboxed:
            raise Refusal("no-sandbox", "It was not run, as the Host has no working sandbox any more.")
        ended = await self._shell.run(cleared)
        code = ended.code
        problem = f"It timed out after {TIMEOUT_SECONDS} s." if code is None else f"Exit code {code}." if code else None
        return await asyncio.to_thread(Finding.of, self._secrets.redact(ended.output), problem)

    def _session(self, slug: Slug) -> Session:
        return self._db.read(bots.get, slug).orchestrator


def _owed(db: Reader) -> list[Schedule]:
    """A paused Bot's checks wait for it."""
    return [schedule for schedule in store.with_open_run(db) if bots.get(db, schedule.slug).standing == "active"]


def _command(text: str, network: bool) -> Command:
    return Command(text=text, timeout_seconds=TIMEOUT_SECONDS, network=network)
