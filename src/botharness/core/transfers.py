"""HTTP bodies: a small one read within a limit, and a file streamed either way so that it is never in memory."""

import asyncio
import os
from collections.abc import AsyncIterator
from typing import BinaryIO
from urllib.parse import quote

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.sentences import Sentence, joined

PIECE_BYTES = 256 * 1024
CUT_OFF = Sentence("The upload was cut off, and nothing was kept. Send it again.")

_BROKEN = (ConnectionError, HttpProcessingError, web.RequestPayloadError)


async def body_of(request: web.Request, limit: int, advice: str = "") -> bytes:
    try:
        if (request.content_length or 0) > limit:
            raise web.HTTPRequestEntityTooLarge(limit, request.content_length or 0)
        return await (request if limit == request.client_max_size else request.clone(client_max_size=limit)).read()
    except web.HTTPRequestEntityTooLarge as error:
        size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
        raise Refusal(
            "too-large", joined([Sentence("The body is over the limit of {size}.", size=size), advice])
        ) from error
    except _BROKEN as error:
        raise InvalidInput("The body was cut short, or does not match its Content-Encoding.") from error


async def uploaded(request: web.Request) -> AsyncIterator[bytes]:
    try:
        async for piece in request.content.iter_chunked(PIECE_BYTES):
            yield piece
    except _BROKEN as error:
        raise InvalidInput(CUT_OFF) from error


async def pieces_of(file: BinaryIO) -> AsyncIterator[bytes]:
    while piece := await asyncio.to_thread(file.read, PIECE_BYTES):
        yield piece


def download_headers(name: str, media_type: str, *, inline: bool = False) -> dict[str, str]:
    quoted = quote(name, safe="", errors="replace")
    plain = f'filename="{name}"; ' if quoted == name else ""  # The only form that curl reads.
    return {
        "Content-Type": media_type,
        "Content-Disposition": f"{'inline' if inline else 'attachment'}; {plain}filename*=UTF-8''{quoted}",
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
        # Another port of this machine is the same site, so its pages would send the cookie.
        "Cross-Origin-Resource-Policy": "same-origin",
    }


async def send_file(request: web.Request, response: web.StreamResponse, file: BinaryIO) -> bool:
    """Closes the file. False if the client went away before the end."""
    with file:
        response.content_length = os.fstat(file.fileno()).st_size
        try:
            await response.prepare(request)
            async for piece in pieces_of(file):
                await response.write(piece)
            await response.write_eof()
        except ConnectionError:
            return False
    return True
