import shutil
import socket

import pytest

from botharness.core.background import in_background
from botharness.tools.web.fetching import Fetcher
from tests.tools.browser.site import Shop
from tests.tools.browser.surfer import Surfer


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """The names that the Host was asked to look up. None is, so nothing here can leave this machine."""
    asked = []

    async def refuse(_, host):
        asked.append(host)
        raise socket.gaierror

    monkeypatch.setattr(Fetcher, "resolve", refuse)
    return asked


@pytest.fixture
def shop(host):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with in_background(Shop().serving()) as shop:
        host.call("webPrivateHostsSet", hosts=[shop.address, f"localhost:{shop.port}"])
        yield shop


@pytest.fixture
def bot(host, model):
    return Surfer(host, model)
