"""Telegram's updates, in the seam's words."""

import re
from collections import defaultdict

from telegram import CallbackQuery, ChatMemberUpdated, Message, MessageEntity, Update, User
from telegram import Chat as TelegramChat

from botharness.chat.messaging import quotations
from botharness.core.clock import timestamp
from botharness.im.events import Chat, ChatEvent, Edited, Joined, Moved, Person, Posted, Pressed, Quoted, RemoteFile

WANTED = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.MY_CHAT_MEMBER)

_MARKS = {"bold": "**", "italic": "*", "strikethrough": "~~", "code": "`"}
_UNNAMED = {"audio": "audio.mp3", "video": "video.mp4", "video_note": "video.mp4", "voice": "voice.ogg"}


def event(update: Update, me: User) -> ChatEvent | None:
    match update:
        case Update(message=Message() as message) if message.migrate_from_chat_id:
            return Moved(str(message.migrate_from_chat_id), _chat(message.chat))
        case Update(message=Message() as message) if message.migrate_to_chat_id:
            return Moved(str(message.chat.id), Chat(str(message.migrate_to_chat_id), "group", message.chat.title or ""))
        case Update(message=Message() as message):
            return _posted(message, me)
        case Update(edited_message=Message() as message) if not message.location and (now := _posted(message, me)):
            return Edited(message=now, version=str(update.update_id))  # `edit_date` counts only whole seconds.
        case Update(callback_query=CallbackQuery(message=message, data=str(value), from_user=user)) if message:
            chat_id, message_id = str(message.chat.id), str(message.message_id)
            return Pressed(chat_id=chat_id, message_id=message_id, sender=_person(user), value=value)
        case Update(my_chat_member=ChatMemberUpdated(chat=chat, new_chat_member=member)):
            if chat.type in ("group", "supergroup") and member.status in ("member", "administrator"):
                return Joined(chat=_chat(chat))
    return None


def _posted(message: Message, me: User) -> Posted | None:
    text, files = _text(message), _files(message)
    if not text and not files:
        return None  # A notice, such as a pin or a new member.
    answered = message.reply_to_message
    if answered and answered.forum_topic_created:
        answered = None  # Each message in a topic "replies" to the topic's creation.
    return Posted(
        chat=_chat(message.chat),
        message_id=str(message.message_id),
        sender=_sender(message),
        at=timestamp(message.date),
        text=text,
        mentions_me=_names(message, me) or bool(answered and answered.from_user == me),
        # Outside a forum this id marks a chain of replies, and Telegram refuses a send that names it.
        thread_id=str(message.message_thread_id) if message.is_topic_message else None,
        quoted=_quoted(answered, message) if answered else None,
        files=files,
    )


def _quoted(answered: Message, answer: Message) -> Quoted:
    text = answer.quote.text if answer.quote else _text(answered)
    return Quoted(message_id=str(answered.message_id), text=text, sender=_sender(answered), files=_files(answered))


def _chat(chat: TelegramChat) -> Chat:
    return Chat(id=str(chat.id), kind="direct" if chat.type == "private" else "group", name=chat.effective_name or "")


def _person(user: User) -> Person:
    return Person(id=str(user.id), name=user.full_name, is_bot=user.is_bot)


def _sender(message: Message) -> Person:
    """An anonymous admin writes as the chat, under a stand-in user that all of them share."""
    if message.from_user and not message.sender_chat:
        return _person(message.from_user)
    chat = message.sender_chat or message.chat
    return Person(id=str(chat.id), name=chat.effective_name or "", is_bot=bool(message.is_automatic_forward))


def _names(message: Message, me: User) -> bool:
    handle = f"@{me.username}".lower()
    if message.text and not message.entities:  # As when it was made from a rich message.
        return bool(re.search(rf"(?<!\w){handle}\b", message.text.lower(), re.ASCII))
    return any(
        entity.user == me or (entity.type in ("mention", "bot_command") and text.lower().endswith(handle))
        for entity, text in (message.parse_entities() | message.parse_caption_entities()).items()
    )


def _text(message: Message) -> str:
    text = _markdown(message.text or message.caption or "", message.entities or message.caption_entities)
    if message.sticker:
        text = message.sticker.emoji or "[sticker]"
    elif message.location:
        text = f"[location {message.location.latitude}, {message.location.longitude}]"
    elif message.contact:
        text = f"[contact {message.contact.first_name}, {message.contact.phone_number}]"
    elif message.poll:
        text = f"[poll] {message.poll.question}" + "".join(f"\n- {option.text}" for option in message.poll.options)
    return quotations.forwarded(text) if message.forward_origin else text


def _markdown(text: str, entities: tuple[MessageEntity, ...]) -> str:
    """Entities count UTF-16 units."""
    units = text.encode("utf-16-le")
    marks: defaultdict[int, str] = defaultdict(str)
    for entity in sorted(entities, key=lambda entity: (entity.offset, -entity.length)):
        start, end = entity.offset * 2, (entity.offset + entity.length) * 2
        opening, closing = _around(entity)
        marks[start] += opening
        marks[end] = closing + marks[end]
        if entity.type.endswith("blockquote"):
            for at in range(start, end - 2, 2):
                if units[at : at + 2] == b"\n\0":
                    marks[at + 2] += "> "
    cuts = sorted({0, *marks})
    pieces = zip(cuts, [*cuts[1:], None], strict=True)
    return "".join(marks[start] + units[start:end].decode("utf-16-le", "replace") for start, end in pieces)


def _around(entity: MessageEntity) -> tuple[str, str]:
    match entity.type:
        case "pre":
            return f"```{entity.language or ''}\n", "\n```"
        case "text_link":
            return "[", f"]({entity.url})"
        case "text_mention":
            return "@", ""
        case "blockquote" | "expandable_blockquote":
            return "> ", ""
    return (_MARKS.get(entity.type, ""),) * 2


def _files(message: Message) -> tuple[RemoteFile, ...]:
    if message.photo:
        largest = message.photo[-1]
        return (RemoteFile(handle=largest.file_id, name=f"photo-{message.message_id}.jpg", size=largest.file_size),)
    for kind in ("document", *_UNNAMED):
        if file := getattr(message, kind):
            name = getattr(file, "file_name", None) or _UNNAMED.get(kind, "file")
            return (RemoteFile(handle=file.file_id, name=name, size=file.file_size),)
    return ()
