"""All that touches the MCP SDK. It takes a second to import, so `connection` does that on a thread, on first use."""

import asyncio
import base64
import logging
import re
import socket
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2
import mcp_types as types
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from botharness import __version__
from botharness.core.errors import Refusal
from botharness.core.proxies import proxy_for
from botharness.core.records import to_json
from botharness.engine.sessions.toolbox import WithImages
from botharness.models.interface import Image, ToolSpec
from botharness.tools.mcp.definitions import Definition

_LAUNCHER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py")))
#: What a server needs to find its programs and download its packages, and no provider's key.
_INHERITED = re.compile(
    r"PATH|HOME|TMPDIR|LANG|TZ|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|DOCKER_HOST|(LC|XDG)_\w+"
    r"|(?i:(http|https|all|no)_proxy)"
)
_LOG_TAIL_BYTES = 8192
_MAX_EVENT_BYTES = 32 * 1024 * 1024
_MAX_TOOL_PAGES = 50
_MAX_IMAGES = 8
_MAX_IMAGE_BYTES = 3_750_000
#: What every provider takes. One that is sent anything else refuses each later request of the Session too.
_IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF.{4}WEBP",
}

# They log URLs and whatever a server prints, either of which may hold a key. Failures reach the caller anyway.
for _library in ("mcp", "httpx2"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class Link:
    """A session with one server. Enter and leave `opened` in the same task."""

    def __init__(self, definition: Definition, environment: Mapping[str, str]) -> None:
        self._definition = definition
        self._environment = environment
        self._log = b""
        self._status = 200

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            transport = self._stdio(stack) if self._definition.transport == "stdio" else await self._http(stack)
            identity = types.Implementation(name="BotHarness", version=__version__)
            # A result that departs from its schema is still worth reading, once the call has had its effect.
            client = Client(transport, client_info=identity, cache=None, validate_tool_results=False)
            self._client = await stack.enter_async_context(client)
            yield

    async def tools(self) -> list[ToolSpec]:
        specs: list[ToolSpec] = []
        cursor = None
        for _ in range(_MAX_TOOL_PAGES if self._client.server_capabilities.tools else 0):
            page = await self._client.list_tools(cursor=cursor)
            specs += [ToolSpec(each.name, each.description or "", each.input_schema) for each in page.tools]
            if not (cursor := page.next_cursor):
                break
        return specs

    async def call(self, tool: str, arguments: dict[str, Any]) -> WithImages:
        """Raises `Refusal` when the server says no, and anything else when it could not be heard."""
        try:
            result = await self._client.call_tool(tool, arguments)
        except MCPError as error:
            if error.code == types.CONNECTION_CLOSED or self._status >= 500:
                raise
            raise Refusal("mcp-tool-error", error.message) from error
        content = _content(result)
        if result.is_error:
            raise Refusal("mcp-tool-error", content.text)
        return content

    def explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self._status in (401, 403):
            return f"HTTP status {self._status}. Put a valid token in `headers`; OAuth sign-in is not supported."
        if self._status >= 300:
            return f"HTTP status {self._status}. Check `url` and `type`."
        cause = str(error.__cause__ or error) or type(error).__name__
        log = self._log.decode(errors="replace").strip()
        return f"{cause.rstrip('.')}." + (f" Its last output:\n{log}" if log else "")

    def _stdio(self, stack: AsyncExitStack) -> Any:
        ours, theirs = map(stack.enter_context, socket.socketpair())
        ours.setblocking(False)

        def keep_log() -> None:
            with suppress(OSError):
                self._log = (self._log + ours.recv(1 << 16))[-_LOG_TAIL_BYTES:]

        loop = asyncio.get_running_loop()
        loop.add_reader(ours.fileno(), keep_log)
        stack.callback(loop.remove_reader, ours.fileno())
        inherited = {name: value for name, value in self._environment.items() if _INHERITED.fullmatch(name)}
        program, *arguments = *_LAUNCHER, *self._definition.command
        # Not where the Host was started: a Bot may write there, and `npx` and `python -m` run what they find.
        folder = Path.home() / self._definition.cwd
        if not folder.is_dir():
            raise NotADirectoryError(f"Its `cwd`, {folder}, is not a folder")
        server = StdioServerParameters(
            command=program, args=arguments, env=inherited | self._definition.env, cwd=folder
        )
        return stdio_client(server, errlog=stack.enter_context(theirs.makefile("w")))

    async def _http(self, stack: AsyncExitStack) -> Any:
        url = self._definition.url

        async def note_status(response: httpx2.Response) -> None:
            # A streamable server may refuse the optional GET and DELETE.
            if response.request.method == "POST" or self._definition.transport == "sse":
                self._status = response.status_code

        # It reads the certificate store.
        transport = await asyncio.to_thread(httpx2.AsyncHTTPTransport, proxy=proxy_for(url, self._environment))
        http = httpx2.AsyncClient(
            transport=transport,
            headers=self._definition.headers,
            timeout=httpx2.Timeout(None, connect=15),
            event_hooks={"response": [note_status]},
        )
        stack.push_async_callback(http.aclose)
        if self._definition.transport == "sse":
            return sse_client(url, httpx_client_factory=lambda *_, **__: http, max_sse_event_size=_MAX_EVENT_BYTES)
        return streamable_http_client(url, http_client=http, max_sse_event_size=_MAX_EVENT_BYTES)


def _content(result: types.CallToolResult) -> WithImages:
    lines: list[str] = []
    images: list[Image] = []
    for block in result.content:
        match block:
            case types.TextContent():
                lines.append(block.text)
            case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
                lines.append(f"[{resource.uri}]\n{resource.text}")
            case types.ResourceLink():
                lines.append(f"[{block.name}: {block.uri}]")
            case types.ImageContent() if len(images) < _MAX_IMAGES and (image := _image(block.data)):
                images.append(image)
                lines.append(f"[Image {len(images)}]")
            case _:
                lines.append(f"[Left out: {block.type} content that cannot be shown.]")
    # A server that gives both repeats the structure as text.
    if result.structured_content is not None and not any(block.type == "text" for block in result.content):
        lines.append(to_json(result.structured_content))
    return WithImages("\n".join(lines) or "Done, with no output.", tuple(images))


def _image(encoded: str) -> Image | None:
    with suppress(ValueError):
        data = base64.b64decode(encoded)
        for media_type, signature in _IMAGE_SIGNATURES.items():
            if re.match(signature, data) and len(data) <= _MAX_IMAGE_BYTES:
                return Image(media_type, data)
    return None
