"""Slack's events, in the seam's words."""

from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from botharness.core.clock import Timestamp, timestamp
from botharness.im.events import (
    Chat,
    ChatEvent,
    Commanded,
    Edited,
    Joined,
    Person,
    Posted,
    Pressed,
    Quoted,
    Recalled,
    RemoteFile,
)
from botharness.im.slack.mrkdwn import from_blocks, to_markdown
from botharness.im.slack.setup import COMMANDS

Json = dict[str, Any]

#: How the subtypes of Slack's own notices begin, such as a change of topic. Nobody said those.
_NOTICES = tuple(
    """channel_ group_ message_ pinned_ unpinned_ bot_add bot_remove bot_enable bot_disable reminder_ ekm_ tombstone
    assistant_app_thread huddle_ sh_room_ joiner_notification tabbed_canvas_""".split()  # noqa: SIM905
)


def event(payload: Json, me: str) -> ChatEvent | None:
    """`me` is the bot's user id."""
    match payload:
        case {"type": "block_actions", "container": {"channel_id": channel, "message_ts": ts}, "actions": [action]}:
            sender = Person(id=payload["user"]["id"], name=payload["user"].get("username", ""))
            return Pressed(chat_id=channel, message_id=ts, sender=sender, value=action.get("value", ""))
        case {"command": name, "channel_id": channel, "user_id": user, "trigger_id": trigger} if name in COMMANDS:
            text = f"/{COMMANDS[name].name} {to_markdown(payload.get('text', ''))}".rstrip()
            now = timestamp(datetime.now(UTC))
            return Commanded(Posted(_chat(channel), trigger, Person(user), now, text, mentions_me=True))
        case {"event": {"type": "member_joined_channel", "user": user, "channel": channel}} if user == me:
            return Joined(chat=_chat(channel))
        case {"event": {"subtype": "message_deleted", "channel": channel, "deleted_ts": ts}}:
            return Recalled(chat_id=channel, message_id=ts)
        case {"event": {"channel": channel, "message": {"subtype": "tombstone", "ts": ts}}}:
            return Recalled(chat_id=channel, message_id=ts)  # A deleted message that has replies.
        case {"event": {"subtype": "message_changed", "channel": channel, "message": {"edited": edit} as message}}:
            # A link preview or a new reply also "changes" a message, and leaves its edit stamp as it was.
            unchanged = payload["event"].get("previous_message", {}).get("edited") == edit
            edited = None if unchanged else posted(channel, message, me)
            return Edited(message=edited, version=edit["ts"]) if edited else None
        case {"event": {"type": "message" | "app_mention", "channel": channel} as message}:
            return posted(channel, message, me)
    return None


def posted(channel: str, message: Json, me: str) -> Posted | None:
    sender = message.get("user") or message.get("bot_id")
    if (kind := message.get("subtype") or "").startswith(_NOTICES) or not sender:
        return None
    chat, ts = _chat(channel), message["ts"]
    thread = message.get("thread_ts") if message.get("thread_ts") != ts else None
    # An app that posts with a person's own token also sets bot_id, so this errs on the side of waking nobody.
    is_bot = "bot_id" in message or sender == "USLACKBOT"
    name = message.get("username") or message.get("bot_profile", {}).get("name", "")
    text, files = _text(message, is_bot), _files(message)
    quoted = next((_quoted(shared) for shared in message.get("attachments", []) if _is_message(shared)), None)
    if not (text or files):
        text = "[shared message]" if quoted else from_blocks(message.get("blocks")) or _placeholder(kind)
    return Posted(
        chat=chat,
        message_id=ts,
        sender=Person(id=sender, name=name, is_bot=is_bot),
        at=time_of(ts),
        text=text,
        mentions_me=any(f"<@{me}{end}" in message.get("text", "") for end in ">|")
        or message.get("parent_user_id") == me,
        thread_id=thread,
        opens_thread=ts if chat.kind == "group" and not thread else None,
        quoted=quoted,
        files=files,
    )


def time_of(ts: str) -> Timestamp:
    return timestamp(datetime.fromtimestamp(float(ts), UTC))


def _chat(channel: str) -> Chat:
    """By its id, because `app_mention` and history carry no `channel_type`."""
    return Chat(id=channel, kind="direct" if channel.startswith("D") else "group")


def _text(message: Json, is_bot: bool) -> str:
    """An app's `text` is only a summary of its blocks. A person's holds everything but a table."""
    blocks = [block for block in message.get("blocks", []) if is_bot or block.get("type") == "table"]
    text = "" if is_bot and from_blocks(blocks) else to_markdown(message.get("text", ""))
    attached = [item for item in message.get("attachments", []) if not _is_message(item) and "from_url" not in item]
    return "\n".join(filter(None, (text, from_blocks(blocks), from_blocks(attached))))


def _placeholder(kind: str) -> str:
    return f"[unsupported message: {kind}]" if kind else "[unsupported message]"


def _is_message(attachment: Json) -> bool:
    return "ts" in attachment and bool(attachment.get("is_share") or attachment.get("is_msg_unfurl"))


def _quoted(shared: Json) -> Quoted:
    sender = Person(id=shared["author_id"], name=shared.get("author_name", "")) if "author_id" in shared else None
    text = to_markdown(shared.get("text", ""))
    return Quoted(message_id=str(shared["ts"]), text=text, sender=sender, files=_files(shared))


def _files(message: Json) -> tuple[RemoteFile, ...]:
    return tuple(
        RemoteFile(handle=file["id"], name=_name(file), size=file.get("size"))
        for file in message.get("files", [])
        if file.get("mode") != "tombstone"
    )


def _name(file: Json) -> str:
    """Each of Slack's apps names a recorded clip in its own way, and the Host knows a voice note by its name."""
    name = str(file.get("name") or file["id"])
    return f"voice{PurePosixPath(name).suffix or '.m4a'}" if file.get("subtype") == "slack_audio" else name
