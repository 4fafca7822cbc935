"""Copies between attachments and a Session's folders."""

import asyncio
import os
from collections.abc import AsyncIterator
from functools import partial

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import names, store
from botharness.chat.attachments.intake import Intake, require_within_limit
from botharness.chat.attachments.store import Attachment
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.transfers import pieces_of
from botharness.engine.files import uploads
from botharness.engine.files.addresses import Address
from botharness.engine.files.files import open_any
from botharness.engine.files.procedures import PIECE_BYTES, ReadPiece
from botharness.engine.files.roots import Place, Roots
from botharness.engine.files.sites import Sites
from botharness.engine.files.uploads import Upload
from botharness.engine.sessions.store import Session


async def save(
    profile: Profile, sites: Sites, session: Session, roots: Roots, attachment: Attachment, typed: str
) -> str:
    """Never replaces a file. Gives the copy's path."""
    name, site = names.on_disk(attachment.name), roots.route(typed).site
    with await asyncio.to_thread(store.open_file, profile, attachment) as source:
        if site:
            return str(Address(site, await uploads.send(source, Upload(typed, name), partial(sites.run, session))))
        place = await asyncio.to_thread(uploads.destination, roots, typed, name)
        async with sites.writing(session, place.path):
            await asyncio.to_thread(uploads.save, source, place)
        return str(place.path)


async def take_in(intake: Intake, place: Place, slug: Slug) -> Attachment:
    with await asyncio.to_thread(open_any, place) as source:
        require_within_limit(place.path.name, os.fstat(source.fileno()).st_size)
        return await intake.receive(place.path.name, pieces_of(source), imported_by=slug)


async def fetch(intake: Intake, sites: Sites, session: Session, path: str) -> Attachment:
    """`take_in`, for a file on a worker."""
    first = await sites.run(session, ReadPiece(path, 0))
    require_within_limit(first.name, first.size)

    async def pieces() -> AsyncIterator[bytes]:
        yield first.content
        for offset in range(PIECE_BYTES, first.size, PIECE_BYTES):
            piece = await sites.run(session, ReadPiece(path, offset))
            if (piece.size, piece.version) != (first.size, first.version):
                raise Refusal(
                    "file-changed", "{path} changed while it was copied. Try again once it is finished.", path=path
                )
            yield piece.content

    return await intake.receive(first.name, pieces(), imported_by=Slug(session.owner))
