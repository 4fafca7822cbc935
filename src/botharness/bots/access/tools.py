from botharness.bots.access import grants
from botharness.bots.access.grants import Grant
from botharness.bots.identity.store import Slug
from botharness.core.tool import tool
from botharness.core.transaction import Reader
from botharness.engine.sessions.toolbox import ToolCall


@tool(family="grants")
def list_workspace_grants(db: Reader, call: ToolCall, /) -> list[Grant]:
    """List the folders that the Human has granted you."""
    return grants.active(db, Slug(call.session.owner))
