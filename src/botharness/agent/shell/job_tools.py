import asyncio
from typing import Annotated

from msgspec import Meta

from botharness.agent.shell.jobs import Job, Jobs
from botharness.agent.shell.service import Shell
from botharness.core.records import Record
from botharness.core.tool import tool
from botharness.engine.sandbox.command import Command
from botharness.engine.sessions.toolbox import ToolCall


class JobView(Record, frozen=True):
    job_id: str
    command: str
    running: bool
    link: str | None = None


@tool(family="jobs", effects=True)
async def job_start(
    call: ToolCall,
    shell: Shell,
    jobs: Jobs,
    /,
    command: str,
    workdir: str = "",
    network: bool = False,
    timeout_seconds: Annotated[float, Meta(gt=0, le=86_400)] | None = None,
    port: Annotated[int, Meta(ge=1, le=65_535)] | None = None,
    unsandboxed: bool = False,
) -> JobView:
    """Run a long command in the background, sandboxed like `bash`. You are told when it ends.

    For a server, give the `port` that it listens on. Your commands and Browser reach it on localhost, and you get a
    link for the Human. An Assignment's other jobs end with its Turn.
    """
    wanted = Command(
        text=command,
        workdir=workdir,
        timeout_seconds=timeout_seconds or (86_400 if port else 3600),
        network=network,
        unsandboxed=unsandboxed,
    )
    return _view(await jobs.launch(call, shell.require_approval(call, await shell.prepare(call.session, wanted)), port))


@tool(family="jobs")
async def job_output(
    call: ToolCall, jobs: Jobs, /, job_id: str, wait_seconds: Annotated[float, Meta(ge=0, le=3600)] = 0
) -> str:
    """What a background job has printed so far, after waiting up to `wait_seconds` for it to end."""
    job = jobs.get(call.session, job_id)
    await asyncio.wait([job.task], timeout=wait_seconds)
    await jobs.catch_up(job)
    return job.report()


@tool(family="jobs")
async def job_stop(call: ToolCall, jobs: Jobs, /, job_id: str) -> str:
    """End a background job and all that it started."""
    job = jobs.get(call.session, job_id)
    await jobs.catch_up(job)
    job.stop()
    await asyncio.wait([job.task])
    return job.report()


@tool(family="jobs")
async def job_list(call: ToolCall, jobs: Jobs, /) -> list[JobView]:
    """List your running and recent background jobs."""
    return [_view(job) for job in jobs.of(call.session)]


def _view(job: Job) -> JobView:
    return JobView(job.id, job.title, not job.task.done(), str(job.link) if job.link else None)
