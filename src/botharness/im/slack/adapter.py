"""One Slack app in one workspace."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from slack_sdk.socket_mode.request import SocketModeRequest

from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.im.adapter import (
    Accepted,
    Account,
    Adapter,
    Backlog,
    BadCredentials,
    Button,
    HistoryPage,
    Outcome,
    Sink,
)
from botharness.im.catching_up import catch_up
from botharness.im.events import Chat, Destination, Posted, RemoteFile
from botharness.im.network import CallFailed
from botharness.im.slack import files, history, inbound, rendering
from botharness.im.slack.api import Api, call, call_to_check
from botharness.im.slack.names import Names
from botharness.im.slack.rendering import Message
from botharness.im.slack.setup import SCOPES
from botharness.im.slack.socket import Socket

log = logging.getLogger(__name__)

_BLOCKS_REFUSED = ("invalid_attachments", "invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long")


class SlackAdapter(Adapter):
    def __init__(self, bot_token: str, app_token: str, base_url: str) -> None:
        self._api = Api(bot_token, app_token, base_url)
        self._names = Names(self._api)
        self._me = ""

    async def identify(self) -> Account:
        me = await call_to_check("Bot User OAuth Token", self._api.web.auth_test())
        await self._api.socket_url()
        bot = {}
        with suppress(CallFailed):
            bot = (await call(self._api.web.bots_info(bot=me["bot_id"])))["bot"]
        app, team, self._me = bot.get("app_id"), me["team_id"], me["user_id"]
        if app and self._api.app_token.startswith("xapp-1-A") and self._api.app_token.split("-")[2] != app:
            raise BadCredentials("The two tokens belong to different Slack apps. Copy both from the same one.")
        granted = me.headers.get("X-OAuth-Scopes", "").replace(" ", "").split(",")
        missing = ", ".join(scope for scope in SCOPES if scope not in granted) if any(granted) else ""
        return Account(
            fingerprint=f"{team}:{self._me}",
            user_id=self._me,
            name=bot.get("name") or me["user"],
            workspace=me["team"],
            chat_url=f"https://slack.com/app_redirect?app={app}&team={team}" if app else None,
            warnings=(Sentence("Under OAuth & Permissions, add {missing}. Then reinstall the app.", missing=missing),)
            if missing
            else (),
        )

    async def listen(self, sink: Sink) -> None:
        last_seen = sink.last_seen()  # Now, before a live event moves it past what was missed.

        async def commit(request: SocketModeRequest) -> None:
            try:
                event = inbound.event(request.payload, self._me)
            except (AttributeError, LookupError, TypeError, ValueError):
                log.exception("Skipped a Slack event that could not be read")
                return
            if event:
                await sink.commit(event)

        async def once_connected() -> None:
            sink.connected()
            await catch_up(
                sink, {channel: partial(self._missed, sink, channel, ts) for channel, ts in last_seen.items()}
            )

        await Socket(self._api, commit).receive(once_connected)

    async def _missed(self, sink: Sink, channel: str, ts: str) -> Backlog:
        """Slack tries an event again after one minute and after five, and then gives it up."""
        missed, cursor = await history.since(self._api, channel, ts, sink.threads_in(channel))
        return Backlog(self._posted(channel, missed), inbound.time_of(cursor) if cursor else None)

    async def close(self) -> None:
        await self._api.session.close()

    async def complete(self, message: Posted) -> Posted:
        return await self._names.fill(message)

    async def chats(self) -> list[Chat]:
        types = "public_channel,private_channel,mpim"
        found = await history.every_page(
            self._api.web.users_conversations, "channels", types=types, exclude_archived=True
        )
        return [Chat(id=channel["id"], kind="group", name=channel.get("name", "")) for channel in found]

    def render(self, markdown: str) -> list[str]:
        return [to_json(message) for message in rendering.render(markdown)]

    async def send(self, route: Destination, part: str, key: str) -> Outcome:
        return await self._post(route, msgspec.json.decode(part, type=Message))

    async def send_file(self, route: Destination, path: Path, name: str, mime: str, key: str) -> Outcome:
        return await files.upload(self._api, route, path, name)

    async def send_buttons(self, route: Destination, text: str, buttons: Sequence[Button], key: str) -> Outcome:
        return await self._post(route, rendering.with_buttons(text, buttons))

    async def _post(self, route: Destination, message: Message) -> Outcome:
        request = self._api.web.chat_postMessage(
            channel=route.chat_id,
            thread_ts=route.thread_id,
            blocks=message.blocks or None,
            text=message.summary if message.blocks else rendering.escape(message.plain),
            mrkdwn=False,
            # For a preview Slack fetches the address, which would carry out whatever a misled Bot put in it.
            unfurl_links=False,
            unfurl_media=False,
        )
        try:
            return Accepted((await call(request))["ts"])
        except CallFailed as failure:
            if message.blocks and failure.detail in _BLOCKS_REFUSED:
                return await self._post(route, Message([], message.plain))
            return failure.outcome

    async def retire_buttons(self, chat_id: str, message_id: str, text: str) -> None:
        message = rendering.with_buttons(text)
        with suppress(CallFailed):
            # Unlike a new message, an update is searched for names unless told not to.
            await call(
                self._api.web.chat_update(
                    channel=chat_id, ts=message_id, text=message.summary, blocks=message.blocks, parse="none"
                )
            )

    async def show_working(self, route: Destination) -> None:
        if route.reply_to:
            with suppress(CallFailed):
                await call(self._api.web.reactions_add(channel=route.chat_id, timestamp=route.reply_to, name="eyes"))

    def download(self, file: RemoteFile) -> AsyncIterator[bytes]:
        return files.download(self._api, file)

    async def history(
        self,
        chat: Chat,
        *,
        limit: int,
        thread_id: str | None = None,
        around: Posted | None = None,
        cursor: str | None = None,
    ) -> HistoryPage:
        if thread_id:
            found, cursor = await history.thread(self._api, chat.id, limit, cursor, thread_id)
        elif around and not cursor:
            found, cursor = await history.around(self._api, chat.id, limit, around.message_id)
        else:
            found, cursor = await history.latest(self._api, chat.id, limit, cursor)
        messages = await asyncio.gather(*map(self.complete, self._posted(chat.id, found)))
        return HistoryPage(messages=messages, next_cursor=cursor)

    def _posted(self, channel: str, messages: list[inbound.Json]) -> list[Posted]:
        return [posted for message in messages if (posted := inbound.posted(channel, message, self._me))]
