import socket
from ipaddress import ip_address

import pytest

from botharness.core.background import in_background
from botharness.tools.web.fetching import Fetcher
from tests.tools.web.site import Site


@pytest.fixture
def site():
    with in_background(Site().serving()) as site:
        yield site


@pytest.fixture
def other_site():
    with in_background(Site().serving()) as site:
        yield site


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """The names that were looked up. No query leaves the machine: every one under `.test` is 127.0.0.1."""
    asked = []

    async def resolve(_, host):
        asked.append(host)
        if not host.endswith(".test"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [ip_address("127.0.0.1")]

    monkeypatch.setattr(Fetcher, "resolve", resolve)
    return asked
