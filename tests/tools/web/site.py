"""A web site on loopback."""

import json
from contextlib import asynccontextmanager

from aiohttp import web


class Site:
    def __init__(self):
        self.pages = {}
        self.requests = []

    def page(self, path, body=b"", content_type="text/plain", status=200, **headers):
        """Returns its URL."""
        body = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
        self.pages[path] = {"body": body, "status": status, "headers": {"Content-Type": content_type, **headers}}
        return self.url + path

    @asynccontextmanager
    async def serving(self):
        runner = web.ServerRunner(web.Server(self._answer), shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.port = runner.addresses[0][1]
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"
        yield self
        await runner.cleanup()

    async def _answer(self, request):
        self.requests.append((request, b"" if request.method == "CONNECT" else await request.read()))
        page = self.pages.get(request.path, {"status": 404})
        return await page(request) if callable(page) else web.Response(**page)
