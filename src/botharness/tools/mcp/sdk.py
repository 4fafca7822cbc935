"""All that touches the MCP SDK. It takes a second to import, so `connection` does that on a thread, on first use."""

import asyncio
import logging
import re
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2
import mcp_types as types
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.oauth import AuthorizationRequiredError
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from botharness import __version__
from botharness.core.connection_faults import cause_without_text
from botharness.core.errors import Refusal
from botharness.core.proxies import proxy_for
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten
from botharness.engine.sessions.toolbox import WithImages
from botharness.tools.mcp import results
from botharness.tools.mcp.definitions import Definition
from botharness.tools.mcp.oauth import Account
from botharness.tools.mcp.store import Listed

_LAUNCHER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py")))
#: What a server needs to find its programs and download its packages, and no provider's key.
_INHERITED = re.compile(
    r"PATH|HOME|TMPDIR|LANG|TZ|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|DOCKER_HOST|(LC|XDG)_\w+"
    r"|(?i:(http|https|all|no)_proxy)"
)
_LOG_TAIL_BYTES = 8192
_MAX_EVENT_BYTES = 32 * 1024 * 1024
_MAX_PAGES = 50
_READ_RESOURCE = Listed(
    "read_resource",
    "Read a resource of this server, such as a document or a file. Without `uri`, list them.",
    {"type": "object", "properties": {"uri": {"type": "string"}}},
    read_only=True,
    reads_resources=True,
)

# They log URLs and whatever a server prints, either of which may hold a key. Failures reach the caller anyway.
for _library in ("mcp", "httpx2"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class Link:
    """A session with one server. Enter and leave `opened` in the same task."""

    def __init__(self, definition: Definition, environment: Mapping[str, str], account: Account | None) -> None:
        self._account = account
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

    async def tools(self) -> list[Listed]:
        """With one of ours that reads its resources, if it has any."""
        tools = []
        for each in await _every(self._client.list_tools, "tools") if self._client.server_capabilities.tools else ():
            read_only = bool(each.annotations and each.annotations.read_only_hint)
            tools.append(Listed(each.name, each.description or "", each.input_schema, read_only))
        if all(each.name != _READ_RESOURCE.name for each in tools) and await self._resources(pages=1):
            tools.append(_READ_RESOURCE)
        return tools

    async def call(self, tool: Listed, arguments: dict[str, Any], place_for: results.PlaceFor) -> WithImages:
        """Raises `Refusal` when the server says no, and anything else when it could not be heard."""
        try:
            if tool.reads_resources:
                return await self._read_resource(str(arguments.get("uri") or ""), place_for)
            result = await self._client.call_tool(tool.name, arguments)
        except MCPError as error:
            if error.code == types.CONNECTION_CLOSED or self._status >= 500:
                raise
            raise Refusal("mcp-tool-error", error.message) from error
        content = await asyncio.to_thread(results.shown, result.content, result.structured_content, place_for)
        if result.is_error:
            raise Refusal("mcp-tool-error", content.text)
        return content

    def explain(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if self._account and isinstance(error, AuthorizationRequiredError):
            self._account.challenge = error.challenge
            return Sentence("Its sign-in has ended, or allows too little. Sign in again, in Settings > MCP servers.")
        if self._status in (401, 403):
            return Sentence(
                "HTTP status {status}. Sign in, in Settings > MCP servers, or put a valid token in `headers`.",
                status=self._status,
            )
        if self._status >= 300:
            return f"HTTP status {self._status}. Check `url` and `type`."
        cause = str(error.__cause__ or error) or cause_without_text(error).capitalize()
        log = self._log.decode(errors="replace").strip()
        return f"{cause.rstrip('.')}." + (f" Its last output:\n{log}" if log else "")

    async def _read_resource(self, uri: str, place_for: results.PlaceFor) -> WithImages:
        if not uri:
            return WithImages("\n".join(await self._resources()) or "It has no resources.", ())
        result = await self._client.read_resource(uri)
        return await asyncio.to_thread(results.shown, result.contents, None, place_for)

    async def _resources(self, pages: int = _MAX_PAGES) -> list[str]:
        """A line for each resource and each template. A server may refuse to list either kind."""
        found = []
        if self._client.server_capabilities.resources:
            with suppress(MCPError, ValueError):
                found += [(each.uri, each) for each in await _every(self._client.list_resources, "resources", pages)]
            with suppress(MCPError, ValueError):
                templates = await _every(self._client.list_resource_templates, "resource_templates", pages)
                found += [(each.uri_template, each) for each in templates]
        return [one_line(f"{uri} ({each.name}) {shorten(each.description or '', 200)}") for uri, each in found]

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
            auth=self._account.auth if self._account else None,
            timeout=httpx2.Timeout(None, connect=15),
            event_hooks={"response": [note_status]},
        )
        stack.push_async_callback(http.aclose)
        if self._definition.transport == "sse":
            return sse_client(url, httpx_client_factory=lambda *_, **__: http, max_sse_event_size=_MAX_EVENT_BYTES)
        return streamable_http_client(url, http_client=http, max_sse_event_size=_MAX_EVENT_BYTES)


async def _every(fetch: Callable[..., Awaitable[Any]], field: str, pages: int = _MAX_PAGES) -> list[Any]:
    found: list[Any] = []
    cursor = None
    for _ in range(pages):
        page = await fetch(cursor=cursor)
        found += getattr(page, field)
        if not (cursor := page.next_cursor):
            break
    return found
