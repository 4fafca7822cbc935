"""What becomes of each of the Gateway's events."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress

from discord import InteractionResponseType, InteractionType
from discord.http import Route

from botharness.chat.commands import key_of
from botharness.im.adapter import Sink
from botharness.im.discord import inbound, places
from botharness.im.discord.api import Client, Json
from botharness.im.events import ChatEvent, Commanded, Edited, Joined, Pressed, Recalled
from botharness.im.network import CallFailed
from botharness.im.platform import Words

log = logging.getLogger(__name__)

_EPHEMERAL = 1 << 6
_MOST_CHOICES, _LONGEST_CHOICE = 25, 100
_TAKEN = Words(
    "Only my owner's commands count, and I answer them in our direct chat.",
    "只有我的负责人的命令有效，我会在私信中回复。",
)


class Receiver:
    def __init__(
        self, client: Client, sink: Sink, me: str, skills: Mapping[str, list[str]], tasks: asyncio.TaskGroup
    ) -> None:
        self._client = client
        self._sink = sink
        self._me = me
        self._skills = skills
        self._tasks = tasks

    async def take(self, name: str, data: Json) -> None:
        try:
            events = await self._events(name, data)
        except (AttributeError, LookupError, TypeError, ValueError):
            log.exception("Skipped a Discord event that could not be read")
            return
        except CallFailed as failure:
            if failure.detail in ("403", "404"):  # The channel is gone already.
                return
            raise  # The next session catches up on it.
        for event in events:
            self._tasks.create_task(self._commit(event, data))

    async def _events(self, name: str, data: Json) -> list[ChatEvent]:
        if name == "CHANNEL_CREATE" or (name == "GUILD_CREATE" and "unavailable" not in data):
            server = self._client.get_guild(int(data.get("guild_id") or data["id"]))
            chats = places.chats_in(server) if server else []
            return [Joined(chat) for chat in chats if name == "GUILD_CREATE" or chat.id == data["id"]]
        if not (channel_id := data.get("channel_id")):
            return []
        place = await places.find(self._client, channel_id) if data.get("guild_id") else places.direct(channel_id)
        event: ChatEvent | None = None
        match name:
            case "MESSAGE_DELETE" | "MESSAGE_DELETE_BULK":
                return [Recalled(place.chat.id, each) for each in data.get("ids") or [data["id"]]]
            case "MESSAGE_CREATE":
                event = inbound.posted(data, place, self._me)
            # A link's preview or a pin also "updates" a message, and leaves this stamp as it was.
            case "MESSAGE_UPDATE" if data.get("edited_timestamp") and (now := inbound.posted(data, place, self._me)):
                event = Edited(now, data["edited_timestamp"])
            case "INTERACTION_CREATE" if data["type"] == InteractionType.autocomplete.value:
                self._tasks.create_task(self._suggest(data, inbound.being_typed(data)))
            case "INTERACTION_CREATE":
                event = inbound.interaction(data, place)
        return [event] if event else []

    async def _commit(self, event: ChatEvent, data: Json) -> None:
        await self._sink.commit(event)
        if isinstance(event, Pressed | Commanded):
            with suppress(CallFailed):
                await self._acknowledge(event, data)

    async def _acknowledge(self, event: Pressed | Commanded, interaction: Json) -> None:
        """Without a response in three seconds, Discord tells the person that it failed."""
        if isinstance(event, Pressed):
            await self._respond(interaction, InteractionResponseType.deferred_message_update)
        elif event.message.chat.kind == "group":
            words = _TAKEN.zh if interaction.get("locale", "").startswith("zh") else _TAKEN.en
            await self._respond(interaction, InteractionResponseType.channel_message, content=words, flags=_EPHEMERAL)
        else:  # The answer itself follows here.
            await self._respond(interaction, InteractionResponseType.deferred_channel_message, flags=_EPHEMERAL)
            path = "/webhooks/{webhook_id}/{webhook_token}/messages/@original"
            await self._client.http.request(
                Route("DELETE", path, webhook_id=interaction["application_id"], webhook_token=interaction["token"])
            )

    async def _suggest(self, interaction: Json, typed: str) -> None:
        skills = self._skills.get(interaction["channel_id"], ())
        names = [each for each in skills if key_of(typed) in key_of(each) and len(each) <= _LONGEST_CHOICE]
        choices = [{"name": each, "value": each} for each in names[:_MOST_CHOICES]]
        with suppress(CallFailed):
            await self._respond(interaction, InteractionResponseType.autocomplete_result, choices=choices)

    async def _respond(self, interaction: Json, kind: InteractionResponseType, **data: object) -> None:
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        route = Route("POST", path, webhook_id=interaction["id"], webhook_token=interaction["token"])
        await self._client.http.request(route, json={"type": kind.value} | ({"data": data} if data else {}))
