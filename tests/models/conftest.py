"""The `Models` service without a Host around it, for tests that choose each message of a request."""

import asyncio
from contextlib import ExitStack, asynccontextmanager

import pytest

from botharness.core import settings
from botharness.core.background import in_background
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.services import Environment
from botharness.models.interface import Request, ToolSpec, UserMessage
from botharness.models.service import Models
from tests.models.wire import Wire

READ = ToolSpec("read", "Read a file.", {"type": "object", "properties": {"path": {"type": "string"}}})


class Asker:
    def __init__(self, models, loop):
        self.models = models
        self.drafts = []
        self._loop = loop

    def __call__(self, *messages, **options):
        return self.start(*messages, **options).result()

    def start(self, *messages, route=None, tools=(READ,), **options):
        request = Request(system="Be brief.", messages=messages or [UserMessage("hi")], tools=tools, **options)
        return self.run(self.models.respond(route or self.models.route, request, self._on_progress))

    def window(self):
        async def read():
            return self.models.context_window(self.models.route)

        return self.run(read()).result()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def _on_progress(self, calls, text=()):
        self.drafts.append([call.arguments for call in calls])


@pytest.fixture
def asker(tmp_path, clock):
    """Call it with the Host's variables. Each call is a restart on the same Profile."""

    @asynccontextmanager
    async def running(environment):
        events = Events()
        db = Database(tmp_path / "db", events, clock)
        await db.open(settings.MIGRATIONS)
        models = Models(db, events, Secrets(tmp_path / "secrets.json"), Environment(environment), Profile(tmp_path))
        try:
            yield Asker(models, asyncio.get_running_loop())
        finally:
            await models.close()
            await db.close()

    def start(**environment):
        stack.close()
        return stack.enter_context(in_background(running(environment)))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def wire():
    with Wire() as wire:
        yield wire
