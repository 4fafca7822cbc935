"""Takes the Human to a server's sign-in page, and receives them when it sends them back."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from aiohttp import web

from botharness.core.database import Database
from botharness.core.endpoints import Endpoint, Endpoints, OwnAddress
from botharness.core.errors import InvalidInput, Refusal
from botharness.tools.mcp import store
from botharness.tools.mcp.servers import Servers
from botharness.tools.mcp.store import Server

#: The SDK fills in the variable, which gives each authorization server an address of its own.
_PATH = "/mcp/signed-in/{issuer_hash}"


class SignIns(Endpoints):
    def __init__(self, db: Database, servers: Servers, own: OwnAddress) -> None:
        self._db = db
        self._servers = servers
        self._origin = own.public_url or f"http://127.0.0.1:{own.port}"
        #: By the `state` of each sign-in that is under way.
        self._begun: dict[str, Server] = {}

    def endpoints(self) -> Sequence[Endpoint]:
        # A browser that comes from another site sends no cookie. The `state` shows who began the sign-in.
        about = "Where an MCP server's sign-in page sends the browser back to."
        query = ("state", "code?")
        return [Endpoint("GET", _PATH, self._returned, public=True, about=about, query=query, gives="text/plain")]

    async def begin(self, server: Server) -> str:
        request = await (await self._servers.account(server)).begin(self._origin.rstrip("/") + _PATH)
        self._begun[request.state] = server
        return request.url

    async def finish(self, address: str) -> Server:
        address, server = address.strip(), None
        with suppress(ValueError, KeyError):
            server = self._begun.pop(parse_qs(urlsplit(address).query)["state"][0])
        if server is None or self._db.read(store.get, server.name).revision != server.revision:
            raise InvalidInput("That address belongs to no sign-in that is under way. Choose Sign in again.")
        await (await self._servers.account(server)).finish(address)
        await self._servers.reconnect(self._db.read(store.get, server.name))
        return server

    async def _returned(self, request: web.Request) -> web.Response:
        try:
            server = await self.finish(self._origin.rstrip("/") + request.raw_path)
        except Refusal as refusal:
            return web.Response(text=f"Not signed in. {refusal.message}")
        return web.Response(text=f"Signed in to {server.name}. You can close this tab.")
