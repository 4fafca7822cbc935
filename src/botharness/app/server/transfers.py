"""Uploads and downloads. Both are streamed, so a file is in memory only to make its preview."""

import asyncio
from typing import BinaryIO

from aiohttp import web

from botharness.app.server.bridge import PREFIX, failure
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.soul import places
from botharness.chat.attachments import store
from botharness.chat.attachments.intake import MAX_BYTES, Intake, require_within_limit
from botharness.chat.attachments.store import Attachment, FileId
from botharness.chat.messaging import attached, timeline
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.endpoints import BYTES, Endpoint, Endpoints, success
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.transfers import download_headers, send_file, uploaded
from botharness.engine.files import documents
from botharness.engine.files.files import open_any

DOWNLOAD_PATH = f"{PREFIX}/attachment"
UPLOAD_PATH = f"{DOWNLOAD_PATH}/upload"

#: Pictures that cannot hold a script. All else is served as bytes of no type, which no browser shows or runs.
_SHOWN = frozenset({"image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/bmp"})
#: Each takes a process, and a conversation may scroll past dozens.
_PREVIEWS_AT_ONCE = 2


class Uploaded(Record, frozen=True):
    attachment: Attachment


class Transfers(Endpoints):
    def __init__(self, db: Database, profile: Profile, intake: Intake) -> None:
        self._db = db
        self._profile = profile
        self._intake = intake
        self._previewing = asyncio.Semaphore(_PREVIEWS_AT_ONCE)

    def endpoints(self) -> list[Endpoint]:
        return [
            Endpoint(
                "POST",
                UPLOAD_PATH,
                self._upload,
                about="Stores a file of up to 100 MiB. The same `uploadId` again returns the first file.",
                query=("name", "uploadId?"),
                takes=BYTES,
                gives=Uploaded,
            ),
            Endpoint(
                "GET",
                DOWNLOAD_PATH,
                self._download,
                about="The present bytes of a file that this message in this Channel carries.",
                query=("channelId", "messageId", "fileId"),
                gives=", ".join([BYTES, *sorted(_SHOWN)]),
            ),
            Endpoint(
                "GET",
                f"{DOWNLOAD_PATH}/preview",
                self._preview,
                about="A picture that a message carries, in a format and at a size that any browser shows.",
                query=("channelId", "messageId", "fileId"),
                gives="image/jpeg, image/png",
            ),
            Endpoint(
                "GET",
                f"{PREFIX}/memory/file",
                self._download_memory,
                about="The present bytes of a file in a Bot's Memory, of any kind and size.",
                query=("slug", "path"),
                gives=BYTES,
            ),
        ]

    async def _upload(self, request: web.Request) -> web.Response:
        name, upload_id = request.query.get("name", ""), request.query.get("uploadId") or None
        try:
            if request.content_type == "multipart/form-data":
                raise InvalidInput("Send the file's bytes as the whole body, not as a form, with ?name= its name.")
            require_within_limit(name, request.content_length or 0)
            attachment = await self._intake.receive(name, uploaded(request), upload_id=upload_id)
        except Refusal as refusal:
            return failure(refusal, status=413 if refusal.code == "too-large" else 200)
        return success(Uploaded(attachment))

    async def _download(self, request: web.Request) -> web.StreamResponse:
        attachment = self._asked_for(request)
        file = await asyncio.to_thread(store.open_file, self._profile, attachment)
        return await _stream(request, file, attachment.name, attachment.mime)

    async def _preview(self, request: web.Request) -> web.StreamResponse:
        try:
            attachment = self._asked_for(request)
            async with self._previewing:
                content = await asyncio.to_thread(store.load, self._profile, attachment, MAX_BYTES + 1)
                picture = await documents.preview_of(attachment.name, content)
        except Refusal as refusal:
            return failure(refusal, status={"not-found": 404, "storage-unavailable": 503}.get(refusal.code, 415))
        name = f"{attachment.name}.{picture.media_type.removeprefix('image/')}"
        return web.Response(body=picture.data, headers=download_headers(name, picture.media_type, inline=True))

    def _asked_for(self, request: web.Request) -> Attachment:
        channel_id, message_id, file_id = (request.query.get(key, "") for key in ("channelId", "messageId", "fileId"))
        message = self._db.read(timeline.get, ChannelId(channel_id), EventId(message_id))
        return attached.of_message(message, FileId(file_id))

    async def _download_memory(self, request: web.Request) -> web.StreamResponse:
        try:
            memory = self._profile.memory(self._db.read(bots.get, Slug(request.query.get("slug", ""))).slug)
            place = await asyncio.to_thread(places.locate, memory, request.query.get("path", ""))
            file = await asyncio.to_thread(open_any, place)
        except Refusal as refusal:
            return failure(refusal, status=503 if refusal.code == "storage-unavailable" else 404)
        return await _stream(request, file, place.path.name, BYTES)


async def _stream(request: web.Request, file: BinaryIO, name: str, mime: str) -> web.StreamResponse:
    is_shown = mime in _SHOWN
    response = web.StreamResponse(headers=download_headers(name, mime if is_shown else BYTES, inline=is_shown))
    await send_file(request, response, file)
    return response
