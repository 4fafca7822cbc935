"""Posting a message where its route says, and nowhere else."""

import asyncio
import io
from pathlib import Path

from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.im.adapter import Accepted, Failed
from botharness.im.events import Destination
from botharness.im.lark import wire
from botharness.im.lark.api import Api, before_sending, path
from botharness.im.lark.rendering import Part
from botharness.im.network import CallFailed

#: A bad parameter, too long, and a card that cannot be built.
_FORMAT_REFUSED = ("230001", "230025", "230099")
#: Recalled, deleted, or hidden from the bot.
_ANCHOR_GONE = ("230011", "231003", "230050", "230110")
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_PICTURE_BYTES = 10_000_000


async def post(api: Api, route: Destination, part: Part, key: str) -> Accepted:
    """Each later try follows a definite refusal. All carry `key`, of which the platform accepts one in an hour."""
    try:
        return await _place(api, route, {"msg_type": part.kind, "content": part.content, "uuid": key})
    except CallFailed as failure:
        if part.plain is None or not _refused_for(failure, _FORMAT_REFUSED):
            raise
    return await _place(api, route, {"msg_type": "text", "content": part.plain, "uuid": key})


async def upload(api: Api, file: Path, name: str, mime: str) -> Part:
    """A picture is shown in the chat if the platform takes it as one."""
    try:
        content = await asyncio.to_thread(file.read_bytes)
    except OSError as error:
        raise CallFailed(Failed(f"{name} cannot be read: {error.strerror}.")) from error
    if not content:
        raise CallFailed(Failed(f"{api.brand.name} does not take an empty file."))

    async def send_as(kind: str, **fields: str) -> Part:
        try:
            keys = await api.call(
                "POST", path(f"im/v1/{kind}s"), dict[str, str], body=fields | {kind: io.BytesIO(content)}
            )
        except CallFailed as failure:
            raise before_sending(failure) from failure
        return Part(kind, to_json(keys))

    if mime in _PICTURES and len(content) <= _PICTURE_BYTES:
        try:
            return await send_as("image", image_type="message")
        except CallFailed as failure:
            if not isinstance(failure.outcome, Failed):
                raise
    return await send_as("file", file_type="stream", file_name=name)


async def _place(api: Api, route: Destination, message: dict[str, str]) -> Accepted:
    if route.reply_to:
        try:
            return await _reply(api, route.reply_to, message, in_thread=bool(route.thread_id))
        except CallFailed as failure:
            if not _refused_for(failure, _ANCHOR_GONE):
                raise
    if route.thread_id:
        # A topic is reached only through one of its messages. Posting to the chat would start another.
        return await _reply(api, await _latest_in(api, route.chat_id, route.thread_id), message, in_thread=True)
    body, query = message | {"receive_id": route.chat_id}, {"receive_id_type": "chat_id"}
    return Accepted((await api.call("POST", path("im/v1/messages"), wire.Created, params=query, body=body)).message_id)


async def _reply(api: Api, anchor: str, message: dict[str, str], *, in_thread: bool) -> Accepted:
    body = message | {"reply_in_thread": in_thread}
    return Accepted(
        (await api.call("POST", path("im/v1/messages/{}/reply", anchor), wire.Created, body=body)).message_id
    )


async def _latest_in(api: Api, chat_id: str, thread_id: str) -> str:
    query = {"container_id_type": "thread", "container_id": thread_id, "sort_type": "ByCreateTimeDesc"}
    try:
        page = await api.call("GET", path("im/v1/messages"), wire.Page[wire.StoredMessage], params=query)
    except CallFailed as failure:
        raise before_sending(failure) from failure
    for message in page.items or ():
        if message.chat_id == chat_id and not message.deleted:
            return message.message_id
    raise CallFailed(Failed(Sentence("The topic has no message left to answer.")))


def _refused_for(failure: CallFailed, codes: tuple[str, ...]) -> bool:
    return isinstance(failure.outcome, Failed) and failure.detail in codes
