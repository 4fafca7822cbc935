"""Every test gets a real Host on a Profile of its own. Only the model is scripted."""

import os
from pathlib import Path

import pytest

from botharness.testing import Chat, ManualClock, ScriptedModel
from tests.hosts import HostProcess, HostThread


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")


def pytest_xdist_auto_num_workers(config):
    """No workers for files that are named. Otherwise one more than there are cores, since tests also wait."""
    return 0 if all(Path(each.partition("::")[0]).is_file() for each in config.args) else min(os.cpu_count() + 1, 8)


def pytest_collection_modifyitems(items):
    for item in items:
        if "gguf" in item.fixturenames:  # The first of them downloads it.
            item.add_marker(pytest.mark.timeout(900))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Would be skipped. {report.longrepr[2]}"
    return report


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "profile"


@pytest.fixture
def host(home, model, clock):
    """In this process, on a clock that the test moves."""
    with HostThread(home, model.environment, clock) as host:
        yield host


@pytest.fixture
def host_without_model(home, clock):
    with HostThread(home, {}, clock) as host:
        yield host


@pytest.fixture
def host_process(home, model):
    """`botharness serve`, for tests that kill it."""
    with HostProcess(home, model.environment) as host:
        yield host


@pytest.fixture
def chat(host):
    return Chat(host)
