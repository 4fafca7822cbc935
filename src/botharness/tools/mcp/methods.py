import asyncio

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.services import Environment
from botharness.core.transaction import Reader, Transaction
from botharness.tools.mcp import pasting, store
from botharness.tools.mcp.servers import Servers, SignIn
from botharness.tools.mcp.sign_in import SignIns


class McpServer(Record, frozen=True):
    name: str
    #: Its command or its origin, without credentials.
    summary: str
    enabled_for: list[Slug]
    trusts_read_only: bool
    #: Those of its tools that it calls read-only.
    read_only_tools: list[str]
    #: Absent until it has been reached once.
    tools: list[str] | None = None
    #: Why it could not be reached, the last time that it was tried.
    problem: str | None = None
    #: Absent where OAuth does not apply.
    sign_in: SignIn | None = None


class McpServers(Record, frozen=True):
    servers: list[McpServer]


class McpSaved(Record, frozen=True):
    names: list[str]
    #: Fields that have no effect here, as `server.field`.
    ignored: list[str]


class McpTested(Record, frozen=True):
    tools: list[str]


class McpSignIn(Record, frozen=True):
    url: str


@method
def mcp_servers(db: Reader, servers: Servers, /) -> McpServers:
    """Every MCP server, by name. Never the values of its `env` or `headers`."""
    return McpServers(
        [
            McpServer(
                name=each.name,
                summary=each.summary,
                enabled_for=store.bots_with(db, each.name),
                trusts_read_only=each.trusts_read_only,
                read_only_tools=[tool.name for tool in each.tools or () if tool.read_only],
                tools=None if each.tools is None else [tool.name for tool in each.tools],
                problem=each.problem,
                sign_in=servers.sign_in_state(each),
            )
            for each in store.every(db)
        ]
    )


@method
async def mcp_servers_save(servers: Servers, environment: Environment, /, config: str) -> McpSaved:
    """Adds the servers in the text of an `mcpServers` JSON, replacing those of the same name. Starts none of them."""
    pasted = await asyncio.to_thread(pasting.parse, config, environment)
    await servers.save({each.name: each.definition for each in pasted})
    return McpSaved([each.name for each in pasted], [f"{each.name}.{key}" for each in pasted for key in each.ignored])


@method
async def mcp_server_test(db: Database, servers: Servers, /, name: str) -> McpTested:
    """Starts a server or connects to it, and lists its tools. Fails with `mcp-unavailable` and the cause."""
    return McpTested([tool.name for tool in await servers.tools(db.read(store.get, name))])


@method
async def mcp_server_remove(servers: Servers, /, name: str) -> None:
    """Stops a server, takes it from every Bot, and deletes its definition."""
    await servers.remove(name)


@method
def mcp_server_enable(tx: Transaction, /, slug: Slug, name: str, enabled: bool) -> None:
    """Gives a Bot and its Assignments a server's tools, or takes them away, with their calls, cards and saved rules."""
    store.set_enabled(tx, slug, name, enabled)


@method
def mcp_server_trust(tx: Transaction, /, name: str, read_only: bool) -> None:
    """Lets the tools that a server calls read-only, and its resources, run without approval, until it is changed."""
    store.set_trust(tx, name, read_only)


@method
async def mcp_server_sign_in(db: Database, sign_ins: SignIns, /, name: str) -> McpSignIn:
    """Begins an OAuth sign-in. Open `url` in a browser, which the server then sends back to the Host."""
    return McpSignIn(await sign_ins.begin(db.read(store.get, name)))


@method
async def mcp_server_sign_in_finish(sign_ins: SignIns, /, address: str) -> None:
    """Finishes a sign-in with the address that the browser was sent back to, if it could not reach the Host there."""
    await sign_ins.finish(address)


@method
async def mcp_server_sign_out(db: Database, servers: Servers, /, name: str) -> None:
    """Deletes a server's OAuth tokens, and asks it to revoke them."""
    server = db.read(store.get, name)
    await (await servers.account(server)).sign_out()
    await servers.reconnect(server)
