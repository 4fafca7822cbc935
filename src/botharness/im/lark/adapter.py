"""One custom app on Lark or Feishu."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from botharness.chat.commands import Command
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.im.adapter import Account, Adapter, BadCredentials, Button, Failed, HistoryPage, Outcome, Sink
from botharness.im.events import Chat, Destination, Person, Posted, RemoteFile
from botharness.im.lark import incoming, outgoing, rendering, wire
from botharness.im.lark.api import MISSING_SCOPE, Api, KeysRefused, path
from botharness.im.lark.brands import Brand
from botharness.im.lark.catching_up import keep_up
from botharness.im.lark.connection import Connection
from botharness.im.lark.reading import Reader
from botharness.im.lark.rendering import Part
from botharness.im.network import CallFailed

_ACTIVE = 2


class LarkAdapter(Adapter):
    def __init__(self, brand: Brand, credentials: Mapping[str, str]) -> None:
        self._api = Api(brand, credentials)

    async def identify(self) -> Account:
        api = self._api
        try:
            bot = (await api.call("GET", path("bot/v3/info"), wire.BotInfo, whole=True)).bot
        except KeysRefused as failure:
            raise BadCredentials(failure.sentence) from failure
        except CallFailed as failure:
            if isinstance(failure.outcome, Failed) and failure.detail:
                raise BadCredentials(
                    "{reason} The app needs the Bot feature, and a release.", reason=failure.sentence
                ) from failure
            raise
        self._me = Person(bot.open_id, bot.app_name, is_bot=True)
        self._reader = Reader(api, self._me)
        return Account(
            fingerprint=f"{api.app_id}:{bot.open_id}",
            user_id=bot.open_id,
            name=bot.app_name,
            chat_url=f"https://applink.{api.brand.domain}/client/bot/open?appId={api.app_id}",
            warnings=tuple(await self._warnings(bot)),
        )

    async def _warnings(self, bot: wire.Bot) -> list[str]:
        warnings: list[str] = (
            [] if bot.activate_status == _ACTIVE else [Sentence("The app is not enabled. Publish a version of it.")]
        )
        try:
            await self._api.call("GET", path("im/v1/chats"), Any, params={"page_size": 1})
        except CallFailed as failure:
            if failure.detail == MISSING_SCOPE:
                warnings.append(
                    Sentence("The app lacks the scope im:chat:read. Import its scopes, and publish a new version.")
                )
        return warnings

    async def listen(self, sink: Sink) -> None:
        async def handle(payload: bytes) -> None:
            if event := incoming.event_in(payload, self._api.app_id, self._me):
                await sink.commit(event)

        async def connected() -> None:
            sink.connected()
            await keep_up(self._reader, sink, last_seen)

        last_seen = sink.last_seen()  # Before any new event moves it past what was missed.
        await Connection(self._api, handle).run(connected)

    async def close(self) -> None:
        """The SDK keeps no connection between calls."""

    async def complete(self, message: Posted) -> Posted:
        return await self._reader.complete(message)

    async def chats(self) -> list[Chat]:
        return await self._reader.chats()

    def render(self, markdown: str) -> list[str]:
        return [to_json(part) for part in rendering.render(markdown)]

    async def send(self, route: Destination, part: str, key: str) -> Outcome:
        return await self._post(route, msgspec.json.decode(part, type=Part), key)

    async def send_file(self, route: Destination, path: Path, name: str, mime: str, key: str) -> Outcome:
        try:
            part = await outgoing.upload(self._api, path, name, mime)
        except CallFailed as failure:
            return failure.outcome
        return await self._post(route, part, key)

    async def send_buttons(self, route: Destination, text: str, buttons: Sequence[Button], key: str) -> Outcome:
        return await self._post(route, Part("interactive", rendering.plain_card(text, buttons)), key)

    async def retire_buttons(self, chat_id: str, message_id: str, text: str) -> None:
        with suppress(CallFailed):
            body = {"content": rendering.plain_card(text)}
            await self._api.call("PATCH", path("im/v1/messages/{}", message_id), Any, body=body)

    async def show_working(self, route: Destination) -> None:
        """A bot cannot be shown typing, so it reacts."""
        if route.reply_to:
            with suppress(CallFailed):
                body = {"reaction_type": {"emoji_type": "OnIt"}}
                await self._api.call("POST", path("im/v1/messages/{}/reactions", route.reply_to), Any, body=body)

    async def show_commands(self, commands: Sequence[Command], chat_id: str | None) -> None:
        """An app has one menu for everyone, and a choice from it arrives as text. What is there already is left."""
        if chat_id:
            return
        menu = path("application/v7/app_slash_commands")
        with suppress(CallFailed):
            listed = {
                each.command for each in (await self._api.call("GET", menu, wire.Page[wire.MenuItem])).items or ()
            }
            for each in commands:
                if each.name not in listed:
                    body = {"command": each.name, "description": {"default_value": str(each.description)}}
                    await self._api.call("POST", menu, Any, body=body)

    async def download(self, file: RemoteFile) -> AsyncIterator[bytes]:
        message_id, kind, key = file.handle.split(" ", 2)
        yield await self._api.download(path("im/v1/messages/{}/resources/{}", message_id, key), {"type": kind})

    async def history(
        self,
        chat: Chat,
        *,
        limit: int,
        thread_id: str | None = None,
        around: Posted | None = None,
        cursor: str | None = None,
    ) -> HistoryPage:
        if around and not thread_id:
            return await self._reader.around(chat, around, limit)
        return await self._reader.latest(chat, thread_id, limit, cursor)

    async def _post(self, route: Destination, part: Part, key: str) -> Outcome:
        try:
            return await outgoing.post(self._api, route, part, key)
        except CallFailed as failure:
            return failure.outcome
