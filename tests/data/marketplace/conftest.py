import pytest

from tests.data.marketplace.github import FakeGitHub
from tests.hosts import HostThread


@pytest.fixture
def github(tmp_path, clock):
    with FakeGitHub(tmp_path / "github", clock) as github:
        yield github


@pytest.fixture
def host(home, github, clock):
    with HostThread(home, github.environment, clock) as host:
        yield host
