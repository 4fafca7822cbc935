import asyncio

from botharness.agent.shell.jobs import Jobs
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import NotFound
from botharness.core.method import method
from botharness.core.records import Empty, Record
from botharness.core.secrets import Secrets
from botharness.engine.sandbox.executor import Executor
from botharness.engine.sandbox.probe import SandboxStatus


@method
async def sandbox_status(executor: Executor, /) -> SandboxStatus:
    """Which sandbox commands run in. With `none`, each one needs approval."""
    return (await executor.probed()).status


class RunningServer(Record, frozen=True):
    job_id: str
    command: str
    #: Works in a browser on the Host's machine.
    link: str


class RunningServers(Record, frozen=True):
    servers: list[RunningServer]


@method
async def servers(db: Database, jobs: Jobs, secrets: Secrets, /, slug: Slug) -> RunningServers:
    """The servers that a Bot is running."""
    running = jobs.servers_of(db.read(bots.get, slug).slug)
    return RunningServers([RunningServer(job.id, secrets.redact(job.title), str(job.link)) for job in running])


@method
async def server_stop(jobs: Jobs, /, slug: Slug, job_id: str) -> Empty:
    """Ends one of a Bot's servers."""
    if not (job := next((job for job in jobs.servers_of(slug) if job.id == job_id), None)):
        raise NotFound("That server is not running.")
    job.stop()
    await asyncio.wait([job.task])
    return Empty()
