"""Where a message is. To Discord a thread is a channel; here a public one belongs to the chat that it is in.

A private thread has other readers than its channel, so it is a chat of its own.
"""

from typing import NamedTuple

import discord
from discord.abc import GuildChannel

from botharness.im.discord.api import Client
from botharness.im.events import Chat


class Place(NamedTuple):
    chat: Chat
    thread_id: str | None = None
    server: discord.Guild | None = None


def direct(channel_id: str) -> Place:
    return Place(Chat(channel_id, "direct"))


async def find(client: Client, channel_id: str) -> Place:
    channel = client.get_channel(int(channel_id)) or await client.fetch_channel(int(channel_id))
    if not isinstance(channel, GuildChannel | discord.Thread):
        return direct(channel_id)
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return (await find(client, str(channel.parent_id)))._replace(thread_id=channel_id)
    return Place(_chat(channel), None, channel.guild)


def chats_in(server: discord.Guild) -> list[Chat]:
    channels: list[GuildChannel] = [*server.text_channels, *server.forums]
    return [_chat(each) for each in channels if server.me and each.permissions_for(server.me).view_channel]


def _chat(channel: GuildChannel | discord.Thread) -> Chat:
    """Most servers have a channel named general."""
    return Chat(str(channel.id), "group", ", ".join(filter(None, (channel.name, channel.guild.name))))
