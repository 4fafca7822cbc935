"""One Telegram bot."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec
import telegram
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, InputFile, MessageEntity, ReplyParameters
from telegram.constants import FileSizeLimit, PollingLimit

from botharness.chat.attachments import recordings
from botharness.chat.commands import Command, key_of
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.im.adapter import Accepted, Account, Adapter, Button, Failed, Outcome, PlatformError, Sink
from botharness.im.events import Destination, RemoteFile
from botharness.im.network import CallFailed
from botharness.im.telegram import albums, inbound, kinds, rendering
from botharness.im.telegram.api import Api, call, call_to_check
from botharness.im.telegram.rendering import Message

log = logging.getLogger(__name__)

_LONG_POLL_SECONDS = 45
_ALBUM_SECONDS = 0.7
_MENU_NAME, _MOST_IN_MENU = re.compile("[a-z0-9_]{1,32}"), 100
_PHOTOS = ("image/jpeg", "image/png", "image/webp")
_PRIVACY = Sentence(
    "In groups it hears only commands and replies, unless it is an admin. "
    "Send /setprivacy to BotFather, choose Disable, and add the bot to its groups again."
)


class TelegramAdapter(Adapter):
    def __init__(self, token: str, base_url: str) -> None:
        self._api = Api(token, base_url)
        self._bot = self._api.bot

    async def identify(self) -> Account:
        me = await call_to_check(self._bot.get_me())
        return Account(
            fingerprint=str(me.id),
            user_id=str(me.id),
            name=me.full_name,
            chat_url=me.link,
            warnings=() if me.can_read_all_group_messages else (_PRIVACY,),
        )

    async def listen(self, sink: Sink) -> None:
        """Asking from a later offset is the acknowledgement, so that happens only after a whole batch is stored."""
        updates = await self._poll(None, 0)
        sink.connected()
        while True:
            updates = await self._with_whole_albums(updates)
            await self._take(sink, updates)
            # No offset is kept from earlier: after a quiet week Telegram starts again from a random number.
            updates = await self._poll(updates[-1]["update_id"] + 1 if updates else None, _LONG_POLL_SECONDS)

    async def _with_whole_albums(self, updates: list[Any]) -> list[Any]:
        """Nothing marks an album's last picture. Asking again from the same offset confirms nothing."""
        while updates and _album_of(updates[-1]):
            await asyncio.sleep(_ALBUM_SECONDS)
            if len(more := await self._poll(updates[0]["update_id"], 0)) <= len(updates):
                break
            updates = more
        if len(updates) == PollingLimit.MAX_LIMIT and (album := _album_of(updates[-1])):
            # The rest of it may be in the next batch.
            return list(takewhile(lambda update: _album_of(update) != album, updates)) or updates
        return updates

    async def _poll(self, offset: int | None, seconds: int) -> list[Any]:
        """Unparsed: the SDK's `get_updates` fails a whole batch for one odd update, which would then block the rest."""
        arguments = {"offset": offset, "timeout": seconds, "allowed_updates": inbound.WANTED}
        # Telegram ignores a method's case. The SDK warns about this call if it knows the name.
        return list(await call_to_check(self._bot.do_api_request("getupdates", arguments)))

    async def _take(self, sink: Sink, batch: list[Any]) -> None:
        heard, presses = [], []
        for raw in batch:
            try:
                update = telegram.Update.de_json(kinds.in_words(raw), self._bot)
                if event := inbound.event(update, self._bot.bot):
                    heard.append((update, event))
            except (AttributeError, LookupError, TypeError, ValueError):
                log.exception("Skipped a Telegram update that could not be read")
                continue
            if update.callback_query:
                presses.append(update.callback_query)
        counted = [sink.count_events(batch[0]["update_id"], batch[-1]["update_id"])] if batch else []
        await asyncio.gather(*counted, *map(sink.commit, albums.joined(heard)))
        for press in presses:
            with suppress(CallFailed):  # Until this answer, the button shows a spinner.
                await call(press.answer())

    async def close(self) -> None:
        await self._api.shutdown()

    def render(self, markdown: str) -> list[str]:
        return [to_json(message) for message in rendering.render(markdown)]

    async def send(self, route: Destination, part: str, key: str) -> Outcome:
        message = msgspec.json.decode(part, type=Message)
        outcome = await _outcome(self._bot.send_message(**_address(route), **_content(message)))
        if isinstance(outcome, Failed) and any(word in outcome.reason.lower() for word in ("entit", "url")):
            # Telegram refuses the whole message for one link that it does not like, such as one to localhost.
            return await _outcome(self._bot.send_message(**_address(route), **_content(rendering.unlinked(message))))
        return outcome

    async def send_file(self, route: Destination, path: Path, name: str, mime: str, key: str) -> Outcome:
        content = await asyncio.to_thread(path.read_bytes)
        file = InputFile(content, filename=name)
        if mime in _PHOTOS and len(content) <= FileSizeLimit.PHOTOSIZE_UPLOAD:
            outcome = await _outcome(self._bot.send_photo(photo=file, **_address(route)))
            if not isinstance(outcome, Failed):  # It refuses a very long or very large picture.
                return outcome
        if recordings.is_voice_note(name):
            outcome = await _outcome(self._bot.send_voice(voice=file, **_address(route)))
            if not isinstance(outcome, Failed):  # A person can forbid voice messages.
                return outcome
        return await _outcome(self._bot.send_document(document=file, **_address(route)))

    async def send_buttons(self, route: Destination, text: str, buttons: Sequence[Button], key: str) -> Outcome:
        rows = [InlineKeyboardButton(button.label, callback_data=button.value) for button in buttons]
        keyboard = InlineKeyboardMarkup.from_column(rows) if rows else None
        content = _content(rendering.literal(text))
        return await _outcome(self._bot.send_message(**_address(route), **content, reply_markup=keyboard))

    async def retire_buttons(self, chat_id: str, message_id: str, text: str) -> None:
        content = _content(rendering.literal(text))
        with suppress(CallFailed):
            await call(self._bot.edit_message_text(chat_id=chat_id, message_id=int(message_id), **content))

    async def show_working(self, route: Destination) -> None:
        with suppress(CallFailed):
            await call(self._bot.send_chat_action(route.chat_id, "typing", message_thread_id=_topic(route)))

    async def keep_working(self, route: Destination) -> None:
        await self.show_working(route)

    async def show_commands(self, commands: Sequence[Command], chat_id: str | None) -> None:
        named = ((key_of(each.name), str(each.description)) for each in commands)
        menu = [each for each in named if _MENU_NAME.fullmatch(each[0])][:_MOST_IN_MENU]
        with suppress(CallFailed):
            await call(self._bot.set_my_commands(menu, telegram.BotCommandScopeChat(chat_id) if chat_id else None))

    async def download(self, file: RemoteFile) -> AsyncIterator[bytes]:
        if (file.size or 0) > FileSizeLimit.FILESIZE_DOWNLOAD:
            raise PlatformError("{name} is over the 20 MB that Telegram lets a bot download.", name=file.name)
        found = await call(self._bot.get_file(file.handle))
        if not (found.file_path or "").startswith(self._bot.base_file_url):
            raise PlatformError("Telegram gave no address for {name}.", name=file.name)
        async for chunk in self._api.stream(str(found.file_path)):
            yield chunk


def _album_of(update: dict[str, Any]) -> object:
    return message.get("media_group_id") if isinstance(message := update.get("message"), dict) else None


async def _outcome(request: Awaitable[telegram.Message]) -> Outcome:
    try:
        return Accepted(str((await call(request)).message_id))
    except CallFailed as failure:
        return failure.outcome


def _address(route: Destination) -> dict[str, Any]:
    """Only in a group does an answer quote the message that it answers. A group's id is negative."""
    quotes = route.reply_to and route.chat_id.startswith("-")
    reply = ReplyParameters(int(str(route.reply_to)), allow_sending_without_reply=True) if quotes else None
    return {"chat_id": route.chat_id, "message_thread_id": _topic(route), "reply_parameters": reply}


def _topic(route: Destination) -> int | None:
    return int(route.thread_id) if route.thread_id else None


def _content(message: Message) -> dict[str, Any]:
    entities = [MessageEntity(**entity) for entity in message.entities]
    # For a preview Telegram fetches the address, which would carry out whatever a misled Bot put in it.
    return {"text": message.text, "entities": entities, "disable_web_page_preview": True}
