"""Choosing a Temporal server, starting a worker, and being told what is wrong with either."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import PollActivityTaskQueueRequest

from botharness.core.background import in_background
from botharness.core.errors import Refusal
from botharness.testing import Chat, call
from botharness.tools.workers import wire
from botharness.tools.workers.link import Link
from botharness.tools.workers.server import Login, described
from tests.hosts import COMMAND, bare_environment
from tests.tools.workers.cluster import WorkerProcess, connect, free_port
from tests.tools.workers.frontend import certificates, frontend
from tests.tools.workers.scripts import bot_does, grant

KEY = "temporal-key-0123456789"


def test_tls_a_client_certificate_and_an_api_key(host, model, temporal, tmp_path):
    certificates(tmp_path)
    (folder := tmp_path / "work").mkdir()
    (folder / "key.txt").write_text(KEY)
    ca, certificate, private = (tmp_path / name for name in ("ca.pem", "client.pem", "client.key"))
    common = {"namespace": "guarded", "clientCertificate": certificate.read_text(), "clientKey": private.read_text()}
    trusting = common | {"caCertificate": "\ufeff" + ca.read_text().replace("\n", "\r\n")}
    options = ["--root", folder, "--namespace", "guarded", "--ca-file", ca, "--cert-file", certificate]
    with (
        in_background(frontend(temporal, tmp_path, KEY)) as address,
        WorkerProcess(address, "vault", tmp_path / "its", *options, "--key-file", private, TEMPORAL_API_KEY=KEY),
    ):
        for wrong, cause in [
            (common | {"apiKey": KEY}, "certificate is not trusted"),
            (trusting | {"apiKey": "another-key-0123456789"}, "refused the API key"),
            ({"apiKey": KEY, "tls": False}, "needs TLS"),
        ]:
            with pytest.raises(Refusal, match=cause):
                host.call("workerServerSet", address=address, **wrong)
        assert host.call("workerSettings") == {"hasApiKey": False}

        connect(host, address, "vault", apiKey=f" {KEY}\n", **trusting)
        host.call("workerServerSet", address=address, **trusting | {"clientKey": None})  # The saved keys stay.
        grant(chat := Chat(host), f"vault:{folder}")
        seen = bot_does(
            chat, model, call("bash", command="cat key.txt; env | grep -c TEMPORAL", workdir=f"vault:{folder}")
        )
        assert seen == ["[redacted]0\n[Exit code 1.]"]
        doctor = subprocess.run([*COMMAND, "doctor", "--home", host.home], env=bare_environment(), capture_output=True)
        assert f"vault answers through {address}" in doctor.stdout.decode()

    assert KEY in (host.home / "secrets.json").read_text()
    assert KEY not in str((host.call("workerSettings"), host.query("SELECT * FROM settings")))
    host.call("workerServerSet", address=temporal)  # The key is not sent to another address, but deleted.
    assert (host.home / "secrets.json").read_text() == "{}"


def test_every_worker_is_found_whichever_partition_it_polls(temporal):
    names = [f"worker-{number:02}" for number in range(16)]
    login = Login(described(temporal, "crowded", None, "", ""))

    async def poll(name):
        request = PollActivityTaskQueueRequest(
            namespace="crowded", task_queue=TaskQueue(name=wire.ROLL_QUEUE), identity=name
        )
        await (await Link.open(login)).client.workflow_service.poll_activity_task_queue(request)

    async def find_all():
        link, polls = await Link.open(login), [asyncio.create_task(poll(name)) for name in names]
        async with asyncio.timeout(30):
            while await link.pollers() != names:
                assert not any(each.done() for each in polls)

    with ThreadPoolExecutor(1) as thread:  # A browser test may hold this thread's event loop.
        thread.submit(asyncio.run, find_all()).result()


def test_a_wrong_server_is_refused_with_the_cause(host, temporal):
    for wrong, cause in [
        ({"address": "temporal example"}, "host:port"),
        ({"address": f"127.0.0.1:{free_port()}"}, "nothing is listening"),
        ({"address": temporal, "namespace": "typo"}, "no namespace typo"),
        ({"address": temporal, "caCertificate": "ca.pem"}, "must be in PEM"),
    ]:
        with pytest.raises(Refusal, match=cause):
            host.call("workerServerSet", **wrong)
    assert host.call("workers") == {"workers": []}
    with pytest.raises(Refusal, match="No Temporal server is set"):
        grant(Chat(host), "ada:/srv")


@pytest.mark.usefixtures("both")
def test_a_worker_does_not_start_under_a_taken_name_or_with_a_bad_root(fleet, tmp_path):
    def refusal(name, root, *options):
        return WorkerProcess(fleet.address, name, tmp_path / "home", "--root", root, *options).refusal()

    assert "already running" in refusal("ada", fleet.top)
    assert "There is no folder" in refusal("eve", tmp_path / "missing")
    certificates(tmp_path)
    login = ["--cert-file", tmp_path / "client.pem", "--key-file", tmp_path / "client.key"]
    assert "a Bot could read" in refusal("eve", tmp_path, *login)


def test_a_host_without_workers_imports_nothing_of_temporal(tmp_path):
    program = """
import sys, pathlib, botharness.cli
from botharness.testing import running_host
with running_host(pathlib.Path(sys.argv[1]), {}) as host:
    host.call("workers"), host.call("workerSettings"), host.call("folders", path=sys.argv[1])
print("temporalio" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], env=bare_environment()) == b"False\n"
