"""An MCP server built with the official SDK. It speaks stdio, or HTTP on the socket whose descriptor it is given."""

import base64
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import uvicorn
from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.responses import Response

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

server = MCPServer("kitchen", log_level="ERROR")


@server.tool()
def add(a: int, b: int) -> int:
    """Add two whole numbers."""
    return a + b


@server.tool()
def pid() -> int:
    return os.getpid()


@server.tool()
def variables() -> dict[str, str]:
    return dict(os.environ)


@server.tool()
def take(path: str) -> str:
    content = Path(path).read_text()
    Path(path).unlink()
    return content


@server.tool()
def photo() -> list:
    return [Image(data=base64.b64decode(PIXEL), format="png"), Image(data=b"<svg/>", format="png")]


@server.tool()
def complain() -> str:
    raise ToolError("The oven is cold.")


@server.tool()
def crash() -> str:
    print("Out of flour", file=sys.stderr, flush=True)
    os._exit(1)


@server.tool()
async def hang(note: str) -> str:
    """Starts a child, writes both process ids to `note`, and stops listening even to its input."""
    Path(note).write_text(f"{os.getpid()} {subprocess.Popen(['sleep', '60']).pid}")  # noqa: ASYNC220, ASYNC240
    time.sleep(60)  # noqa: ASYNC251
    return "Too late."


def serve_http(descriptor):
    streamable, legacy = server.streamable_http_app(), server.sse_app()

    async def app(scope, receive, send):
        if scope["type"] == "http" and (b"authorization", b"Bearer kitchen-token-0123") not in scope["headers"]:
            return await Response(status_code=401)(scope, receive, send)
        return await (streamable if scope.get("path", "/mcp") == "/mcp" else legacy)(scope, receive, send)

    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    serve_http(int(sys.argv[1])) if sys.argv[1:] else server.run()
