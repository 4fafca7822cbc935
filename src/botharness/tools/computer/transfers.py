"""The desktop's home folder, out and in, as a `.tar.gz`. `tar` runs inside, so no archive can write to the Host."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from aiohttp import web

from botharness.core.database import Database
from botharness.core.endpoints import Endpoint, Endpoints, success
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.records import Empty
from botharness.core.transfers import PIECE_BYTES, download_headers, uploaded
from botharness.tools.computer.supervisor import Supervisor
from botharness.tools.gui import store as gui

if TYPE_CHECKING:
    from botharness.tools.computer.enclosure import Child

PATH = "/api/botharness/computer/files"
_GZIP = "application/gzip"
#: Nothing is removed until the whole archive has been unpacked.
_IMPORT = """
set -e
new=$(mktemp -d ./.import.XXXXXX)
discard() { chmod -R u+rwx "$1"; rm -rf "$1"; }
tar -xzf - --no-same-owner -C "$new" || { discard "$new"; exit 2; }
chmod u+rwx "$new"
old=$(mktemp -d ./.import.XXXXXX)
find . -mindepth 1 -maxdepth 1 -type d -exec chmod u+w {} +
find . -mindepth 1 -maxdepth 1 ! -path "$new" ! -path "$old" -exec mv -t "$old" {} +
find "$new" -mindepth 1 -maxdepth 1 -type d -exec chmod u+w {} +
find "$new" -mindepth 1 -maxdepth 1 -exec mv -t . {} +
rmdir "$new"
discard "$old"
"""


class ComputerTransfers(Endpoints):
    def __init__(self, db: Database, supervisor: Supervisor) -> None:
        self._db = db
        self._supervisor = supervisor

    def endpoints(self) -> list[Endpoint]:
        export = "Stops the Computer's desktop, and gives its home folder as a .tar.gz."
        replace = "Stops the Computer's desktop, and replaces its home folder with the contents of a .tar.gz."
        return [
            Endpoint("GET", PATH, self._export, about=export, gives=_GZIP),
            Endpoint("POST", PATH, self._import, about=replace, takes=_GZIP, gives=Empty),
        ]

    async def _export(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers=download_headers("botharness-computer.tar.gz", _GZIP))
        async with self._inside("tar", "-czf", "-", ".") as tar:
            with suppress(ConnectionError):
                while piece := await tar.stdout.read(PIECE_BYTES):
                    await response.prepare(request)
                    await response.write(piece)
                if await tar.process.wait():
                    if not response.prepared:
                        raise Refusal("computer-failed", "The export failed: {cause}", cause=await tar.complaint())
                    if request.transport:  # So that a part is not saved as if it were the whole.
                        request.transport.abort()
        return response

    async def _import(self, request: web.Request) -> web.Response:
        async with self._inside("sh", "-c", _IMPORT) as tar:
            # If either side stops early, tar says so.
            with suppress(ConnectionError, InvalidInput):
                async for piece in uploaded(request):
                    if tar.stdin.is_closing():
                        break
                    tar.stdin.write(piece)
                    await tar.stdin.drain()
            tar.stdin.close()
            if code := await asyncio.shield(tar.process.wait()):
                if code == 2:
                    raise InvalidInput(
                        "That is not a complete .tar.gz archive, or the disk is full. Nothing was changed."
                    )
                raise Refusal("computer-failed", "The import failed: {cause}", cause=await tar.complaint())
            # It may now hold sign-ins that no approval was given for.
            await self._db.write(gui.revoke, "computer")
        return success({})

    @asynccontextmanager
    async def _inside(self, *argv: str) -> AsyncIterator["Child"]:
        provider = await self._supervisor.provider(self._supervisor.target)
        from botharness.tools.computer.virtual import Virtual

        if not isinstance(provider, Virtual):
            raise InvalidInput("The Host's own desktop has no export or import.")
        async with self._supervisor.stopped(), provider.enclosure.run(argv) as child:
            yield child
