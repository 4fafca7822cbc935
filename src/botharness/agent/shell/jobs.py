"""Commands that go on while their Session does. Each ending is told once, or was asked for."""

import asyncio
from contextlib import suppress
from secrets import token_hex

import msgspec
from yarl import URL

from botharness.agent.shell.links import Links, Server
from botharness.agent.shell.service import Cleared, Shell
from botharness.bots.identity.store import Slug
from botharness.chat.causes import store as causes
from botharness.chat.messaging import channels, inbox, origins
from botharness.chat.messaging.records import ChannelId
from botharness.core.database import Database
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Broadcast, Events
from botharness.core.migrations import Migration
from botharness.core.secrets import Secrets
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.text import one_line, shorten, shorten_middle
from botharness.core.transaction import Transaction
from botharness.engine.files.leases import AccessTakenAway
from botharness.engine.sandbox.executor import Ended
from botharness.engine.sandbox.process import Output
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, StopRequested
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.turn import TurnOver

MIGRATIONS = [
    Migration(
        1,
        """
        -- Jobs whose ending has yet to be told. Found at start, one was ended by the restart.
        CREATE TABLE shell_jobs (
            id TEXT PRIMARY KEY,
            session_id TEXT NOT NULL REFERENCES sessions,
            channel_id TEXT NOT NULL REFERENCES channels,
            command TEXT NOT NULL
        ) STRICT, WITHOUT ROWID;
        """,
    )
]

_MOST_RUNNING = 8
_FINISHED_KEPT = 8
_TOLD_CHARACTERS = 4000
_CLEARING_SECONDS = 5


class RunningServersChanged(Broadcast, frozen=True):
    """`servers` has a new answer for this Bot."""

    topic = "servers/changed"
    slug: Slug


class Job(msgspec.Struct):
    id: str
    #: The start of its command, redacted.
    title: str
    session: Session
    cleared: Cleared
    output: Output
    #: The command itself.
    task: "asyncio.Task[Ended]"
    #: What one on a worker had printed when it was last asked.
    seen: str | None = None
    is_stopping: bool = False
    #: A server has one.
    link: URL | None = None

    def stop(self) -> None:
        """Only once: a second cancellation would have Git's settings checked while the command still runs."""
        if not self.is_stopping:
            self.is_stopping = self.task.cancel()

    def report(self) -> str:
        if not self.task.done():
            return f"{self.seen or self.output.text()}\n[Still running.]".lstrip()
        error = None if self.task.cancelled() else self.task.exception()
        if self.task.cancelled() or isinstance(error, AccessTakenAway):
            return f"{self.seen or self.output.text()}\n[{error or 'Stopped.'}]".lstrip()
        return f"[It failed: {error}]" if error else self.task.result().told()


class Jobs(Lifecycle):
    def __init__(self, db: Database, events: Events, shell: Shell, secrets: Secrets, links: Links) -> None:
        self._events = events
        self._links = links
        self._db = db
        self._shell = shell
        self._secrets = secrets
        self._jobs: dict[str, Job] = {}
        self._tasks = Tasks()
        events.subscribe(TurnOver, self._turn_over)
        events.subscribe(StopRequested, lambda event: self._stop_all(event.session_id))

    async def start(self) -> None:
        for job_id in self._db.read(lambda db: db.column("SELECT id FROM shell_jobs")):
            self._tell(job_id, "[The Host restarted, which ended it. Check what it did before repeating it.]")

    async def close(self) -> None:
        for job in self._jobs.values():
            job.stop()
        await self._tasks.close(grace=_CLEARING_SECONDS)

    async def launch(self, call: ToolCall, cleared: Cleared, port: int | None = None) -> Job:
        session, cleared = self._shell.for_server(cleared) if port else (call.session, cleared)
        server = _server(cleared, port) if port else None
        finished = [job for job in self.of(session) if job.task.done()]
        if len(self.of(session)) - len(finished) >= _MOST_RUNNING:
            raise Refusal("job-capacity", f"You already run {_MOST_RUNNING} jobs. Stop one, or wait for it.")
        for old in finished[:-_FINISHED_KEPT]:
            del self._jobs[old.id]
        job_id, output = f"job-{token_hex(4)}", self._shell.watch(cleared)
        title = shorten(one_line(self._secrets.redact(cleared.order.command.text)), 200)
        await self._db.write(_record, job_id, session, call, title)
        link = await self._links.add(server) if server else None
        job = Job(job_id, title, session, cleared, output, self._tasks.spawn(self._shell.run(cleared)), link=link)
        self._jobs[job_id] = job
        if link:
            self._events.publish(RunningServersChanged(Slug(session.owner)))
        job.task.add_done_callback(lambda _: self._finished(job))
        return job

    async def catch_up(self, job: Job) -> None:
        if not job.task.done() and job.cleared.roots.route(job.cleared.order.path).site:
            with suppress(Refusal):  # If its worker is lost, the job's own ending says so.
                job.seen = await self._shell.peek(job.cleared) or job.seen

    def of(self, session: Session) -> list[Job]:
        return [job for job in self._jobs.values() if job.session.id == session.id]

    def servers_of(self, slug: Slug) -> list[Job]:
        return [job for job in self._jobs.values() if job.link and job.session.owner == slug and not job.task.done()]

    def get(self, session: Session, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)) and session.id in (job.session.id, job.cleared.session.id):
            return job
        known = ", ".join(job.id for job in self.of(session)) or "none"
        raise NotFound(f"You have no job {job_id!r}. You have: {known}.")

    def _finished(self, job: Job) -> None:
        if job.link:
            self._links.remove(job.link)
            self._events.publish(RunningServersChanged(Slug(job.session.owner)))
        if self._tasks.closed:  # The next start tells.
            return
        self._tell(job.id, None if job.task.cancelled() else job.report())

    def _tell(self, job_id: str, report: str | None) -> None:
        text = report and shorten_middle(self._secrets.redact(report), _TOLD_CHARACTERS)
        self._tasks.spawn(self._db.write_when_there_is_room(_conclude, job_id, text))

    def _stop_all(self, session_id: str) -> None:
        for job in self._jobs.values():
            if job.session.id == session_id:
                job.stop()

    def _turn_over(self, event: TurnOver) -> None:
        """An Assignment's jobs end with its Turn: nobody would be left to hear of them."""
        if event.session.role != ORCHESTRATOR:
            for job in self.of(event.session):
                job.stop()
                job.task.add_done_callback(lambda _, job_id=job.id: self._jobs.pop(job_id, None))  # type: ignore[misc]


def _server(cleared: Cleared, port: int) -> Server:
    order = cleared.order
    if cleared.roots.route(order.path).site:
        raise Refusal("on-a-worker", "A server on a worker gets no link. Leave `port` out.")
    is_apart = cleared.sandboxed and not order.command.network
    if is_apart and order.cleared and order.cleared.sandbox != "bubblewrap":
        raise Refusal("no-loopback", "In this sandbox a server, and each command that calls it, needs network=true.")
    return Server(order.bot, port, is_apart)


def _record(tx: Transaction, job_id: str, session: Session, call: ToolCall, title: str) -> None:
    causes.tie(tx, Slug(call.session.owner), job_id)
    tx.execute("INSERT INTO shell_jobs VALUES (?, ?, ?, ?)", (job_id, session.id, origins.of_call(tx, call), title))


def _conclude(tx: Transaction, job_id: str, report: str | None) -> None:
    sql = "DELETE FROM shell_jobs WHERE id = ? RETURNING session_id, channel_id, command"
    for session_id, channel_id, command in tx.rows(sql, (job_id,)):
        session = sessions.get(tx, session_id)
        if report and session.role == ORCHESTRATOR:
            labels, slug = {"job": job_id, "command": command}, Slug(session.owner)
            inbox.post(tx, slug, "job", body=report, labels=labels, channel_id=channel_id, wakes=True)
        elif report:
            # Only the last line, which is ours: a Note speaks with the Host's voice, and a command's output must not.
            ending = report.rpartition("\n")[2]
            inputs.deliver(tx, session_id, Note(f"{job_id} has ended. {ending} Read job_output."), "context-update")


def move_to_dm(tx: Transaction, channel_id: ChannelId, leaving: Slug | None) -> None:
    """Work that began in a deleted Channel goes on, and reports to its Bot's DM."""
    sql = """
        SELECT s.id, owner FROM shell_jobs JOIN sessions s ON s.id = session_id
        WHERE channel_id = ? AND owner IS NOT ?"""
    for session_id, slug in tx.rows(sql, (channel_id, leaving)):
        move = (channels.ensure_dm(tx, slug), channel_id, session_id)
        tx.execute("UPDATE shell_jobs SET channel_id = ? WHERE channel_id = ? AND session_id = ?", move)
