"""What takes a call to learn: names, chats and earlier messages."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

from lark_channel.channel.normalize.flatten import flatten
from lark_channel.channel.normalize.merge_forward import MergeForwardExpander
from msgspec.structs import replace

from botharness.chat.messaging import quotations
from botharness.core.clock import Timestamp
from botharness.im.adapter import HistoryPage, PlatformError
from botharness.im.events import Chat, Person, Posted, Quoted
from botharness.im.lark import incoming, wire
from botharness.im.lark.api import Api, path

T = TypeVar("T")

MOST_MESSAGES = 50
_MOST_PAGES = 20
#: An unknown sender may have just joined. Even then the lookup is not repeated at once, so that a burst costs one.
_NAMES_LAST_SECONDS, _UNKNOWN_LASTS_SECONDS = 3600, 60
#: Otherwise a card is read back as a notice to upgrade the app.
_WITH_CARDS = {"card_msg_content_type": "user_card_content"}


class Reader:
    def __init__(self, api: Api, me: Person) -> None:
        self._api = api
        self._me = me
        #: For each chat, when it was read, and the names of the chat itself and of its members by their ids.
        self._names: dict[str, tuple[float, dict[str, str]]] = {}
        self._naming = asyncio.Lock()

    async def chats(self) -> list[Chat]:
        items = self._every(path("im/v1/chats"), wire.Page[wire.ChatItem])
        return [Chat(item.chat_id, "group", item.name or "") async for item in items]

    async def chat(self, chat_id: str) -> Chat:
        details = await self._api.call("GET", path("im/v1/chats/{}", chat_id), wire.ChatItem)
        return Chat(chat_id, "direct" if details.chat_mode == "p2p" else "group", details.name or "")

    async def time_of(self, message_id: str) -> Timestamp | None:
        """Known even of one that was recalled. None if it cannot be read."""
        with suppress(PlatformError):
            page = await self._api.call("GET", path("im/v1/messages/{}", message_id), wire.Page[wire.StoredMessage])
            return page.items[0].at if page.items else None
        return None

    async def page(self, chat: Chat, thread_id: str | None, limit: int, cursor: str | None) -> HistoryPage:
        """The latest messages before `cursor`, without names."""
        page = await self._list(chat, thread_id, "Desc", limit, **({"page_token": cursor} if cursor else {}))
        return HistoryPage(self._usable(chat, page)[::-1], page.page_token if page.has_more else None)

    async def complete(self, message: Posted) -> Posted:
        message = await self._opened(await self._named(message))
        if message.quoted and (original := await self._message(message.chat, message.quoted.message_id)):
            original = await self._opened(await self._named(original))
            quoted = Quoted(original.message_id, original.text, original.sender, original.files)
            return replace(message, quoted=quoted, mentions_me=message.mentions_me or original.sender == self._me)
        return message

    async def latest(self, chat: Chat, thread_id: str | None, limit: int, cursor: str | None) -> HistoryPage:
        page = await self.page(chat, thread_id, limit, cursor)
        messages = page.messages
        if thread_id and not cursor and (root := await self._root(chat, thread_id)):
            messages = [root, *(each for each in messages if each.message_id != root.message_id)]
        return HistoryPage([await self._named(each) for each in messages], page.next_cursor)

    async def around(self, chat: Chat, middle: Posted, limit: int) -> HistoryPage:
        """The platform takes times in whole seconds, so the two sides may overlap."""
        second, side = int(datetime.fromisoformat(middle.at).timestamp()), limit // 2
        before, after = await asyncio.gather(
            self._list(chat, None, "Desc", MOST_MESSAGES, end_time=second + 1),
            self._list(chat, None, "Asc", MOST_MESSAGES, start_time=second),
        )
        found = {each.message_id: each for each in self._usable(chat, before)[::-1] + self._usable(chat, after)}
        ordered = sorted(found.values(), key=lambda each: each.at)
        start = max(0, sum(each.at < middle.at for each in ordered) - side)
        return HistoryPage([await self._named(each) for each in ordered[start : start + limit]])

    async def _list(
        self, chat: Chat, thread_id: str | None, order: str, limit: int, **query: Any
    ) -> wire.Page[wire.StoredMessage]:
        query |= _WITH_CARDS | {
            "container_id_type": "thread" if thread_id else "chat",
            "container_id": thread_id or chat.id,
            "sort_type": f"ByCreateTime{order}",
            "page_size": min(limit, MOST_MESSAGES),
        }
        return await self._api.call("GET", path("im/v1/messages"), wire.Page[wire.StoredMessage], params=query)

    async def _root(self, chat: Chat, thread_id: str) -> Posted | None:
        """The manual does not say whether a topic's list starts with its root or with the first reply."""
        first = (await self._list(chat, thread_id, "Asc", 1)).items
        return await self._message(chat, first[0].root_id or first[0].message_id) if first else None

    async def _message(self, chat: Chat, message_id: str) -> Posted | None:
        """None if it cannot be read."""
        with suppress(PlatformError):
            where = path("im/v1/messages/{}", message_id)
            page = await self._api.call("GET", where, wire.Page[wire.StoredMessage], params=_WITH_CARDS)
            return next((each for each in self._usable(chat, page) if each.message_id == message_id), None)
        return None

    def _usable(self, chat: Chat, page: wire.Page[wire.StoredMessage]) -> list[Posted]:
        """A topic's or a message's id can lead into another chat, which the Bot may not have been granted."""
        return [
            incoming.stored(item, chat, self._api.app_id, self._me)
            for item in page.items or ()
            if item.chat_id == chat.id and not item.deleted and item.msg_type != "system"
        ]

    async def _opened(self, message: Posted) -> Posted:
        """A bundle's words. The platform lets no bot fetch the files inside one."""
        if message.text != incoming.UNOPENED_BUNDLE:
            return message
        names = await self._names_in(message.chat, message.sender)
        where = path("im/v1/messages/{}", message.message_id)
        expander = MergeForwardExpander(
            lambda _: self._api.call("GET", where, Any, params=_WITH_CARDS), lambda _: names
        )
        return replace(message, text=quotations.forwarded(flatten(await expander.expand(message.message_id))[0]))

    async def _named(self, message: Posted) -> Posted:
        chat, sender = message.chat, message.sender
        names = await self._names_in(chat, sender)
        return replace(
            message,
            chat=replace(chat, name=names.get(chat.id, chat.name)),
            sender=replace(sender, name=names.get(sender.id, sender.name)),
        )

    async def _names_in(self, chat: Chat, sender: Person) -> dict[str, str]:
        """From the list of members, which unlike the company's directory needs no access to people outside the chat."""
        async with self._naming:
            read_at, names = self._names.get(chat.id, (0, {}))
            is_known = sender.is_bot or sender.id in names
            if time.time() - read_at > (_NAMES_LAST_SECONDS if is_known else _UNKNOWN_LASTS_SECONDS):
                with suppress(PlatformError):
                    async for member in self._every(path("im/v1/chats/{}/members", chat.id), wire.Page[wire.Member]):
                        names[member.member_id] = member.name
                with suppress(PlatformError):
                    if chat.kind == "group":
                        names[chat.id] = (await self.chat(chat.id)).name
                self._names[chat.id] = time.time(), names
            return names

    async def _every(self, where: str, kind: type[wire.Page[T]]) -> AsyncIterator[T]:
        query: dict[str, str] = {"page_size": "100"}
        for _ in range(_MOST_PAGES):
            page = await self._api.call("GET", where, kind, params=query)
            for item in page.items or ():
                yield item
            if not (page.has_more and page.page_token):
                return
            query["page_token"] = page.page_token
