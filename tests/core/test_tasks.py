"""No task outlives its owner, and no failure is hidden."""

import asyncio
import gc
from contextlib import asynccontextmanager

from botharness.app.host import run_host
from botharness.core.tasks import Tasks, cancel_and_wait
from botharness.testing import Chat, Gate, call, harness, send, wait_for
from tests.hosts import HostThread


async def for_ever(steps):
    steps.append("began")
    try:
        await asyncio.Future()
    finally:
        await asyncio.sleep(0)
        steps.append("cleared up")


def test_closing_waits_for_the_clearing_up_and_nothing_begins_afterwards():
    async def run():
        tasks, steps = Tasks(), []
        tasks.spawn(for_ever(steps))
        await asyncio.sleep(0)
        await tasks.close()
        assert steps == ["began", "cleared up"]
        late = tasks.spawn(for_ever(steps))
        await tasks.wait()
        assert (late.cancelled(), len(steps), len(tasks)) == (True, 2, 0)

    asyncio.run(run())


def test_grace_lets_short_work_end_and_not_the_rest():
    async def run():
        tasks = Tasks()
        short, long = tasks.spawn(asyncio.sleep(0, "sent")), tasks.spawn(for_ever([]))
        await tasks.close(grace=0.01)
        assert (short.result(), long.cancelled()) == ("sent", True)

    asyncio.run(run())


def test_a_close_that_is_itself_cancelled_still_cancels_its_tasks():
    async def run():
        tasks = Tasks()
        work, closing = tasks.spawn(for_ever([])), asyncio.create_task(tasks.close(grace=60))
        await asyncio.sleep(0)
        await cancel_and_wait(closing, None)
        await tasks.wait()
        assert work.cancelled()

    asyncio.run(run())


def test_a_failure_while_closing_is_logged(caplog):
    async def fail_at_the_end():
        try:
            await asyncio.Future()
        finally:
            raise OSError("the disk is gone")

    async def run():
        tasks = Tasks()
        tasks.spawn(fail_at_the_end())
        await asyncio.sleep(0)
        await tasks.close()

    asyncio.run(run())
    gc.collect()
    assert "the disk is gone" in caplog.text


def test_a_busy_host_leaves_no_task_behind(home, model, clock, monkeypatch):
    left = []

    @asynccontextmanager
    async def watched(config):
        async with run_host(config) as url:
            yield url
        left.append(asyncio.all_tasks() - {asyncio.current_task()})

    monkeypatch.setattr(harness, "run_host", watched)
    with HostThread(home, model.environment, clock) as host:
        model.play(
            call("write", path="MEMORY.md", content="Likes tea.") + call("job_start", command="sleep 60"),
            Gate() + send("Never sent"),
        )
        Chat(host).say("Go")
        wait_for(lambda: len(model.requests) == 2)
        host.call("backupExport")
    assert left == [set()]
