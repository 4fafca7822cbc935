"""One Discord bot, in any number of servers."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import discord
from discord.http import MultipartParameters

from botharness.chat.commands import BUILT_IN, SKILL, Command
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.text import shorten
from botharness.im.adapter import Accepted, Account, Adapter, Button, HistoryPage, Outcome, PlatformError, Sink
from botharness.im.catching_up import catch_up
from botharness.im.discord import api, inbound, places, rendering
from botharness.im.discord.api import Client, Json
from botharness.im.discord.gateway import Gateway, intent_is_off
from botharness.im.discord.history import History
from botharness.im.discord.receiving import Receiver
from botharness.im.events import Chat, Destination, Posted, RemoteFile
from botharness.im.network import CallFailed

_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}
_IN_A_ROW, _MOST_BUTTONS = 5, 25
#: Whatever the text says, it notifies only the person who is answered.
_MENTIONS = {"allowed_mentions": {"parse": [], "replied_user": True}}
_TEXT = {"type": discord.AppCommandOptionType.string.value}
_OPTIONS = {
    "model": [_TEXT | {"name": "name", "description": "provider:name"}],
    SKILL.name: [
        _TEXT | {"name": "name", "description": "The skill", "autocomplete": True},
        _TEXT | {"name": "request", "description": "What to do with it"},
    ],
}
#: A server with an outage of its own does not come at all.
_SECONDS_FOR_SERVERS = 10
_ELSEWHERE = Sentence(
    "Buttons and slash commands go to another program. Under General Information, clear Interactions Endpoint URL."
)


class DiscordAdapter(Adapter):
    def __init__(self, token: str, base_url: str) -> None:
        self._token = token
        self._client = Client(base_url)
        self._http = self._client.http
        self._knows_its_servers = asyncio.Event()
        #: By message, for `retire_buttons`. Only progress messages go to threads, and none outlives the adapter.
        self._threads: dict[str, str] = {}
        #: The names that `/skill` suggests, by chat.
        self._skills: dict[str, list[str]] = {}

    async def identify(self) -> Account:
        try:
            await self._client.login(self._token)
        except CallFailed as failure:
            if failure.detail == api.UNAUTHORIZED:
                raise api.bad_token() from None
            raise
        me, app = self._client.user, self._client.application
        assert me
        assert app
        if not (app.flags.gateway_message_content or app.flags.gateway_message_content_limited):
            raise intent_is_off()
        self._me, self._app_id = str(me.id), app.id
        self._history = History(self._client, self._me)
        return Account(
            fingerprint=self._me,
            user_id=self._me,
            name=me.display_name,
            chat_url=f"https://discord.com/users/{me.id}",
            warnings=(_ELSEWHERE,) if app.interactions_endpoint_url else (),
        )

    async def listen(self, sink: Sink) -> None:
        last_seen = sink.last_seen()

        async def take(name: str, data: Json) -> None:
            if name == "READY":  # From here on events come, so a read leaves no gap.
                tasks.create_task(self._catch_up(sink, last_seen))
            if not any(server.unavailable for server in self._client.guilds):
                self._knows_its_servers.set()
            await receiver.take(name, data)

        try:
            async with asyncio.TaskGroup() as tasks:
                receiver = Receiver(self._client, sink, self._me, self._skills, tasks)
                await Gateway(self._client, sink, take).run()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _catch_up(self, sink: Sink, last_seen: dict[str, str]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_SERVERS):
                await self._knows_its_servers.wait()
        self._knows_its_servers.set()
        await catch_up(sink, {chat: partial(self._history.since, chat, last) for chat, last in last_seen.items()})

    async def close(self) -> None:
        await self._http.close()

    async def chats(self) -> list[Chat]:
        await self._knows_its_servers.wait()
        return [chat for server in self._client.guilds for chat in places.chats_in(server)]

    def render(self, markdown: str) -> list[str]:
        return rendering.render(markdown)

    async def send(self, route: Destination, part: str, key: str) -> Outcome:
        return await self._post(route, MultipartParameters(_body(route, rendering.content(part), key), None, None))

    async def send_file(self, route: Destination, path: Path, name: str, mime: str, key: str) -> Outcome:
        with closing(await asyncio.to_thread(discord.File, path, name)) as file:
            form: list[Json] = [
                {"name": "payload_json", "value": to_json(_body(route, {"attachments": [file.to_dict(0)]}, key))},
                {"name": "files[0]", "value": file.fp, "filename": "file", "content_type": mime},
            ]
            return await self._post(route, MultipartParameters(None, form, [file]))

    async def send_buttons(self, route: Destination, text: str, buttons: Sequence[Button], key: str) -> Outcome:
        message = rendering.literal(text) | {"components": _rows(buttons)}
        outcome = await self._post(route, MultipartParameters(_body(route, message, key), None, None))
        if route.thread_id and isinstance(outcome, Accepted) and outcome.message_id:
            self._threads[outcome.message_id] = route.thread_id
        return outcome

    async def _post(self, route: Destination, message: MultipartParameters) -> Outcome:
        try:
            return Accepted(str((await self._http.send_message(_channel(route), params=message))["id"]))
        except CallFailed as failure:
            return failure.outcome

    async def retire_buttons(self, chat_id: str, message_id: str, text: str) -> None:
        message = MultipartParameters(rendering.literal(text) | _MENTIONS | {"components": []}, None, None)
        with suppress(CallFailed):
            await self._http.edit_message(self._threads.get(message_id, chat_id), message_id, params=message)

    async def show_working(self, route: Destination) -> None:
        with suppress(CallFailed):
            await self._http.send_typing(_channel(route))

    async def keep_working(self, route: Destination) -> None:
        await self.show_working(route)

    async def show_commands(self, commands: Sequence[Command], chat_id: str | None) -> None:
        """A direct chat can have no menu of its own, so its skills are suggested after `/skill`."""
        if chat_id:
            self._skills[chat_id] = [each.name for each in commands if each not in BUILT_IN]
            return
        menu: list[Any] = [
            {"name": each.name, "description": str(each.description), "options": _OPTIONS.get(each.name, [])}
            for each in commands
        ]
        with suppress(CallFailed):
            await self._http.bulk_upsert_global_commands(self._app_id, menu)

    async def download(self, file: RemoteFile) -> AsyncIterator[bytes]:
        channel_id, message_id, file_id = file.handle.split()
        message: Any = await self._http.get_message(channel_id, message_id)
        if not (url := next((each["url"] for each in inbound.attachments(message) if each["id"] == file_id), None)):
            raise PlatformError("{name} was removed from its message.", name=file.name)
        async for chunk in api.stream(url):
            yield chunk

    async def history(
        self,
        chat: Chat,
        *,
        limit: int,
        thread_id: str | None = None,
        around: Posted | None = None,
        cursor: str | None = None,
    ) -> HistoryPage:
        place = await places.find(self._client, thread_id or (around and around.thread_id) or chat.id)
        if around and not (thread_id or cursor):
            return await self._history.page(place, limit, around=around.message_id)
        root = await self._history.root_of(place) if thread_id and not cursor else []
        page = await self._history.page(place, max(1, limit - len(root)), before=cursor)
        replies = [each for each in page.messages if each.message_id != thread_id]
        return HistoryPage(root + replies, page.next_cursor)


def _channel(route: Destination) -> str:
    return route.thread_id or route.chat_id


def _body(route: Destination, message: Json, key: str) -> Json:
    """For a few minutes, Discord posts only one message with a given nonce."""
    body = message | _MENTIONS | {"nonce": hashlib.sha256(key.encode()).hexdigest()[:25], "enforce_nonce": True}
    if route.reply_to:
        body["message_reference"] = {"message_id": route.reply_to, "fail_if_not_exists": False}
    return body


def _rows(buttons: Sequence[Button]) -> list[Json]:
    kinds = discord.ComponentType
    each = [
        {
            "type": kinds.button.value,
            "style": _STYLES[b.style].value,
            "label": shorten(b.label, 80),
            "custom_id": b.value,
        }
        for b in buttons[:_MOST_BUTTONS]
    ]
    return [{"type": kinds.action_row.value, "components": row} for row in discord.utils.as_chunks(each, _IN_A_ROW)]
