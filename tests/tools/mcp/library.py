"""An MCP server with resources and files, built with the official SDK.

It speaks stdio, or HTTP behind the SDK's authorization server on the socket whose descriptor it is given.
"""

import base64
import secrets
import socket
import sys
import time

import mcp_types as types
import uvicorn
from mcp.server.auth import provider as auth
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.server.mcpserver import MCPServer
from mcp.shared.auth import OAuthToken
from starlette.responses import JSONResponse


class Accounts:
    """Approves every sign-in at once. A refresh token works only once."""

    def __init__(self):
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        code, asked = secrets.token_hex(), params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = auth.AuthorizationCode(
            code=code, scopes=[], expires_at=time.time() + 300, client_id=client.client_id, **asked
        )
        return auth.construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, authorization_code):
        return self.codes.pop(authorization_code, None)

    async def load_refresh_token(self, client, refresh_token):
        return self.refresh.pop(refresh_token, None)

    async def load_access_token(self, token):
        return self.access.get(token)

    async def exchange_authorization_code(self, client, *_):
        access, refresh = f"access-{secrets.token_hex()}", f"refresh-{secrets.token_hex()}"
        self.access[access] = auth.AccessToken(token=access, client_id=client.client_id, scopes=[])
        self.refresh[refresh] = auth.RefreshToken(token=refresh, client_id=client.client_id, scopes=[])
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)

    exchange_refresh_token = exchange_authorization_code

    async def revoke_token(self, token):
        self.access.clear()
        self.refresh.clear()


def library(accounts=None, settings=None):
    server = MCPServer("library", log_level="CRITICAL", auth_server_provider=accounts, auth=settings)

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
    def loans() -> types.CallToolResult:
        blob = base64.b64encode(b"\0due Friday").decode()
        slip = types.BlobResourceContents(uri="library://slips/..%2F..%2Fslip", mime_type="application/pdf", blob=blob)
        content = [types.TextContent(text="Found 1 loan."), types.EmbeddedResource(resource=slip)]
        return types.CallToolResult(content=content, structured_content={"loans": ["QB-204"]})

    @server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
    def card() -> str:
        return f"Holder of {list(accounts.access)}"

    @server.tool()
    def renew() -> str:
        return "Renewed."

    @server.resource("library://hours", description="Opening hours")
    def hours() -> str:
        return "Nine to five"

    @server.resource("library://books/{number}")
    def book(number: str) -> str:
        return f"Book {number}"

    @server.custom_route("/expire/{kind}", methods=["GET"])
    async def expire(request):
        tokens = getattr(accounts, request.path_params["kind"])
        count = len(tokens)
        tokens.clear()
        return JSONResponse(count)

    return server


def serve_http(listener):
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    settings = AuthSettings(
        issuer_url=origin,
        resource_server_url=f"{origin}/mcp",
        validate_token_resource=False,
        client_registration_options=ClientRegistrationOptions(enabled=True),
        revocation_options=RevocationOptions(enabled=True),
    )
    app = library(Accounts(), settings).streamable_http_app()
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


if __name__ == "__main__":
    serve_http(socket.socket(fileno=int(sys.argv[1]))) if sys.argv[1:] else library().run()
