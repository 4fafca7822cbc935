import shutil
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from botharness.testing import Chat
from tests.tools.workers.cluster import WorkerProcess, connect, temporal_server


@pytest.fixture(scope="session")
def temporal(tmp_path_factory):
    if not shutil.which("temporal"):
        pytest.skip("temporal is not on PATH (conda-forge has it as temporalio-cli)")
    with temporal_server(tmp_path_factory.mktemp("temporal")) as address:
        yield address


@pytest.fixture(scope="session")
def fleet(temporal, tmp_path_factory):
    """`ada` and `bob` are the pool `builders`, and both serve `shared`. Each also serves a folder of its own."""
    top = tmp_path_factory.mktemp("fleet")
    with ExitStack() as stack:
        workers = []
        for name in ("shared", "ada", "bob"):
            (top / name).mkdir()
        for name in ("ada", "bob"):
            options = ["--root", top / name, "--root", top / "shared", "--pool", "builders", "--capacity", "1"]
            worker = WorkerProcess(temporal, name, top / name / "profile", *options, USER=name, OWN_KEY="worker-only")
            workers.append(stack.enter_context(worker))
        for worker in workers:
            worker.wait_until_ready()
        yield SimpleNamespace(address=temporal, top=top)


@pytest.fixture
def folder(fleet, request):
    """A new one on `ada`."""
    (folder := fleet.top / "ada" / request.node.name[:40]).mkdir()
    return folder


@pytest.fixture
def chat(host, fleet):
    host.call("workerServerSet", address=fleet.address)
    return Chat(host)


@pytest.fixture
def both(host, fleet):
    connect(host, fleet.address, "ada", "bob")
