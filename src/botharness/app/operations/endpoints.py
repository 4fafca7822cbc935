"""The diagnostics bundle's way to a browser."""

import asyncio

import msgspec
from aiohttp import web

from botharness.app.operations.report import Reporter
from botharness.core.endpoints import Endpoint, Endpoints
from botharness.core.profile import Profile
from botharness.core.sentences import plain
from botharness.core.services import Environment
from botharness.core.transfers import download_headers


class DiagnosticsEndpoints(Endpoints):
    def __init__(self, profile: Profile, environment: Environment, reporter: Reporter) -> None:
        self._profile = profile
        self._environment = environment
        self._reporter = reporter

    def endpoints(self) -> list[Endpoint]:
        about = "Versions, counts and the log, with no secret and no message."
        return [Endpoint("GET", "/api/botharness/diagnostics", self._download, about=about, gives="application/zip")]

    async def _download(self, _: web.Request) -> web.Response:
        from botharness.app.operations.diagnostics import FILE_NAME, bundle

        report = msgspec.to_builtins(self._reporter.report(), enc_hook=plain)
        content = await asyncio.to_thread(bundle, self._profile, self._environment, report)
        return web.Response(body=content, headers=download_headers(FILE_NAME, "application/zip"))
