"""The routes, and the checks that every request passes first."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from botharness.app.server import openapi, origins
from botharness.app.server.auth import Gate
from botharness.app.server.bridge import MAX_CALL_BYTES, PREFIX, Bridge, failure
from botharness.app.server.stream import Streams
from botharness.core.database import Database
from botharness.core.endpoints import REDIRECT, Endpoint, Endpoints, OwnAddress, json_response
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.services import Services

_STATIC = Path(__file__).with_name("static")
#: Scripts and styles; the manifest and icons, which a browser asks for without its cookie.
_FOLDERS = ("assets", "app")
_SHUTDOWN_SECONDS = 1
#: For a refusal that an endpoint raises. The bridge answers its own with 200.
_STATUSES = {"not-found": 404, "too-large": 413, "storage-unavailable": 503}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; media-src blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(services: Services, bridge: Bridge) -> web.Application:
    db, gate, streams, own = services[Database], services[Gate], services[Streams], services[OwnAddress]

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if reason := origins.foreign_reason(request, own, extensions=request.match_info.route in for_extensions):
            return failure(Refusal("forbidden", reason), status=403)
        if gate.is_signed_in(request):
            try:
                with gate.serving(request):
                    return await handler(request)
            except Refusal as refusal:
                return failure(refusal, status=_STATUSES.get(refusal.code, 400))
            except (web.HTTPNotFound, web.HTTPBadRequest) as error:
                code = "not-found" if error.status == 404 else "invalid-input"
                return failure(Refusal(code, error.text or error.reason), status=error.status)
        route = request.match_info.route
        if route in public or route.resource in public:
            # A public route that knows no such address must look like any other unknown one.
            with suppress(web.HTTPNotFound):
                return await handler(request)
        advice = Sentence("Run `botharness` for a login link, or send the Profile's token as a Bearer token.")
        return failure(Refusal("unauthorized", "Not signed in. {advice}", advice=advice), status=401)

    async def health(_: web.Request) -> web.Response:
        return web.Response(status=503, text="unavailable") if db.recovery else web.Response(text="ok")

    async def login(request: web.Request) -> web.Response:
        response = web.Response(status=303, headers={"Location": "/?link=spent"})
        gate.redeem(request.query.get("code", ""), response, secure=origins.is_encrypted(request, own))
        return response

    async def page(request: web.Request) -> web.StreamResponse:
        """The app holds no data, and explains how to sign in, so it is the body of the 401 too."""
        is_known = gate.has_cookie(request) or gate.is_signed_in(request)
        return web.FileResponse(_STATIC / "index.html", status=200 if is_known else 401)

    async def describe(_: web.Request) -> web.Response:
        return json_response(await asyncio.to_thread(openapi.document, bridge.methods, endpoints))

    async def end_streams(_: web.Application) -> None:
        streams.disconnect_all()

    health_about = "200 once messages are accepted, and 503 in recovery mode."
    login_about = "Trades a login link's code for a cookie, and redirects to the web app."
    endpoints = [
        Endpoint("GET", "/", page, public=True, about="The web app.", gives="text/html"),
        Endpoint("GET", "/healthz", health, public=True, about=health_about, gives="text/plain"),
        Endpoint("GET", "/login", login, public=True, about=login_about, query=["code"], gives=REDIRECT),
        Endpoint("GET", f"{PREFIX}/openapi.json", describe, about="This document."),
        *(endpoint for source in services[list[Endpoints]] for endpoint in source.endpoints()),
    ]
    app = web.Application(middlewares=[guard], client_max_size=MAX_CALL_BYTES)
    app.router.add_post(PREFIX + "/{method}", bridge.handle)
    app.router.add_get(PREFIX + "/stream", streams.handle, allow_head=False)
    # Uptime monitors ask with HEAD. Not so for /login, whose link a preview would use up.
    public: list[object] = [app.router.add_head("/", page), app.router.add_head("/healthz", health)]
    public += (app.router.add_static(f"/{name}", _STATIC / name) for name in _FOLDERS if (_STATIC / name).is_dir())
    for_extensions: list[object] = []
    for endpoint in endpoints:
        route = app.router.add_route(endpoint.verb, endpoint.path, endpoint.handler)
        if endpoint.public:
            public.append(route)
        if endpoint.for_extension:
            for_extensions.append(route)
    app.on_response_prepare.append(_add_headers)
    app.on_shutdown.append(end_streams)
    return app


@asynccontextmanager
async def serving(app: web.Application, listener: socket.socket) -> AsyncIterator[None]:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Server"] = "BotHarness"
    if "Service-Worker" in request.headers and request.path.startswith("/assets/"):
        response.headers["Service-Worker-Allowed"] = "/"
    is_named_by_hash = request.path.startswith("/assets/") and response.status == 200
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if is_named_by_hash else "no-store"
