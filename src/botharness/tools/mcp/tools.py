from functools import partial
from typing import Any

import msgspec

from botharness.bots.identity.store import Slug
from botharness.core.arguments import as_object, fixed
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.tool import tool
from botharness.core.transaction import Reader
from botharness.engine.files.leases import Leases
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import UNKNOWN_TOOL, ToolCall, WithImages
from botharness.engine.sessions.waits import Approval
from botharness.tools.browser.downloads import Downloads
from botharness.tools.mcp import names, store
from botharness.tools.mcp.servers import Servers
from botharness.tools.mcp.store import Server


@tool(family="mcp", effects=True, listed=False)
async def mcp_call(
    call: ToolCall,
    db: Database,
    servers: Servers,
    approver: Approver,
    sites: Sites,
    leases: Leases,
    downloads: Downloads,
    /,
    server: str,
    tool: str,
    arguments: dict[str, Any] | None = None,
) -> WithImages:
    """Run a tool of an MCP server that the Human enabled for you. The Human may first be asked to allow it."""
    slug, arguments = Slug(call.session.owner), arguments or {}
    name = db.read(_meant, slug, server.removeprefix(names.PREFIX))
    # Listing first spares the Human a card for a tool that is not there, and replaces a server that died while idle.
    known = await servers.tools(db.read(_enabled, slug, name))
    called = names.declared(name, tool)
    if not (found := next((each for each in known if names.declared(name, each.name) == called), None)):
        listed = ", ".join(each.name for each in known)
        raise Refusal(UNKNOWN_TOOL, f"The MCP server {name} has no tool {tool!r}. It has: {listed}.")
    tool, arguments = found.name, fixed(arguments, as_object(found.parameters))
    current = db.read(_enabled, slug, name)  # The Human may have changed it while it started.
    approval = Approval(
        action=Sentence("run {tool} on the MCP server {name}", tool=tool, name=name),
        detail=msgspec.json.format(msgspec.json.encode(arguments, order="sorted")).decode(),
        format="json",
        scope=f"mcp:{current.revision}:{tool}",
        scope_label=Sentence("{tool} on the MCP server {name}", tool=tool, name=name),
    )
    if not (current.trusts_read_only and found.read_only):
        approver.require(call, approval)
    async with (
        leases.holding(lambda: db.read(store.is_held, slug, revision=current.revision)),
        sites.writing(call.session),
    ):
        return await servers.call(current, found, arguments, partial(downloads.place_for, slug))


def _meant(db: Reader, slug: Slug, name: str) -> str:
    """A server may be declared under another name than its own."""
    return next((each for each in store.enabled_for(db, slug) if names.of_server(each) == names.of_server(name)), name)


def _enabled(db: Reader, slug: Slug, name: str) -> Server:
    enabled = store.enabled_for(db, slug)
    if name not in enabled:
        raise Refusal(
            "mcp-not-enabled",
            f"No MCP server {name!r} is enabled for you. You have: {', '.join(enabled) or 'none'}. "
            "The Human can enable one in your settings.",
        )
    return store.get(db, name)
