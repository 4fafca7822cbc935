"""Has the built-in server read a prompt before anyone waits for it. On a CPU, that is most of a first answer's time."""

import asyncio
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from botharness.core.records import encode_json
from botharness.models.chat_completions.request import encode
from botharness.models.interface import ModelError, Request, Route, UserMessage
from botharness.models.providers import Dialect
from botharness.models.server import Server


async def read(server: Server, route: Route, dialect: Dialect, request: Request, folder: Path) -> None:
    """What the server made of the system prompt and tools is kept in `folder`, in place of any earlier prompt's."""

    async def send(messages: list[UserMessage] | None = None) -> None:
        # A chat template wants the last word to be the user's.
        ahead = replace(request, messages=messages or [*request.messages, UserMessage("")], memo={})
        async with server.open("POST", "chat/completions", encode(ahead, route, dialect, max_tokens=1)) as response:
            await response.read()

    async def use_file(action: str) -> None:
        with suppress(ModelError):  # It may be damaged, or the disk full. Then the prompt is only read again.
            async with server.open("POST", f"/slots/0?action={action}", encode_json({"filename": name})):
                pass

    name = sha256(encode_json([route.model, request.system, request.tools])).hexdigest()
    if await asyncio.to_thread(_keep_only, folder, name):
        await use_file("restore")
    else:
        await send([UserMessage("")])
        await use_file("save")
    await send()


def _keep_only(folder: Path, name: str) -> bool:
    folder.mkdir(0o700, exist_ok=True)
    for file in folder.iterdir():
        if file.name != name:
            file.unlink()
    return (folder / name).exists()
