"""Keeps the servers' definitions, and a connection to each one that is in use."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.events import Events
from botharness.core.ids import new_id
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.core.text import shorten, shorten_middle
from botharness.engine.files.leases import Leases
from botharness.engine.sessions.toolbox import WithImages
from botharness.tools.mcp import store
from botharness.tools.mcp.connection import Connection, Lost
from botharness.tools.mcp.definitions import Definition
from botharness.tools.mcp.store import Listed, Server

if TYPE_CHECKING:
    from botharness.tools.mcp.oauth import Account

SignIn = Literal["possible", "done"]

#: `npx` and `uvx` download a server the first time that they run it.
START_SECONDS = 90
CALL_SECONDS = 300


class Servers(Lifecycle):
    def __init__(
        self, db: Database, secrets: Secrets, clock: Clock, environment: Environment, events: Events, leases: Leases
    ) -> None:
        self._db = db
        self._secrets = secrets
        self._clock = clock
        self._environment = environment
        self._editing = asyncio.Lock()
        #: Each with its server's revision, until it has wholly ended.
        self._connections: dict[Connection, str] = {}
        self._accounts: dict[str, Account] = {}
        events.subscribe(store.ServersChanged, lambda _: leases.review())

    async def start(self) -> None:
        for server in self._db.read(store.every):
            if definition := self._stored(server):
                self._guard(definition)

    async def close(self) -> None:
        for connection in self._connections:
            connection.close()
        await asyncio.gather(*(connection.task for connection in self._connections))

    async def save(self, definitions: dict[str, Definition]) -> None:
        """A definition that has not changed keeps its connection and its saved approvals."""
        async with self._editing:
            existing = {server.name: server for server in self._db.read(store.every)}
            changed: list[Server] = []
            for name, definition in definitions.items():
                if name not in existing or self._stored(existing[name]) != definition:
                    summary = self._expand(definition).summary()
                    changed.append(server := Server(name, new_id(), shorten(self._secrets.redact(summary), 300)))
                    await self._secrets.save(server.secret, to_json(definition))
            await self._db.write(store.put, changed)
            for server in changed:
                if server.name in existing:
                    await self._forget(existing[server.name])

    async def remove(self, name: str) -> None:
        async with self._editing:
            await self._forget(await self._db.write(store.remove, name))

    async def tools(self, server: Server) -> list[Listed]:
        """Asks the server, starting it if need be. Listing has no effect, so it is safe to try twice."""
        if running := self._running(server):
            try:
                return await self._list(server, running)
            except Lost:
                pass  # It died or hung since it was last used.
        try:
            return await self._list(server, await self._connect(server))
        except (Lost, InvalidInput) as error:
            problem = self._tell(error)
            await self._db.write(store.record_contact, server, None, problem)
            raise Refusal(
                "mcp-unavailable",
                "The MCP server {name} is not available. {problem}",
                name=server.name,
                problem=problem,
            ) from error

    async def call(
        self, server: Server, tool: Listed, arguments: dict[str, Any], place_for: Callable[[str], Path]
    ) -> WithImages:
        """Never tried twice."""
        try:
            connection = await self._connect(server)
            return await connection.use(lambda link: link.call(tool, arguments, place_for), CALL_SECONDS)
        except Lost as error:
            message = f"The MCP server {server.name} failed during the call, which may have had its effect."
            raise Refusal("outcome-unknown", "{reason} {cause}", reason=message, cause=self._tell(error)) from error

    def sign_in_state(self, server: Server) -> SignIn | None:
        """None for a command, and for a server whose definition has its own token."""
        definition = self._stored(server)
        if not definition or not definition.url or "authorization" in map(str.lower, definition.headers):
            return None
        return "done" if self._secrets.get(server.tokens_secret) else "possible"

    async def account(self, server: Server) -> "Account":
        if not (definition := self._stored(server)) or not self.sign_in_state(server):
            raise InvalidInput("Only a server with a `url`, and no Authorization header, has a sign-in.")
        if server.revision not in self._accounts:
            oauth = await asyncio.to_thread(import_module, "botharness.tools.mcp.oauth")
            parts = self._expand(definition), self._secrets, server.tokens_secret, self._environment
            self._accounts.setdefault(server.revision, await asyncio.to_thread(oauth.Account, *parts))
        return self._accounts[server.revision]

    async def reconnect(self, server: Server) -> None:
        """After a sign-in or a sign-out. The server's row then says how that went."""
        self._disconnect(server)
        with suppress(Refusal):
            await self.tools(server)
        await self._db.write(lambda tx: tx.emit(store.ServersChanged()))

    async def _list(self, server: Server, connection: Connection) -> list[Listed]:
        listed = await connection.use(lambda link: link.tools(), START_SECONDS)
        tools = msgspec.json.decode(self._secrets.redact(to_json(listed)), type=list[Listed])
        if server.problem or tools != server.tools:
            await self._db.write(store.record_contact, server, tools, None)
        return tools

    def _running(self, server: Server) -> Connection | None:
        mine = (each for each, revision in self._connections.items() if revision == server.revision)
        return next((each for each in mine if each.usable), None)

    async def _connect(self, server: Server) -> Connection:
        account = await self.account(server) if self._secrets.get(server.tokens_secret) else None
        if running := self._running(server):
            return running
        definition = self._stored(server)
        if definition is None:
            raise Lost(Sentence("Its definition is not among this Profile's secrets. Paste it again in Settings."))
        connection = Connection(self._expand(definition), self._environment, self._clock, account)
        self._connections[connection] = server.revision
        connection.task.add_done_callback(lambda _: self._connections.pop(connection))
        return connection

    async def _forget(self, server: Server) -> None:
        try:
            await self._secrets.remove_under(server.secret)
        finally:
            self._accounts.pop(server.revision, None)
            self._disconnect(server)

    def _disconnect(self, server: Server) -> None:
        for connection, revision in self._connections.items():
            if revision == server.revision:
                connection.close()

    def _stored(self, server: Server) -> Definition | None:
        stored = self._secrets.get(server.secret)
        return msgspec.json.decode(stored, type=Definition) if stored else None

    def _expand(self, definition: Definition) -> Definition:
        self._guard(expanded := definition.expanded(self._environment))
        return expanded

    def _guard(self, definition: Definition) -> None:
        for credential in definition.credentials():
            if "${" not in credential:
                self._secrets.guard(credential)

    def _tell(self, error: Exception) -> str:
        return shorten_middle(self._secrets.redact(error.sentence if isinstance(error, Refusal) else str(error)), 800)
