"""Shows a model the pictures and short texts that came with a message, so that it need not ask for them."""

import asyncio
from collections.abc import Sequence
from pathlib import PurePath

from botharness.core.errors import Refusal
from botharness.engine.files import documents
from botharness.engine.files.procedures import Read
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.log import Input
from botharness.engine.sessions.markup import tagged
from botharness.engine.sessions.store import Session
from botharness.models.interface import Image

_LONGEST_TEXT = 8000


async def shown(sites: Sites, session: Session, paths: Sequence[str], budget: Budget) -> Input:
    pictures = [path for path in paths if documents.is_picture(path)][: budget.pictures]
    plain = [path for path in paths if not (documents.is_picture(path) or documents.is_document(path))]
    opened = await asyncio.gather(*(_read(sites, session, path) for path in (*pictures, *plain)))
    contents = dict(zip((*pictures, *plain), opened, strict=True))
    room, items, images = budget.result_characters, [], []
    for path in paths:
        content, text = contents.get(path), "[Not shown here. Open it with read.]"
        if isinstance(content, Image):
            images.append(content)
            text = f"[Picture {len(images)} of this message.]"
        elif isinstance(content, Refusal):
            text = f"[{content.message}]"
        elif content is not None and len(content) <= min(room, _LONGEST_TEXT):
            room, text = room - len(content), content
        items.append(tagged("inbox-item", text, {"kind": "attachment", "name": PurePath(path).name, "path": path}))
    return Input("\n".join(items), tuple(images))


async def _read(sites: Sites, session: Session, path: str) -> str | Image | Refusal:
    try:
        return (await sites.run(session, Read(path))).content
    except Refusal as refusal:
        return refusal
