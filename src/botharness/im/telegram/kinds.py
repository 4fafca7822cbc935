"""Words for the messages that have neither text nor a file, read from the JSON so that new kinds need no new SDK."""

from typing import Any

Json = dict[str, Any]

#: What says who sent a message, where, and in answer to what.
_ENVELOPE = frozenset(
    """message_id message_thread_id is_topic_message from sender_chat date edit_date chat reply_to_message quote
    forward_origin is_automatic_forward""".split()  # noqa: SIM905
)
_DETAILS = frozenset(
    """sender_boost_count sender_tag sender_business_bot business_connection_id direct_messages_topic external_reply
    reply_to_story reply_to_checklist_task_id via_bot has_protected_content is_from_offline is_paid_post
    media_group_id author_signature paid_star_count link_preview_options effect_id reply_markup forward_date
    forward_from forward_from_chat forward_from_message_id forward_sender_name forward_signature""".split()  # noqa: SIM905
)
_READ_BY_THE_SDK = frozenset(
    "text caption photo document audio video video_note voice sticker location contact poll".split()  # noqa: SIM905
)
#: How the fields of Telegram's own notices begin. Nobody said those.
_NOTICES = tuple(
    """new_chat_ left_chat_ delete_chat_ group_chat_ supergroup_chat_ channel_chat_ migrate_ pinned_ forum_topic_
    general_forum_ video_chat_ message_auto_delete_ boost_ chat_background_ chat_owner_ write_access_ connected_
    proximity_ giveaway_ checklist_tasks_ poll_option_ paid_message_ direct_message_ suggested_post_""".split()  # noqa: SIM905
)
_MARKS = {"bold": "**", "italic": "*", "strikethrough": "~~", "code": "`"}


def in_words(update: Json) -> Json:
    """With each such message as one of text."""
    return {key: _message(value) if key in ("message", "edited_message") else value for key, value in update.items()}


def _message(message: Json) -> Json:
    if "reply_to_message" in message:
        message = message | {"reply_to_message": _message(message["reply_to_message"])}
    kinds = [key for key in message if key not in _ENVELOPE | _DETAILS]
    if any(kind in _READ_BY_THE_SDK or kind.startswith(_NOTICES) for kind in kinds):
        return message
    text = "\n".join(_content(kind, message[kind]) for kind in kinds) or "[unsupported message]"
    return {key: value for key, value in message.items() if key in _ENVELOPE} | {"text": text}


def _content(kind: str, content: object) -> str:
    match kind, content:
        case "checklist", {"title": title, "tasks": list(tasks)}:
            return "\n".join((f"[checklist] {title}", *map(_task, tasks)))
        case "rich_message", {"blocks": blocks} if words := _blocks(blocks):
            return words
        case "dice", {"emoji": emoji, "value": value}:
            return f"[dice {emoji} {value}]"
    return f"[unsupported message: {kind}] {_blocks(content) if isinstance(content, dict) else ''}".rstrip()


def _task(task: Json) -> str:
    return f"- [{'x' if task.get('completion_date') else ' '}] {task.get('text', '')}"


def _blocks(node: Any) -> str:
    match node:
        case list():
            return "\n\n".join(filter(None, map(_blocks, node)))
        case {"type": "table", "cells": [list(header), *rows]}:
            lines = (" | ".join(map(_inline, row)) for row in (header, ["---"] * len(header), *rows))
            return _blocks([node.get("caption"), "\n".join(f"| {line} |" for line in lines)])
        case {"items": list(items)}:
            return "\n".join(map(_item, items))
        case {"type": "pre"}:
            return f"```{node.get('language', '')}\n{_inline(node)}\n```"
        case {"type": "photo" | "video" | "audio" | "animation" | "voice_note" | "document" | "map" as kind}:
            return f"[{kind}] {_inline(node.get('caption'))}".rstrip()
        case dict():
            parts = (node.get("title"), node.get("summary"), node, node.get("caption"), node.get("credit"))
            return _blocks([*map(_inline, parts), node.get("blocks")])
    return _inline(node)


def _item(item: Any) -> str:
    if not isinstance(item, dict):
        return f"- {_inline(item)}"
    box = f"[{'x' if item.get('is_checked') else ' '}] " if item.get("has_checkbox") else ""
    return f"{item.get('label') or '-'} {box}{_blocks(item)}".replace("\n", "\n  ")


def _inline(node: Any) -> str:
    match node:
        case str():
            return node
        case list():
            return "".join(map(_inline, node))
        case {"type": "url", "url": url, "text": text}:
            return f"[{_inline(text)}]({url})"
        case dict():
            mark = _MARKS.get(str(node.get("type")), "")
            return mark + _inline(node.get("text") or node.get("expression") or node.get("alternative_text")) + mark
    return ""
