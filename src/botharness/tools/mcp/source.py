"""Shows a Session its Bot's servers, under the names `mcp__server` and `mcp__server__tool`."""

import asyncio
from contextlib import suppress
from typing import Any

from botharness.bots.identity.store import Slug
from botharness.core.arguments import as_object
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.services import Lifecycle
from botharness.core.tasks import cancel_and_wait
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, Family, ToolSource
from botharness.engine.sessions.store import Session
from botharness.models import schemas
from botharness.models.interface import ToolSpec
from botharness.tools.mcp import names, store
from botharness.tools.mcp.servers import Servers
from botharness.tools.mcp.store import Server
from botharness.tools.mcp.tools import mcp_call

#: How long after its start `tool_help` waits for a server whose tools are not known yet. It goes on starting.
HELP_SECONDS = 10
#: A declared tool is in every later request.
_LONGEST_DESCRIPTION, _LONGEST_SCHEMA = 4000, 16_000


class McpBriefer(Briefer):
    def briefing(self, db: Reader, session: Session) -> str | None:
        listed = ", ".join(names.PREFIX + name for name in store.enabled_for(db, Slug(session.owner)))
        return f"MCP servers, whose tools tool_help loads: {listed}" if listed else None


class McpTools(ToolSource, Lifecycle):
    def __init__(self, db: Database, servers: Servers, clock: Clock) -> None:
        self._db = db
        self._servers = servers
        self._clock = clock
        #: By a server's revision: the first listing of its tools, and the time that anyone waits for it.
        self._starts: dict[str, tuple[asyncio.Task[None], asyncio.Task[None]]] = {}

    async def close(self) -> None:
        await cancel_and_wait(*(listing for listing, _ in self._starts.values()))

    async def discover(self, session: Session) -> list[str]:
        for start in [self._start(server) for server in self._db.read(_enabled, session) if server.tools is None]:
            await asyncio.wait(start, return_when=asyncio.FIRST_COMPLETED)
        return [self._obstacle(server) for server in self._db.read(_enabled, session) if server.tools is None]

    def offered(self, db: Reader, session: Session) -> list[Family]:
        return [Family(names.PREFIX + server.name, _specs(server)) for server in _enabled(db, session)]

    def redirect(self, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        if not name.startswith(names.PREFIX):
            return None
        server, _, tool = name.removeprefix(names.PREFIX).partition("__")
        return mcp_call.name, {"server": server, "tool": tool, "arguments": arguments}

    def _start(self, server: Server) -> tuple[asyncio.Task[None], asyncio.Task[None]]:
        async def list_tools() -> None:
            with suppress(Refusal):  # The server's row has the problem.
                await self._servers.tools(server)

        if server.revision not in self._starts:
            listing, patience = asyncio.create_task(list_tools()), asyncio.create_task(self._clock.sleep(HELP_SECONDS))
            listing.add_done_callback(lambda _: self._starts.pop(server.revision)[1].cancel())
            self._starts[server.revision] = listing, patience
        return self._starts[server.revision]

    def _obstacle(self, server: Server) -> str:
        if server.revision in self._starts:
            return f"The MCP server {server.name} is still starting. Ask again later."
        return f"The MCP server {server.name} is not available. {server.problem}"


def _enabled(db: Reader, session: Session) -> list[Server]:
    return [store.get(db, name) for name in store.enabled_for(db, Slug(session.owner))]


def _specs(server: Server) -> list[ToolSpec]:
    return [_declared(server, each) for each in server.tools or ()]


def _declared(server: Server, tool: ToolSpec) -> ToolSpec:
    name, description = names.declared(server.name, tool.name), shorten(tool.description, _LONGEST_DESCRIPTION)
    spec = ToolSpec(name, description, as_object(tool.parameters))
    return spec if len(to_json(spec.parameters)) <= _LONGEST_SCHEMA else schemas.simplified(spec)
