"""The routes that carry a zip or a transcript. None holds a whole one in memory."""

import asyncio
from collections.abc import Sequence

import msgspec
from aiohttp import web

from botharness.bots.identity import store as bots
from botharness.chat.messaging.records import ChannelId
from botharness.core.database import Database
from botharness.core.endpoints import Endpoint, Endpoints, success
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.profile import Profile
from botharness.core.staging import staging
from botharness.core.transfers import body_of, download_headers, send_file, uploaded
from botharness.data.sharing.records import MAX_BYTES, Choice, Imported, file_name
from botharness.data.sharing.service import Sharing

_PREFIX = "/api/botharness/share"


class SharingEndpoints(Endpoints):
    def __init__(self, db: Database, profile: Profile, sharing: Sharing) -> None:
        self._db = db
        self._profile = profile
        self._sharing = sharing

    def endpoints(self) -> Sequence[Endpoint]:
        return [
            Endpoint(
                "POST",
                f"{_PREFIX}/export",
                self._export,
                about="The chosen parts of a Bot, as a zip.",
                takes=Choice,
                gives="application/zip",
            ),
            Endpoint(
                "POST",
                f"{_PREFIX}/import",
                self._import,
                about="Creates a Bot from a zip.",
                query=("name?", "fileName?"),
                takes="application/zip",
                gives=Imported,
            ),
            Endpoint(
                "GET",
                f"{_PREFIX}/channel",
                self._channel,
                about="A Channel's transcript. `format` is `ndjson`, the default, or `markdown`.",
                query=("channelId", "format?"),
                gives="application/x-ndjson, text/markdown",
            ),
        ]

    async def _export(self, request: web.Request) -> web.StreamResponse:
        try:
            choice = msgspec.json.decode(await body_of(request, request.client_max_size), type=Choice)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InvalidInput("The body must be JSON that says what to export: {cause}.", cause=error) from error
        name = self._db.read(bots.get, choice.slug).identity.display_name
        async with staging(self._profile) as folder:
            packer = await self._sharing.packer(choice.slug)
            await asyncio.to_thread(packer.pack, choice, file := folder / "bot.zip")
            content = await asyncio.to_thread(file.open, "rb")
        response = _download(file_name(name, "zip"), "application/zip")
        await send_file(request, response, content)
        return response

    async def _import(self, request: web.Request) -> web.Response:
        if request.content_type == "multipart/form-data":
            raise InvalidInput("Send the zip's bytes as the whole body, not as a form.")
        _require_within_limit(request.content_length or 0)
        async with staging(self._profile) as folder:
            with await asyncio.to_thread((file := folder / "bot.zip").open, "wb") as target:
                async for piece in uploaded(request):
                    _require_within_limit(target.tell() + len(piece))
                    await asyncio.to_thread(target.write, piece)
            name, called = request.query.get("name", ""), request.query.get("fileName", "")
            imported = await self._sharing.import_zip(file, name, called)
        return success(imported)

    async def _channel(self, request: web.Request) -> web.StreamResponse:
        from botharness.data.sharing.transcripts import Transcript

        channel_id, wanted = ChannelId(request.query.get("channelId", "")), request.query.get("format", "ndjson")
        if wanted == "markdown":
            transcript = self._db.read(Transcript.of, channel_id, "markdown")
            response = _download(file_name(transcript.name, "md"), "text/markdown; charset=utf-8")
        elif wanted == "ndjson":
            transcript = self._db.read(Transcript.of, channel_id, "ndjson")
            response = _download(file_name(transcript.name, "ndjson"), "application/x-ndjson")
        else:
            raise InvalidInput("The format is ndjson or markdown.")
        try:
            await response.prepare(request)
            await response.write(transcript.heading())
            revision = 1
            while revision <= transcript.last:
                piece, revision = await self._db.read_on_thread(transcript.piece, revision)
                await response.write(piece)
        except (Refusal, ConnectionError):
            if request.transport:  # Half a transcript must not look whole.
                request.transport.abort()
        return response


def _download(name: str, content_type: str) -> web.StreamResponse:
    return web.StreamResponse(headers=download_headers(name, content_type))


def _require_within_limit(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal("too-large", "The zip is over the limit of {limit} MiB.", limit=MAX_BYTES >> 20)
