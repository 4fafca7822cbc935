from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import EVERY_ROLE
from botharness.tools.mcp import store, tools
from botharness.tools.mcp.owner import OWNER
from botharness.tools.mcp.servers import Servers
from botharness.tools.mcp.sign_in import SignIns
from botharness.tools.mcp.source import McpBriefer, McpTools

FEATURE = Feature(
    title="MCP servers",
    migrations=store.MIGRATIONS,
    services=[Servers, SignIns, McpTools, McpBriefer],
    tools={tools: EVERY_ROLE},
    owner=OWNER,
)
