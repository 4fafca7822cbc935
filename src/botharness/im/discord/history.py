"""Earlier messages, oldest first. Ids grow with time, and a cursor is the id before which to go on."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import discord

from botharness.core.sentences import Sentence
from botharness.im.adapter import Backlog, Failed, HistoryPage, PlatformError
from botharness.im.discord import inbound, places
from botharness.im.discord.api import Client
from botharness.im.discord.places import Place
from botharness.im.events import Posted
from botharness.im.network import CallFailed

_PAGE_SIZE, _MOST_PAGES = 100, 20


class History:
    def __init__(self, client: Client, me: str) -> None:
        self._client = client
        self._me = me

    async def page(self, place: Place, limit: int, **where: str | None) -> HistoryPage:
        """`where` is `before` or `around` an id."""
        limit, channel = min(limit, _PAGE_SIZE), self._client.get_channel(int(place.chat.id))
        if isinstance(channel, discord.ForumChannel) and not place.thread_id:
            return HistoryPage([])  # A forum has only threads.
        found = await self._client.http.logs_from(place.thread_id or place.chat.id, limit, **where)
        return HistoryPage(self._posted(found[::-1], place), str(found[-1]["id"]) if len(found) == limit else None)

    async def root_of(self, place: Place) -> list[Posted]:
        """It has the thread's id. It is in the thread itself in a forum, and it may have been deleted."""
        assert place.thread_id
        is_forum = isinstance(self._client.get_channel(int(place.chat.id)), discord.ForumChannel)
        with suppress(CallFailed):
            root = await self._client.http.get_message(place.thread_id if is_forum else place.chat.id, place.thread_id)
            return self._posted([root], place if is_forum else place._replace(thread_id=None))
        return []

    async def since(self, chat_id: str, last_seen: str) -> Backlog:
        messages: list[Posted] = []
        gaps, last = [], int(last_seen or 0)
        async for place in self._with_news(await places.find(self._client, chat_id), last):
            cursor = None
            for _ in range(_MOST_PAGES):
                page = await self.page(place, _PAGE_SIZE, before=cursor)
                messages += (each for each in page.messages if int(each.message_id) > last)
                if not (cursor := page.next_cursor) or int(cursor) <= last:
                    break
            else:
                gaps.append(inbound.time_of(str(cursor)))
        return Backlog(sorted(messages, key=lambda each: int(each.message_id)), max(gaps, default=None))

    async def _with_news(self, place: Place, last: int) -> AsyncIterator[Place]:
        """The chat, and each of its threads that has a later message than `last`."""
        if place.server and place.server.unavailable:
            raise PlatformError("That Discord server is unavailable.")
        channel = self._client.get_channel(int(place.chat.id))
        if isinstance(channel, discord.abc.GuildChannel):
            may = channel.permissions_for(channel.guild.me)
            if not may.read_message_history:  # Discord would answer with an empty list.
                raise CallFailed(Failed(Sentence("Give the bot's role the permission Read Message History there.")))
        yield place
        if isinstance(channel, discord.TextChannel | discord.ForumChannel):
            threads = {thread.id: thread for thread in channel.threads}
            async for archived in channel.archived_threads(limit=None if last else _PAGE_SIZE):
                if archived.archive_timestamp < discord.utils.snowflake_time(last):
                    break
                threads[archived.id] = archived
            for thread in threads.values():
                if not thread.is_private() and (thread.last_message_id or 0) > last:
                    yield place._replace(thread_id=str(thread.id))

    def _posted(self, messages: list[Any], place: Place) -> list[Posted]:
        return [posted for message in messages if (posted := inbound.posted(message, place, self._me))]
