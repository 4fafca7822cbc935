"""The checks behind `botharness doctor`. A running Host is asked, since its environment may not be this shell's."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import closing
from typing import Any

import apsw
import msgspec

from botharness.app.operations.service import environment
from botharness.app.operations.service.install import manager_for
from botharness.bots.access import grants
from botharness.cli.doctor import disk, sandbox
from botharness.cli.doctor.finding import Finding
from botharness.cli.status import report_of
from botharness.client import Client
from botharness.core.clock import SystemClock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.extras import require_extra
from botharness.core.migrations import APPLICATION_ID, open_read_only
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.services import Environment
from botharness.core.transaction import Reader
from botharness.im import identities
from botharness.models.interface import Route
from botharness.models.providers import provider_named
from botharness.tools.browser import store as browser
from botharness.tools.computer.store import target_in_use
from botharness.tools.mcp import store as mcp
from botharness.tools.workers.store import SERVER

_MODEL_SECONDS = 5


async def examine(profile: Profile) -> dict[str, Finding]:
    client, service = Client.find(profile), manager_for(profile).file
    db = _Untouched(profile)
    shortage = await asyncio.to_thread(disk.examine, profile, db.read(grants.local_folders) or [])
    of_disk = {"Disk": shortage} if shortage else {}
    try:
        if client:
            await asyncio.to_thread(report_of, client)
    except Refusal as refusal:  # Every other check would wait on it.
        return {"Host": Finding("FAIL", refusal.message, "Restart it."), **of_disk}
    if service.exists() and not client:
        environment.adopt(profile)
    checks = {
        "Model": _model(profile, client),
        "Sandbox": sandbox.examine(client),
        "Database": asyncio.to_thread(_database, profile),
    }
    findings = dict(zip(checks, await asyncio.gather(*map(_finding_of, checks.values())), strict=True)) | of_disk
    if service.exists():
        down = Finding("FAIL", f"{service} is installed, but no Host runs.", "`botharness logs` may say why.")
        findings["Service"] = Finding("ok", f"{service} is installed, and a Host runs.") if client else down
    if findings["Database"].verdict == "FAIL":
        return findings
    if bound := db.read(identities.bound):
        from botharness.cli.doctor import chat_apps

        findings |= await chat_apps.examine(profile, client, bound)
    if servers := db.read(mcp.every):
        findings["MCP"] = _mcp(servers)
    if db.read(browser.is_started_on_host):
        findings["Browser"] = await _finding_of(_browser(client))
    if server := db.read(SERVER.get):
        from botharness.cli.doctor import workers

        findings["Workers"] = await workers.examine(profile, server)
    if target := db.read(target_in_use, os.environ):
        from botharness.cli.doctor import computer

        findings["Computer"] = await _finding_of(computer.examine(profile, client, target))
    return findings


async def _finding_of(check: Awaitable[Finding]) -> Finding:
    try:
        return await check
    except Refusal as refusal:
        return Finding("FAIL", refusal.message)


async def _model(profile: Profile, client: Client | None) -> Finding:
    if client:
        route = msgspec.convert((await asyncio.to_thread(client.call, "modelSettings")).get("route"), Route | None)

        async def offered(route: Route) -> Any:
            ask = {"provider": route.provider, "baseUrl": route.base_url}
            return (await _abandonable(lambda: client.call("modelList", **ask)))["models"]

        return await _judge(route, offered)
    from botharness.models.service import Models

    models = Models(_Untouched(profile), Events(), Secrets(profile.secrets), Environment(os.environ), profile)
    try:
        return await _judge(
            models.route, lambda route: models.offered_by(provider_named(route.provider), route.base_url, None)
        )
    finally:
        await models.close()


async def _judge(route: Route | None, offered: Callable[[Route], Awaitable[list[str]]]) -> Finding:
    """Asks for the list of models, which proves the address and the key and costs nothing."""
    if route is None:
        advice = "Run botharness and choose one, or set BOTHARNESS_MODEL or a key such as DEEPSEEK_API_KEY."
        return Finding("FAIL", "No model is chosen.", advice)
    name, advice = f"{route.provider}:{route.model}", "Check the model in Settings, or BOTHARNESS_MODEL and its key."
    if provider_named(route.provider).kind == "builtin":
        require_extra("local", "xllamacpp", "The built-in model")
        return Finding("ok", f"{name} is built in, and is loaded when first used.")
    try:
        async with asyncio.timeout(_MODEL_SECONDS):
            names = await offered(route)
    except TimeoutError:
        return Finding("FAIL", f"{name}: no answer within {_MODEL_SECONDS} seconds.", advice)
    except Refusal as refusal:
        return Finding("FAIL", f"{name}: {refusal.message}", "" if refusal.code == "extra-missing" else advice)
    if names and route.model not in names:
        return Finding("warn", f"{name} is not among those that its provider lists: {', '.join(names[:8])}.", advice)
    return Finding("ok", f"{name}: its provider answers.")


def _mcp(servers: list[mcp.Server]) -> Finding:
    """It starts none of them: a server's command may do anything."""
    if failed := [server.name for server in servers if server.problem]:
        return Finding("warn", f"{', '.join(failed)} failed when last tried.", "Test again in Settings > MCP servers.")
    return Finding("ok", f"{', '.join(server.name for server in servers)}: started when a Bot needs it.")


async def _browser(client: Client | None) -> Finding:
    from botharness.tools.browser.places import find_program

    settings = await asyncio.to_thread(client.call, "browserSettings") if client else {}
    if problem := settings.get("problem"):
        return Finding("FAIL", problem)
    program = settings.get("program") or find_program(os.environ)
    if os.geteuid() == 0:
        return Finding("warn", f"{program} runs without its own sandbox under root.", "Run the Host as another user.")
    return Finding("ok", f"{program} is started when a Bot needs it.")


def _database(profile: Profile) -> Finding:
    from botharness.app.host import MIGRATIONS

    path = profile.database
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        return Finding("ok", f"{path} will be made when the Host first starts.")
    try:
        with closing(open_read_only(path)) as connection:
            if connection.pragma("application_id") != APPLICATION_ID:
                raise apsw.NotADBError("it is empty, or not a BotHarness database")
            if (verdict := Reader(connection).value("PRAGMA quick_check(1)")) != "ok":
                raise apsw.CorruptError(verdict)
            generation = connection.pragma("user_version")
    except apsw.Error as error:
        advice = "Stop the Host, move it and its -wal and -shm files aside, and restore a backup. Memory is unharmed."
        return Finding("FAIL", f"{path} cannot be used: {' '.join(str(error).split())}.", advice)
    if generation > MIGRATIONS[-1].generation:
        return Finding("FAIL", f"{path} was written by a newer BotHarness.", "Upgrade BotHarness.")
    if not os.access(path, os.W_OK):
        return Finding("FAIL", f"{path} cannot be written.", "Run the Host as the user who owns the Profile.")
    return Finding("ok", f"{path} is sound.")


def _abandonable(work: Callable[[], Any]) -> "asyncio.Future[Any]":
    """On a daemon thread, so that giving up on a silent server does not hold up the exit."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


class _Untouched(Database):
    """Reads without creating or upgrading. What cannot be read is taken as empty: the database's own check says why."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile.database, Events(), SystemClock())

    def read(self, query: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        try:
            with closing(open_read_only(self.path)) as connection:
                return query(Reader(connection), *args, **kwargs)
        except apsw.Error:
            return None
