"""Discord's messages and interactions, in the seam's words."""

import re
from datetime import UTC, datetime
from pathlib import PurePosixPath

import discord
from discord import ComponentType, InteractionType, MessageType

from botharness.chat.messaging import quotations
from botharness.core.clock import Timestamp, timestamp
from botharness.im.discord.api import Json
from botharness.im.discord.places import Place
from botharness.im.events import Commanded, Person, Posted, Pressed, Quoted, RemoteFile

_SAID = (MessageType.default, MessageType.reply, MessageType.chat_input_command, MessageType.context_menu_command)
#: Discord's own notices, such as a pin or a new member. Nobody said those.
_NOTICES = frozenset(each.value for each in MessageType if each not in _SAID)
_TAG = re.compile(r"<(@!?|@&|#|a?:\w+:|t:)(\d{1,20})(?::[a-zA-Z])?>")
_LAST_SECOND = 2**35


def time_of(snowflake: str) -> Timestamp:
    return timestamp(discord.utils.snowflake_time(int(snowflake)))


def posted(message: Json, place: Place, me: str) -> Posted | None:
    if (kind := message.get("type", 0)) in _NOTICES:
        return None
    text, files = _text(message, place), _files(message)
    quoted = _quoted(message, place) if kind == MessageType.reply.value else None
    return Posted(
        chat=place.chat,
        message_id=message["id"],
        sender=_person(message["author"]),
        at=time_of(message["id"]),
        text=text if text or files else f"[unsupported message{f': {kind}' if kind else ''}]",
        mentions_me=_names(message, place, me) or bool(quoted and quoted.sender and quoted.sender.id == me),
        thread_id=place.thread_id,
        quoted=quoted,
        files=files,
    )


def interaction(data: Json, place: Place) -> Pressed | Commanded | None:
    sender, details = _person(data.get("member", data)["user"]), data.get("data", {})
    if data["type"] == InteractionType.component.value:
        return Pressed(place.chat.id, data["message"]["id"], sender, details["custom_id"])
    if data["type"] == InteractionType.application_command.value:
        # They come in the order in which they were filled in.
        options = sorted(details.get("options", ()), key=lambda option: option["name"] != "name")
        text = " ".join([f"/{details['name']}", *(str(option["value"]) for option in options)])
        return Commanded(Posted(place.chat, data["id"], sender, time_of(data["id"]), text, mentions_me=True))
    return None


def being_typed(autocomplete: Json) -> str:
    return next((str(each["value"]) for each in autocomplete["data"]["options"] if each.get("focused")), "")


def attachments(message: Json) -> list[Json]:
    return [file for part in (message, *_forwarded(message)) for file in part.get("attachments", ())]


def _forwarded(message: Json) -> list[Json]:
    return [snapshot["message"] for snapshot in message.get("message_snapshots", ())]


def _person(user: Json) -> Person:
    """Without a nickname, which only some events carry."""
    return Person(id=user["id"], name=user.get("global_name") or user["username"], is_bot=user.get("bot", False))


def _names(message: Json, place: Place, me: str) -> bool:
    """The bot has a role of the same name, and Discord suggests both to someone who types it."""
    role = place.server and place.server.self_role
    by_role = role is not None and str(role.id) in message.get("mention_roles", ())
    return by_role or any(user["id"] == me for user in message.get("mentions", ()))


def _quoted(message: Json, place: Place) -> Quoted:
    if not (answered := message.get("referenced_message")):  # It was deleted.
        return Quoted(message.get("message_reference", {}).get("message_id", ""))
    return Quoted(answered["id"], _text(answered, place), _person(answered["author"]), _files(answered))


def _text(message: Json, place: Place) -> str:
    lines = [_TAG.sub(lambda tag: _in_words(tag, message, place), message.get("content", ""))]
    lines += (f"[sticker {sticker['name']}]" for sticker in message.get("sticker_items", ()))
    if poll := message.get("poll"):
        lines.append(f"[poll] {poll['question'].get('text', '')}")
        lines += (f"- {answer['poll_media'].get('text', '')}" for answer in poll["answers"])
    if message.get("author", {}).get("bot") or not lines[0]:  # Otherwise they are previews of its links.
        for embed in message.get("embeds", ()):
            lines += (embed.get("title", ""), embed.get("description", ""))
            lines += (f"{field['name']}: {field['value']}" for field in embed.get("fields", ()))
    lines += _shown_by(message.get("components", []))
    # Someone else's words, which must not pass for the sender's own.
    lines += (quotations.forwarded(_text(each, place)) for each in _forwarded(message))
    return "\n".join(filter(None, lines))


def _shown_by(components: list[Json]) -> list[str]:
    return [
        line
        for each in components
        for line in (
            [each["content"]]
            if each["type"] == ComponentType.text_display.value
            else _shown_by(each.get("components", []))
        )
    ]


def _in_words(tag: re.Match[str], message: Json, place: Place) -> str:
    kind, number, server = tag[1], int(tag[2]), place.server
    if kind == "t:":
        return datetime.fromtimestamp(min(number, _LAST_SECOND), UTC).strftime("%Y-%m-%d %H:%M UTC")
    if ":" in kind:  # A server's own emoji.
        return kind.removeprefix("a")
    named: Person | discord.Role | discord.abc.GuildChannel | discord.Thread | None
    if kind == "#":
        named = server.get_channel_or_thread(number) if server else None
    elif kind == "@&":
        named = server.get_role(number) if server else None
    else:
        named = next((_person(user) for user in message.get("mentions", ()) if user["id"] == tag[2]), None)
    return f"{kind[0]}{named.name if named else number}"


def _files(message: Json) -> tuple[RemoteFile, ...]:
    """An address expires, so a handle says where to find a fresh one."""
    return tuple(
        RemoteFile(f"{message['channel_id']} {message['id']} {file['id']}", _name(file), file.get("size"))
        for file in attachments(message)
    )


def _name(file: Json) -> str:
    """Discord takes all but ASCII out of `filename`, and then gives the name without its ending as `title`."""
    name, title = str(file["filename"]), file.get("title")
    return title.removesuffix(ending := PurePosixPath(name).suffix) + ending if title else name
