"""The one place where features are put together. A new feature is a folder, and a line in `FEATURES`."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from importlib import import_module
from urllib.parse import urlsplit

from botharness import __version__
from botharness.app.operations.log_writer import keeping_log
from botharness.app.operations.shutdown import Shutdown
from botharness.app.reactions import REACTIONS
from botharness.app.server.app import create_app, serving
from botharness.app.server.auth import Gate
from botharness.app.server.bridge import Bridge
from botharness.app.server.listener import listen, url_of
from botharness.core import settings
from botharness.core.clock import Clock, SystemClock
from botharness.core.database import Database
from botharness.core.endpoints import OwnAddress
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.feature import Feature
from botharness.core.method import Methods
from botharness.core.migrations import in_sequence
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.services import Environment, Services
from botharness.core.transaction import Transaction
from botharness.engine.sessions.toolbox import Toolboxes
from botharness.plugins.toolboxes import with_plugins

logger = logging.getLogger(__name__)

#: By package. In this order their tools are shown to a model, and their methods imported.
FEATURES: dict[str, Feature] = {
    f"botharness.{folder}": import_module(f"botharness.{folder}.feature").FEATURE
    for folder in (
        "bots.identity",
        "chat.messaging",
        "agent.orchestrator",
        "chat.attention",
        "chat.groups",
        "chat.roster",
        "agent.assignments",
        "bots.access",
        "agent.decisions",
        "engine.files",
        "agent.shell",
        "agent.undo",
        "chat.attachments",
        "agent.memory",
        "agent.skills",
        "agent.recall",
        "agent.schedules",
        "im.webhooks",
        "agent.goals",
        "agent.session_admin",
        "agent.voice",
        "tools.web",
        "tools.network",
        "tools.mcp",
        "tools.accounts",
        "tools.gui",
        "tools.browser",
        "tools.computer",
        "tools.workers",
        "im",
        "app.setup",
        "app.commands",
        "engine.sessions",
        "views.activity",
        "views.human_inbox",
        "views.overview",
        "models",
        "bots.plans",
        "agent.usage",
        "chat.causes",
        "agent.runaway",
        "data.backup",
        "data.deletion",
        "data.sharing",
        "data.importers",
        "data.marketplace",
        "plugins",
        "app.completions",
        "app.server",
        "app.push",
        "app.operations",
    )
}
MIGRATIONS = in_sequence({"core": settings.MIGRATIONS} | {name: each.migrations for name, each in FEATURES.items()})
OWNERS = Owners(feature.owner for feature in FEATURES.values())
METHODS = Methods(FEATURES)
TOOLBOXES = Toolboxes(FEATURES.values())


@dataclass(frozen=True, kw_only=True)
class HostConfig:
    profile: Profile
    address: str = "127.0.0.1"
    #: 0 takes any free port.
    port: int = 0
    allowed_hosts: Sequence[str] = ()
    #: The origin at which a proxy serves the Host.
    public_url: str | None = None
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ, repr=False)
    clock: Clock = field(default_factory=SystemClock)
    #: For one command: it takes up no Turn, schedule or chat app, and no other client finds it.
    dormant: bool = False
    #: Warnings also go to standard error.
    echo_log: bool = False
    #: With one, the end of the block waits for running tools, until it is set or their time is up.
    hurry: asyncio.Event | None = None


@asynccontextmanager
async def run_host(config: HostConfig) -> AsyncIterator[str]:
    """Runs a Host until the block ends, and yields its URL. Raises `Refusal` if it cannot start."""
    profile, clock = config.profile, config.clock
    async with AsyncExitStack() as stack:
        stack.enter_context(profile.owned())
        token = await asyncio.to_thread(profile.ensure_token)
        secrets = Secrets(profile.secrets)
        secrets.guard(token)
        stack.enter_context(keeping_log(profile, secrets, echo=config.echo_log))
        stack.push(_log_end)
        listener = stack.enter_context(listen(config.address, config.port))

        events = Events()
        db = Database(profile.database, events, clock, REACTIONS)
        stack.push_async_callback(db.close)
        await db.open(MIGRATIONS)

        services = _services(config, db, events, secrets, token, listener.getsockname()[1])
        await services.start(stack, recovering=config.dormant or db.recovery is not None)
        await stack.enter_async_context(serving(create_app(services, Bridge(METHODS, services)), listener))
        url = url_of(listener)
        if not config.dormant:
            profile.announce(url)
        logger.info("BotHarness %s started at %s, as process %d", __version__, url, os.getpid())
        yield url
        if config.hurry:
            await services[Shutdown].wind_down(config.hurry)


def _log_end(_kind: object, error: BaseException | None, _trace: object) -> None:
    """Under a service manager, the log is where one looks for why a Host did not start."""
    if isinstance(error, Refusal):
        logger.info("Stopped: %s", error.message if error.code in ("port-taken", "bad-address") else error.code)
    else:
        logger.info("Stopped", exc_info=error if isinstance(error, Exception) else None)


async def run_offline(profile: Profile, command: Callable[[Transaction], object]) -> None:
    """Runs one command on a Profile that no Host has, with every feature's reactions. Nothing starts or wakes."""
    async with AsyncExitStack() as stack:
        db = Database(profile.database, Events(), SystemClock(), REACTIONS)
        stack.push_async_callback(db.close)
        await db.open(MIGRATIONS)
        await db.write(command)


def _services(config: HostConfig, db: Database, events: Events, secrets: Secrets, token: str, port: int) -> Services:
    public_name = urlsplit(config.public_url or "").hostname
    names = frozenset(name.lower() for name in (public_name, *config.allowed_hosts) if name)
    return Services(
        (service for feature in FEATURES.values() for service in feature.services),
        given={
            Clock: config.clock,
            Database: db,
            Environment: Environment(config.environment),
            Events: events,
            Gate: Gate(token, config.clock, config.profile, secrets),
            OwnAddress: OwnAddress(port, names, config.address.lower(), config.public_url),
            Owners: OWNERS,
            Profile: config.profile,
            Secrets: secrets,
            Toolboxes: with_plugins(TOOLBOXES),
        },
    )
