from contextlib import asynccontextmanager

from botharness.app.server.app import serving
from botharness.app.server.listener import listen, url_of
from botharness.core.background import in_background
from botharness.data.marketplace.service import catalog_service
from botharness.testing import wait_for
from tests.data.marketplace.github import TOKEN

SCRIBE = {
    "SOUL.md": "Takes minutes.",
    "README.md": "# Scribe\n\nWrites up meetings. 会议纪要助手",
    ".botharness/bot.json": '{"name": "Scribe", "tags": ["Minutes"]}',
}


def updated(host, **args):
    """Opens the Marketplace, and returns its state once any update is over."""
    host.call("marketplaceOpen", **args)
    return wait_for(lambda: not (state := host.call("marketplaceState")).get("updating") and state)


def listed(host, **args):
    return [listing["repository"] for listing in host.call("marketplaceList", **args)["listings"]]


def shared_catalog(database, github, clock, **options):
    """Runs the service until the block ends, and yields its URL."""

    @asynccontextmanager
    async def running():
        with listen("127.0.0.1", 0) as listener:
            service = catalog_service(database, github.environment | {"GITHUB_TOKEN": TOKEN}, clock, **options)
            async with service as app, serving(app, listener):
                yield url_of(listener)

    return in_background(running())
