"""A command on a worker ends when it should, and never runs twice."""

import asyncio
import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import PollActivityTaskQueueRequest
from temporalio.client import ActivityHandle, Client
from temporalio.service import RPCError, RPCStatusCode

from botharness.testing import Chat, call, send, wait_for
from botharness.tools.workers import link
from botharness.tools.workers.link import Link
from tests.agent.assignments.scripts import listed as assignments
from tests.agent.assignments.scripts import of_bot, of_worker
from tests.tools.workers.cluster import WorkerProcess, listed
from tests.tools.workers.scripts import bot_does, code, grant, is_running, settle, start


def start_sleeping(chat, model, address, seconds):
    start(chat, model, grant(chat, address), call("bash", command=f"echo ran >> runs; sleep {seconds}"))
    wait_for(lambda: is_running(seconds), seconds=60)


def notices(chat):
    return sum("assignment-lifecycle" in row for row in chat.host.query("SELECT * FROM admissions"))


async def lose_a_command_of_ada(address):
    """Temporal then counts it as started."""
    request = PollActivityTaskQueueRequest(namespace="default", task_queue=TaskQueue(name="botharness/ada/commands"))
    service = (await Client.connect(address)).workflow_service
    while not (await service.poll_activity_task_queue(request)).task_token:
        pass  # A poll may come back empty.


def test_a_stop_cancels_a_running_command(chat, model, folder):
    start_sleeping(chat, model, f"ada:{folder}", "101.01")
    chat.host.call("assignmentStop", slug=chat.slug, sessionId=assignments(chat)[0]["sessionId"])
    settle(chat)
    wait_for(lambda: not is_running("101.01"))
    assert (assignments(chat)[0]["activity"], notices(chat)) == ("stopped", 1)
    wait_for(lambda: not chat.host.query("SELECT * FROM worker_commands"))


def test_a_job_takes_no_slot_shows_its_output_and_ends_with_its_grant(chat, model, folder):
    granted = grant(chat, there := f"ada:{folder}")
    (started,) = bot_does(chat, model, call("job_start", command="echo serving; sleep 102.02", workdir=there))
    wait_for(lambda: is_running("102.02"))
    assert listed(chat.host)["ada"]["jobs"] == 1
    output = call("job_output", job_id=json.loads(started)["jobId"])
    seen = bot_does(chat, model, call("bash", command="echo $USER", workdir=there) + output)
    assert seen == ["ada", "serving\n\n[Still running.]"]
    model.play()
    chat.host.call("grantRevoke", slug=chat.slug, grantId=granted)
    wait_for(lambda: not is_running("102.02"))
    wait_for(lambda: "took back access" in model.requests[-1].text)


def test_a_command_that_waits_for_a_slot_never_runs_once_its_grant_is_revoked(chat, model, folder):
    start_sleeping(chat, model, f"ada:{folder}", "107.07")
    (inner := folder / "inner").mkdir()
    granted = grant(chat, f"ada:{inner}")
    model.play(call("bash", command="touch late", workdir=f"ada:{inner}"), send("Done"))
    chat.say("Go")
    wait_for(lambda: listed(chat.host)["ada"]["commands"] == 2)
    chat.host.call("grantRevoke", slug=chat.slug, grantId=granted)
    wait_for(lambda: "took back access" in model.requests[-1].text, seconds=10)
    assert is_running("107.07")  # Its own Grant stands.
    chat.host.call("assignmentStop", slug=chat.slug, sessionId=assignments(chat)[0]["sessionId"])
    settle(chat)
    assert bot_does(chat, model, call("bash", command="ls inner", workdir=f"ada:{folder}")) == ["[Exit code 0.]"]


def test_a_host_that_stops_ends_its_command_and_writes_nothing_late(chat, model, folder, monkeypatch):
    start_sleeping(chat, model, f"ada:{folder}", "106.06")
    assert chat.host.query("SELECT * FROM worker_commands")
    with monkeypatch.context() as patch:
        patch.setattr(Link, "cancel", lambda *_: asyncio.sleep(0.1, True))
        chat.host.stop()
    assert (
        chat.host.query("SELECT * FROM worker_commands") == []
    )  # A late write would meet the database as that closes.
    wait_for(lambda: not is_running("106.06"))
    chat.host.start()
    settle(chat)
    assert (assignments(chat)[0]["activity"], notices(chat), (folder / "runs").read_text()) == ("error", 1, "ran\n")
    wait_for(lambda: not chat.host.query("SELECT * FROM worker_commands"))


def test_a_command_outlasts_an_outage_of_temporal_that_the_sdk_gives_up_on(chat, model, folder, monkeypatch):
    grant(chat, there := f"ada:{folder}")
    result, outages = ActivityHandle.result, [RPCError("tcp connect error", RPCStatusCode.UNAVAILABLE, b"")]

    async def interrupted(handle):
        if outages:
            raise outages.pop()
        return await result(handle)

    monkeypatch.setattr(ActivityHandle, "result", interrupted)
    seen = bot_does(chat, model, call("bash", command="echo ran >> runs; cat runs", workdir=there))
    assert (seen, outages) == (["ran"], [])


def test_a_killed_host_gives_one_notice_and_cancels_what_it_left(host_process, model, fleet, folder):
    host_process.call("workerServerSet", address=fleet.address)
    start_sleeping(chat := Chat(host_process), model, f"ada:{folder}", "103.03")
    host_process.kill()
    assert is_running("103.03")
    host_process.start()
    wait_for(lambda: not is_running("103.03"), seconds=60)
    settle(chat)
    assert (assignments(chat)[0]["activity"], notices(chat), len(of_worker(model))) == ("error", 1, 1)
    assert (folder / "runs").read_text() == "ran\n"


def test_a_killed_worker_gives_one_notice_and_no_second_run(host, model, temporal, tmp_path, monkeypatch):
    # As on a laptop that sleeps through it all.
    monkeypatch.setattr(link, "time", SimpleNamespace(monotonic=lambda: 0, time=time.time))
    (folder := tmp_path / "work").mkdir()
    # Apart from the others, since every roll call would wait for it once it is dead.
    address, namespace = temporal, "aside"
    worker = WorkerProcess(address, "doomed", tmp_path / "its-home", "--root", folder, "--namespace", namespace)
    host.call("workerServerSet", address=address, namespace=namespace, patienceSeconds=5)
    with worker:
        worker.wait_until_ready()
        wait_for(lambda: listed(host))
        start_sleeping(chat := Chat(host), model, f"doomed:{folder}", "104.04")
        worker.stop(signal.SIGKILL)
    with worker:  # It is back in time for any retry.
        wait_for(lambda: not is_running("104.04"))
        settle(chat)
        assert (assignments(chat)[0]["activity"], notices(chat), len(of_worker(model))) == ("error", 1, 1)
        assert "outcome unknown" in of_bot(model)[-1].input
        worker.wait_until_ready()
        assert bot_does(chat, model, call("read", path=f"doomed:{folder}/runs")) == ["ran\n"]
        assert worker.stop() == 0
    host.call("workerServerSet", address=address, namespace=namespace, patienceSeconds=3)
    assert code(*bot_does(chat, model, call("read", path=f"doomed:{folder}/runs"))) == "worker-unavailable"


def test_a_command_runs_once_though_it_is_lost_on_the_way_and_then_waits_long_for_a_slot(chat, model, fleet, folder):
    chat.host.call("workerServerSet", address=fleet.address, patienceSeconds=4)
    start_sleeping(chat, model, there := f"ada:{folder}", "105.05")
    model.play(call("bash", command="echo once >> queued", workdir=there), send("Done"))
    grant(chat, there)
    chat.say("Now this")
    with ThreadPoolExecutor(1) as thread:  # A browser test may hold this thread's event loop.
        thread.submit(asyncio.run, lose_a_command_of_ada(fleet.address)).result()
    activities = set()
    wait_for(
        lambda: activities.update(chat.host.query("SELECT id FROM worker_commands")) or len(activities) > 3, seconds=60
    )
    assert not (folder / "queued").exists()
    chat.host.call("assignmentStop", slug=chat.slug, sessionId=assignments(chat)[0]["sessionId"])
    settle(chat)
    assert (folder / "queued").read_text() == "once\n"
