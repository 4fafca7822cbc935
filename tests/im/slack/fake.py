"""Slack on loopback: Socket Mode, and the part of the Web API that a bot uses."""

import asyncio
import html
import itertools
import time
import uuid
from contextlib import suppress

from aiohttp import WSMsgType, web

from botharness.im.slack.setup import manifest
from tests.im.fake import Delivery, FakePlatform, Said
from tests.im.slack import blocks
from tests.im.slack.web_api import WebApi

_accounts = itertools.count(1)


class FakeSlack(WebApi, FakePlatform):
    """Slack retries an event after one minute and after five. This retries it on the next connection."""

    platform = "slack"
    offers = frozenset({"acknowledgement", "buttons", "edit", "history", "recall"})
    group, other_group = "C0GENERAL", "C0RANDOM"

    def __init__(self):
        super().__init__()
        number = next(_accounts)
        self.team, self.app, self.bot_id, self.bot = "T0ACME", f"A0{number}", f"U0BOT{number}", f"B0{number}"
        self.credentials = {"bot_token": f"xoxb-{number}-{uuid.uuid4().hex}"}
        self.credentials["app_token"] = f"xapp-1-{self.app}-{number}-{uuid.uuid4().hex}"
        self.scopes = set(manifest("Helper")["oauth_config"]["scopes"]["bot"])
        self.channels = {self.group: "general", self.other_group: "random"}
        #: Methods that answer 429.
        self.throttled = set()
        #: Where a download is redirected, if anywhere.
        self.files_moved_to = None
        #: Whether a download gets the sign-in page, as one without `files:read` does.
        self.signed_out = False
        self.stalls_downloads = False
        self.refuses_blocks = False
        self.calls, self.reactions = [], []
        self.connections = 0
        self.messages = {}
        self._files, self._contents = {}, {}
        self._sockets, self._tickets = [], set()
        self._unacked = {}
        self._ids = itertools.count(1)

    def __enter__(self):
        super().__enter__()
        self.credentials["base_url"] = f"{self.url}/api/"
        return self

    @property
    def connected(self):
        return bool(self._sockets)

    def user_id(self, person):
        return f"U0{person.upper()}"

    def direct(self, person):
        return f"D0{person.upper()}"

    def routes(self, app):
        app.router.add_route("*", "/api/{method}", self._api)
        app.router.add_get("/link/", self._socket)
        app.router.add_post("/upload/v1/{id}", self._upload)
        app.router.add_get("/files-pri/{id}/download", self._download)

    # Events

    def post(self, chat, *, order=("message", "app_mention"), **fields):
        """A message with Slack's own fields, for what `say` cannot express."""
        return self.run(self._post(chat, fields, order))

    def event(self, event):
        return self.run(self._event(event))

    def command(self, name, chat, sender, text=""):
        assert name in [each["command"] for each in manifest("Helper")["features"]["slash_commands"]]
        payload = {"command": name, "text": text, "channel_id": chat, "user_id": self.user_id(sender)}
        payload["trigger_id"] = f"13345224609.738474920.{uuid.uuid4().hex}"
        return self.run(self._deliver(Delivery({"type": "slash_commands", "payload": payload})))

    def give_up(self):
        """Drops what is unacknowledged, as Slack does after its last retry."""
        self._unacked.clear()

    def refresh(self, reason="refresh_requested"):
        """Says that this connection is about to close."""
        self.run(self._sockets[-1][0].send_json({"type": "disconnect", "reason": reason, "debug_info": {}}))

    async def on_say(self, text, chat, sender, mention, thread, quote, files):
        fields = {"user": self.user_id(sender), "text": f"<@{self.bot_id}> " * mention + html.escape(text, False)}
        if thread:
            fields["thread_ts"] = thread.thread or thread.id
        if files:
            fields |= {"subtype": "file_share", "files": [self._file(*file) for file in files.items()]}
        return await self._post(chat, fields)

    async def on_edit(self, said, text):
        previous, now = dict(said.raw), self._ts()
        mention = f"<@{self.bot_id}> " * (self.bot_id in previous["text"])
        said.raw.update(text=mention + html.escape(text, False), edited={"user": previous["user"], "ts": now})
        await self._change(said, now, subtype="message_changed", message=dict(said.raw), previous_message=previous)

    async def on_recall(self, said):
        self.messages[said.chat].remove(said.raw)
        await self._change(said, self._ts(), subtype="message_deleted", deleted_ts=said.id, previous_message=said.raw)

    async def on_redeliver(self, said):
        for earlier in list(said.deliveries):
            said.deliveries.append(await self._deliver(Delivery(earlier.payload, attempts=1)))

    async def on_press(self, sent, label, sender):
        [button] = [b for b in blocks.walk(sent.raw["blocks"]) if b["type"] == "button" and b["text"]["text"] == label]
        payload = {
            "type": "block_actions",
            "api_app_id": self.app,
            "team": {"id": self.team},
            "user": {"id": self.user_id(sender), "username": sender.lower(), "team_id": self.team},
            "channel": {"id": sent.chat},
            "container": {"type": "message", "message_ts": sent.id, "channel_id": sent.chat},
            "message": sent.raw,
            "actions": [button | {"action_ts": self._ts()}],
        }
        return await self._deliver(Delivery({"type": "interactive", "payload": payload}))

    async def on_disconnect(self):
        for _, transport in self._sockets:
            transport.abort()
        self._sockets.clear()

    async def _post(self, chat, fields, order=("message", "app_mention")):
        message = {"type": "message", "ts": self._ts(), "team": self.team} | fields
        for root in self.messages.setdefault(chat, []) if "thread_ts" in message else ():
            if root["ts"] == message["thread_ts"]:
                root.update(thread_ts=root["ts"], latest_reply=message["ts"])
                message["parent_user_id"] = root.get("user")
        self.messages.setdefault(chat, []).append(message)
        said = Said(message["ts"], chat, message.get("thread_ts"), message)
        event = message | {"channel": chat, "event_ts": said.id}
        for kind in order:
            if kind == "message":
                said.deliveries.append(await self._event(event | {"channel_type": _kind(chat)}))
            elif f"<@{self.bot_id}>" in message.get("text", "") and _kind(chat) != "im":
                mention = {key: value for key, value in event.items() if key != "subtype"}
                said.deliveries.append(await self._event(mention | {"type": kind}))
        return said

    async def _change(self, said, now, **fields):
        event = {"type": "message", "hidden": True, "channel": said.chat, "channel_type": _kind(said.chat)}
        said.deliveries.append(await self._event(event | {"ts": now, "event_ts": now} | fields))

    async def _event(self, event):
        payload = {"type": "event_callback", "team_id": self.team, "api_app_id": self.app, "event": event}
        payload |= {"event_id": f"Ev{next(self._ids)}", "event_time": int(time.time())}
        return await self._deliver(Delivery({"type": "events_api", "payload": payload}))

    async def _deliver(self, delivery):
        envelope_id = str(uuid.uuid4())
        self._unacked[envelope_id] = delivery
        if self._sockets:
            retry = {"retry_attempt": delivery.attempts, "retry_reason": "timeout" if delivery.attempts else ""}
            delivery.attempt()
            envelope = delivery.payload | retry | {"envelope_id": envelope_id, "accepts_response_payload": False}
            with suppress(ConnectionError):
                await self._sockets[-1][0].send_json(envelope)
        return delivery

    async def _socket(self, request):
        if request.query.get("ticket") not in self._tickets or len(self._sockets) >= 10:
            raise web.HTTPUnauthorized
        self._tickets.remove(request.query["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        hello = {"type": "hello", "num_connections": len(self._sockets) + 1, "connection_info": {"app_id": self.app}}
        await socket.send_json(hello)
        self._sockets.append(link := (socket, request.transport))
        self.connections += 1
        try:
            waiting, self._unacked = self._unacked, {}
            await asyncio.gather(*map(self._deliver, waiting.values()))
            async for frame in socket:
                if frame.type == WSMsgType.TEXT and (delivery := self._unacked.pop(frame.json()["envelope_id"], None)):
                    delivery.acknowledge()
        finally:
            if link in self._sockets:
                self._sockets.remove(link)
        return socket


def _kind(chat):
    return "im" if chat.startswith("D") else "channel"
