"""The platform's events and messages, in the Host's words."""

import html
import logging
import re
from typing import TypeVar

import msgspec
from lark_channel.channel.normalize.flatten import flatten
from lark_channel.channel.normalize.registry import parse_message_content

from botharness.im.events import Chat, ChatEvent, Edited, Joined, Person, Posted, Pressed, Quoted, Recalled, RemoteFile
from botharness.im.lark import wire

logger = logging.getLogger(__name__)

T = TypeVar("T")

#: The SDK puts an "@" before a mention in rich text, even where it has only the placeholder, which has its own.
_PLACEHOLDER = re.compile(r"@?(@_user_\d+|@_all\b)")
_ONLY_A_FILE = ("image", "file", "audio", "media")
#: For what comes without a name. The platform does not say what format a picture has.
_NAMES = {"image": "image", "audio": "voice.opus", "video": "video.mp4", "file": "file"}

#: What the SDK makes of forwarded messages, until a call has fetched them.
UNOPENED_BUNDLE = "<forwarded_messages/>"


def event_in(payload: bytes, app_id: str, me: Person) -> ChatEvent | None:
    """None for one that is of no use, and would be of none if it were sent again."""
    try:
        envelope = _decoded(payload, wire.Envelope)
        return (
            _event(envelope.header.event_type, envelope.event, app_id, me) if envelope.header.app_id == app_id else None
        )
    except (msgspec.DecodeError, UnicodeError, KeyError) as error:
        logger.warning("An event for %s could not be read: %r", app_id, error)
        return None


def _event(kind: str, body: msgspec.Raw, app_id: str, me: Person) -> ChatEvent | None:
    match kind:
        case "im.message.receive_v1" | "im.message.updated_v1":
            event = _decoded(body, wire.MessageEvent)
            message = event.message
            chat = Chat(message.chat_id, "direct" if message.chat_type == "p2p" else "group")
            sender = Person(event.sender.sender_id.open_id, is_bot=event.sender.sender_type != "user")
            posted = _posted(message, message.message_type, message.content, chat, sender, (me.id, app_id))
            return posted if kind == "im.message.receive_v1" else Edited(posted, str(message.update_time))
        case "im.message.recalled_v1":
            recall = _decoded(body, wire.RecallEvent)
            return Recalled(recall.chat_id, recall.message_id)
        case "im.chat.member.bot.added_v1":
            joined = _decoded(body, wire.ChatItem)
            return Joined(Chat(joined.chat_id, "group", joined.name or ""))
        case "card.action.trigger":
            press = _decoded(body, wire.PressEvent)
            where, who = press.context, Person(press.operator.open_id)
            return Pressed(where.open_chat_id, where.open_message_id, who, press.action.value["value"])
    return None


def stored(message: wire.StoredMessage, chat: Chat, app_id: str, me: Person) -> Posted:
    who = message.sender
    sender = me if who.id == app_id else Person(who.id, is_bot=who.sender_type == "app")
    return _posted(
        message, message.msg_type, message.body.content if message.body else "", chat, sender, (me.id, app_id)
    )


def _posted(
    message: wire.Message, kind: str, content: str, chat: Chat, sender: Person, my_ids: tuple[str, str]
) -> Posted:
    """An event names a bot by its open id, and a stored message by its App ID."""
    mentions = message.mentions or []
    names = {"@_all": "@all"} | {mention.key: f"@{mention.name}" for mention in mentions if mention.name}
    text, files = _content(message.message_id, kind, content)
    # Inside a topic, every message has the topic's first for its parent.
    quotes = message.parent_id and not (message.thread_id and message.parent_id == message.root_id)
    return Posted(
        chat=chat,
        message_id=message.message_id,
        sender=sender,
        at=message.at,
        text=_PLACEHOLDER.sub(lambda found: names.get(found[1], found[0]), text).strip(),
        mentions_me=any(mention.open_id in my_ids for mention in mentions),
        thread_id=message.thread_id or None,
        quoted=Quoted(message.parent_id) if quotes and message.parent_id else None,
        files=files,
    )


def _content(message_id: str, kind: str, content: str) -> tuple[str, tuple[RemoteFile, ...]]:
    try:
        text, resources = flatten(parse_message_content(kind, content))
        text = text.strip()
    except (AttributeError, TypeError, ValueError):
        # That someone spoke to the Bot is worth keeping, whatever shape it had.
        return "[unsupported message]", ()
    files = {}
    for resource in resources:
        if resource.type in _NAMES:  # A sticker cannot be downloaded.
            handle = f"{message_id} {'image' if resource.type == 'image' else 'file'} {resource.file_key}"
            files[handle] = RemoteFile(handle, resource.file_name or _NAMES[resource.type])
            key = re.escape(resource.file_key)
            text = re.sub(rf'!\[[^\]\n]*\]\({key}\)|\[media:{key}\]|<file key="{key}".*/>', "", text)
    if kind == "interactive":
        text = html.unescape(text)
    if not (text or files):
        return f"[unsupported message: {kind}]", ()
    return "" if kind in _ONLY_A_FILE and files else text, tuple(files.values())


def _decoded(content: bytes | msgspec.Raw, kind: type[T]) -> T:
    return msgspec.json.decode(content, type=kind, strict=False)
