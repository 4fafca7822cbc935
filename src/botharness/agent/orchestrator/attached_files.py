"""Shows a model the pictures and short texts that came with a message, so that it need not ask for them."""

import asyncio
from collections.abc import Sequence
from pathlib import PurePath

from botharness.chat.attachments import recordings
from botharness.core.errors import Refusal
from botharness.engine.files import kinds
from botharness.engine.files.converters.protocol import Window
from botharness.engine.files.procedures import Contents, Read
from botharness.engine.files.sites import Sites
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.log import Input
from botharness.engine.sessions.markup import tagged
from botharness.engine.sessions.store import Session
from botharness.models.interface import Image

_LONGEST_TEXT = 8000


async def shown(sites: Sites, session: Session, paths: Sequence[str], budget: Budget) -> Input:
    pictures = [path for path in paths if kinds.is_picture(path)][: budget.pictures]
    plain = [path for path in paths if not (kinds.is_converted(path) or _is_recording(path))]
    # A long screenshot comes in several pieces, so the files share the pictures that fit.
    windows = dict.fromkeys(pictures, Window(budget.pictures // max(1, len(pictures)))) | dict.fromkeys(plain, Window())
    opened = await asyncio.gather(*(_read(sites, session, path, window) for path, window in windows.items()))
    contents = dict(zip(windows, opened, strict=True))
    room, items = budget.result_characters, []
    images: list[Image] = []
    for path in paths:
        found, text = contents.get(path), "[Not shown here. Open it with read.]"
        if _is_recording(path):
            text = "[A recording. Whatever could be transcribed is in the message.]"
        elif isinstance(found, Refusal):
            text = f"[{found.message}]"
        elif found and found.pictures:
            text = _caption(found, first=len(images) + 1)
            images += found.pictures
        elif found and len(found.content) <= min(room, _LONGEST_TEXT):
            room, text = room - len(found.content), found.with_doubt(found.content)
        items.append(tagged("inbox-item", text, {"kind": "attachment", "name": PurePath(path).name, "path": path}))
    return Input("\n".join(items), tuple(images))


def _is_recording(path: str) -> bool:
    return recordings.is_recording(PurePath(path).name)


def _caption(found: Contents, first: int) -> str:
    last = first + len(found.pictures) - 1
    text = f"[Picture {first} of this message.]" if last == first else f"[Pictures {first}-{last} of this message.]"
    return f"{text}\n[There is more. Go on with read and offset={found.lines + 1}.]" if found.lines else text


async def _read(sites: Sites, session: Session, path: str, window: Window) -> Contents | Refusal:
    try:
        return await sites.run(session, Read(path, window=window))
    except Refusal as refusal:
        return refusal
