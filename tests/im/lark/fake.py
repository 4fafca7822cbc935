"""Lark on loopback: the long connection, and the part of the open API that a bot uses.

Codes and limits are from the vendor's manual, and frames from the SDK, whose own clients `test_fake.py` runs on this.
"""

import itertools
import json
import re
import time
import uuid
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.im.fake import ADA, BOB, Delivery, FakePlatform, Said, Sent
from tests.im.lark import frames, shown
from tests.im.lark.shown import Refused, require

_apps = itertools.count(1)
#: Larger events come in parts.
FRAME_BYTES = 64 * 1024


def answer(data=None, **more):
    return web.json_response({"code": 0, "msg": "success", **({} if data is None else {"data": data}), **more})


def refusal(code, message, status=400, headers=None):
    return web.json_response({"code": code, "msg": message}, status=status, headers=headers)


class FakeLark(FakePlatform):
    platform = "lark"
    offers = frozenset({"acknowledgement", "buttons", "edit", "history", "quote", "recall"})
    group, other_group = "oc_general", "oc_random"

    def __init__(self, platform="lark"):
        super().__init__()
        number = next(_apps)
        self.platform, self.app_id, self.bot_id = platform, f"cli_a{number:015x}", f"ou_bot{number}"
        self.credentials = {"app_id": self.app_id, "app_secret": uuid.uuid4().hex}
        self.chats = {self.group: "general", self.other_group: "random"}
        #: Chats in which each message that answers nothing starts a topic.
        self.topic_groups = set()
        self.missing_scopes = set()
        #: Names of handlers below, without the underscore, that answer 429.
        self.throttled = set()
        self.refused_kinds = set()
        self.connections_allowed = True
        self.calls, self.tokens, self.reactions, self.nacks = [], [], [], []
        self.pings = 0
        self.messages, self.menu = {}, {}
        self._files, self._by_uuid, self._unacked = {}, {}, {}
        self._sockets, self._tickets = [], set()
        self._ids = itertools.count(1)
        self._last_time = 0

    def __enter__(self):
        super().__enter__()
        self.credentials["base_url"] = self.url
        return self

    @property
    def connected(self):
        return bool(self._sockets)

    def user_id(self, person):
        return f"ou_{person.lower()}"

    def direct(self, person):
        return f"oc_p2p_{person.lower()}"

    def routes(self, app):
        app.router.add_post("/callback/ws/endpoint", self._endpoint)
        app.router.add_get("/ws/v2", self._socket)
        app.router.add_post("/open-apis/auth/v3/tenant_access_token/internal", self._token)
        for verb, path, handler, scope in (
            ("GET", "bot/v3/info", self._info, None),
            ("GET", "application/v7/app_slash_commands", self._menu, "application:app_slash_command:read"),
            ("POST", "application/v7/app_slash_commands", self._add_to_menu, "application:app_slash_command:write"),
            ("GET", "im/v1/chats", self._chats, "im:chat:read"),
            ("GET", "im/v1/chats/{id}", self._chat, "im:chat:read"),
            ("GET", "im/v1/chats/{id}/members", self._members, "im:chat.members:read"),
            ("GET", "im/v1/messages", self._list, "im:message:readonly"),
            ("GET", "im/v1/messages/{id}", self._get, "im:message:readonly"),
            ("GET", "im/v1/messages/{id}/resources/{key}", self._download, "im:message:readonly"),
            ("POST", "im/v1/messages", self._send, "im:message:send_as_bot"),
            ("POST", "im/v1/messages/{id}/reply", self._send, "im:message:send_as_bot"),
            ("PATCH", "im/v1/messages/{id}", self._patch, "im:message:update"),
            ("POST", "im/v1/messages/{id}/reactions", self._react, "im:message.reactions:write_only"),
            ("POST", "im/v1/{kind:image|file}s", self._upload, "im:resource"),
        ):
            app.router.add_route(verb, f"/open-apis/{path}", self._guarded(handler, scope))

    # Events

    def post(self, kind, content, *, chat=None, sender=ADA, mentions=(), **fields):
        """A message in the platform's own terms, for what `say` cannot express. A mention is (open id, name)."""
        message = self._store(chat or self.group, self.user_id(sender), kind, content, mentions, **fields)
        return self.run(self._announce(message))

    def post_unannounced(self, text, mentions):
        """A message whose event is lost."""
        message = self._store(self.group, self.user_id(ADA), "text", {"text": text}, mentions)
        return Said(message["message_id"], self.group, None, message)

    def attach(self, content, kind="file"):
        key = f"{'img' if kind == 'image' else 'file'}_v3_{uuid.uuid4().hex}"
        self._files[key] = (kind, None, content)
        return key

    def event(self, kind, body, **header):
        return self.run(self._event(kind, body, **header))

    def give_up(self):
        """Forgets the events that are not acknowledged, as the platform does after its last try."""
        self._unacked.clear()

    def expire_tokens(self):
        self.tokens[:] = [None] * len(self.tokens)

    async def on_say(self, text, chat, sender, mention, thread, quote, files):
        mentions = [(self.bot_id, "Helper")] * mention
        place = self._place(chat, (thread or quote) and self.messages[(thread or quote).id], in_thread=bool(thread))
        if files:
            row = [{"tag": "at", "user_id": "@_user_1", "user_name": "Helper"}] * mention
            row.append({"tag": "text", "text": " " * mention + text})
            attached = [{"file_key": self.attach(content), "file_name": name} for name, content in files.items()]
            kind, content = "post", {"title": "", "content": [row], "files": attached}
        else:
            kind, content = "text", {"text": "@_user_1 " * mention + text}
        return await self._announce(self._store(chat, self.user_id(sender), kind, content, mentions, **place))

    async def on_edit(self, said, text):
        content = {"text": "@_user_1 " * bool(said.raw["mentions"]) + text}
        said.raw.update(body={"content": json.dumps(content)}, updated=True, update_time=self._now())
        said.deliveries.append(await self._event("im.message.updated_v1", self._as_event(said.raw)))

    async def on_recall(self, said):
        said.raw.update(deleted=True, body={"content": "This message was recalled"})
        body = {"message_id": said.id, "chat_id": said.chat, "recall_time": self._now(), "recall_type": "message_owner"}
        said.deliveries.append(await self._event("im.message.recalled_v1", body))

    async def on_redeliver(self, said):
        """Under a new event id, as after the platform's own restarts."""
        for earlier in list(said.deliveries):
            said.deliveries.append(await self._event(earlier.payload["header"]["event_type"], earlier.payload["event"]))

    async def on_press(self, sent, label, sender):
        body = {
            "operator": {"tenant_key": "t1", "open_id": self.user_id(sender)},
            "token": f"c-{uuid.uuid4().hex}",
            "action": {"tag": "button", "value": shown.buttons(json.loads(sent.raw["body"]["content"]))[label]},
            "host": "im_message",
            "context": {"open_message_id": sent.id, "open_chat_id": sent.chat},
        }
        return await self._event("card.action.trigger", body)

    async def on_disconnect(self):
        while self._sockets:
            self._sockets.pop()[1].abort()

    def _now(self):
        self._last_time = max(self._last_time + 1, int(time.time() * 1000))
        return str(self._last_time)

    def _place(self, chat, parent, *, in_thread):
        if not parent:
            return {"thread_id": f"omt_{next(self._ids)}"} if chat in self.topic_groups else {}
        root = parent.get("root_id", parent["message_id"])
        if in_thread or "thread_id" in parent:
            thread = parent.setdefault("thread_id", f"omt_{next(self._ids)}")
            root = next(key for key, message in self.messages.items() if message.get("thread_id") == thread)
            return {"root_id": root, "parent_id": root, "thread_id": thread}
        return {"root_id": root, "parent_id": parent["message_id"]}

    def _store(self, chat, sender, kind, content, mentions=(), **fields):
        is_app, now = sender.startswith("cli_"), self._now()
        message = {
            "message_id": f"om_{uuid.uuid4().hex}",
            "chat_id": chat,
            "msg_type": kind,
            "create_time": now,
            "update_time": now,
            "deleted": False,
            "updated": False,
            "sender": {"id": sender, "id_type": "app_id" if is_app else "open_id"},
            "body": {"content": json.dumps(content, ensure_ascii=False)},
            "mentions": [
                {"key": f"@_user_{number}", "id": who, "id_type": "open_id", "name": name}
                for number, (who, name) in enumerate(mentions, 1)
            ],
        }
        message["sender"]["sender_type"] = "app" if is_app else "user"
        message |= fields
        self.messages[message["message_id"]] = message
        return message

    def _as_event(self, message):
        kept = ("message_id", "root_id", "parent_id", "thread_id", "chat_id", "create_time", "update_time")
        body = {key: message[key] for key in kept if key in message} | {
            "chat_type": "group" if message["chat_id"] in self.chats else "p2p",
            "message_type": message["msg_type"],
            "content": message["body"]["content"],
        }
        if message["mentions"]:
            body["mentions"] = [
                {**each, "id": {"open_id": each["id"], "user_id": None}} for each in message["mentions"]
            ]
        sender = {"sender_id": {"open_id": message["sender"]["id"]}, "sender_type": message["sender"]["sender_type"]}
        return {"sender": sender, "message": body}

    async def _announce(self, message):
        delivery = await self._event("im.message.receive_v1", self._as_event(message))
        return Said(message["message_id"], message["chat_id"], message.get("thread_id"), message, [delivery])

    async def _event(self, kind, body, **header):
        header = {"event_id": uuid.uuid4().hex, "event_type": kind, "app_id": self.app_id, "token": ""} | header
        key, delivery = uuid.uuid4().hex, Delivery({"schema": "2.0", "header": header, "event": body})
        self._unacked[key] = delivery
        await self._deliver(key, delivery)
        return delivery

    async def _deliver(self, key, delivery):
        if not self._sockets:
            return
        delivery.attempt()
        socket, payload = self._sockets[-1][0], json.dumps(delivery.payload, ensure_ascii=False).encode()
        parts = [payload[start : start + FRAME_BYTES] for start in range(0, len(payload), FRAME_BYTES)]
        for seq, part in reversed(list(enumerate(parts))):
            headers = {"type": "event", "message_id": key, "trace_id": key, "sum": str(len(parts)), "seq": str(seq)}
            with suppress(ConnectionError):
                await socket.send_bytes(frames.encode(frames.DATA, headers, part))

    # The long connection

    def _knows(self, app_id, secret):
        return not self.revoked and (app_id, secret) == (self.app_id, self.credentials["app_secret"])

    async def _endpoint(self, request):
        body = await request.json()
        if not self._knows(body["AppID"], body["AppSecret"]):
            return refusal(1000040345, "app_id or app_secret is invalid", 200)
        self._tickets.add(ticket := uuid.uuid4().hex)
        url = f"{self.url.replace('http', 'ws')}/ws/v2?device_id=7&service_id={frames.SERVICE}&ticket={ticket}"
        return answer({"URL": url, "ClientConfig": frames.SETTINGS})

    async def _socket(self, request):
        self._tickets.remove(request.query["ticket"])
        if not self.connections_allowed:
            why = {"status": "514", "msg": "exceed connection limit", "autherrcode": "1000040350"}
            return web.Response(status=400, headers={f"handshake-{name}": value for name, value in why.items()})
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self._sockets.append(entry := (socket, request.transport))
        try:
            for key, delivery in list(self._unacked.items()):
                await self._deliver(key, delivery)
            async for message in socket:
                if message.type is WSMsgType.BINARY:
                    await self._heard(socket, *frames.decode(message.data))
        finally:
            if entry in self._sockets:
                self._sockets.remove(entry)
        return socket

    async def _heard(self, socket, method, headers, payload):
        if method == frames.CONTROL:
            assert headers == {"type": "ping"}
            self.pings += 1
            await socket.send_bytes(frames.encode(method, {"type": "pong"}, json.dumps(frames.SETTINGS).encode()))
        elif json.loads(payload)["code"] != 200:
            self.nacks.append(self._unacked.get(headers["message_id"]))
        elif delivery := self._unacked.pop(headers["message_id"], None):
            delivery.acknowledge()

    # The open API

    async def _token(self, request):
        body = await request.json()
        if not self._knows(body["app_id"], body["app_secret"]):
            return refusal(10014, "app secret invalid", 200)
        self.tokens.append(f"t-{uuid.uuid4().hex}")
        return answer(tenant_access_token=self.tokens[-1], expire=7200)

    def _guarded(self, handler, scope):
        async def guarded(request):
            self.calls.append(name := handler.__name__.lstrip("_"))
            if self.revoked or request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
                return refusal(99991663, "Invalid access token for authorization.")
            if scope in self.missing_scopes:
                return refusal(99991672, f"Access denied. One of the following scopes is required: [{scope}].")
            if name in self.throttled:
                return self._too_often()
            try:
                return await handler(request)
            except Refused as refused:
                return refusal(*refused.args)

        return guarded

    def _too_often(self):
        headers = {"x-ogw-ratelimit-limit": "50", "x-ogw-ratelimit-reset": str(self.RETRY_AFTER)}
        return refusal(99991400, "request trigger frequency limit", 429, headers)

    def _page(self, request, items, most):
        start, size = int(request.query.get("page_token", 0)), int(request.query.get("page_size", 20))
        require(1 <= size <= most, 230001, "invalid page_size")
        more = start + size < len(items)
        token = str(start + size) if more else ""
        return answer({"items": items[start : start + size], "has_more": more, "page_token": token})

    def _require_member(self, chat):
        require(chat in self.chats or chat.startswith("oc_p2p_"), 230002, "The bot can not be outside the group.")

    def _addressed(self, request):
        require(request.match_info["id"] in self.messages, 230001, "invalid message_id")
        return self.messages[request.match_info["id"]]

    def _read_back(self, request, message):
        if message["msg_type"] == "interactive" and request.query.get("card_msg_content_type") != "user_card_content":
            return message | {"body": {"content": json.dumps({"elements": [[{"tag": "text", "text": "Upgrade"}]]})}}
        return message

    async def _info(self, _):
        return answer(bot={"activate_status": 2, "app_name": "Helper", "open_id": self.bot_id, "ip_white_list": []})

    async def _menu(self, _):
        return answer({"items": [{"command_id": name, "command": name} for name in self.menu]})

    async def _add_to_menu(self, request):
        body = await request.json()
        require(body["command"] not in self.menu, 40000000, "command already exists")
        self.menu[body["command"]] = body["description"]["default_value"]
        return answer({"command_id": body["command"]})

    async def _chats(self, request):
        return self._page(request, [{"chat_id": chat, "name": name} for chat, name in self.chats.items()], 100)

    async def _chat(self, request):
        self._require_member(chat := request.match_info["id"])
        return answer({"name": self.chats.get(chat), "chat_mode": "group" if chat in self.chats else "p2p"})

    async def _members(self, request):
        self._require_member(chat := request.match_info["id"])
        people = [person for person in (ADA, BOB) if chat in self.chats or chat == self.direct(person)]
        return self._page(request, [{"member_id": self.user_id(person), "name": person} for person in people], 100)

    async def _list(self, request):
        query, messages = request.query, list(self.messages.values())
        if query["container_id_type"] == "thread":
            require("start_time" not in query and "end_time" not in query, 230001, "invalid start_time")
            found = [each for each in messages if each.get("thread_id") == query["container_id"]]
        else:
            self._require_member(query["container_id"])
            start, end = (int(query.get(name, other)) * 1000 for name, other in (("start_time", 0), ("end_time", 1e12)))
            found = [
                each
                for each in messages
                if each["chat_id"] == query["container_id"]
                and start <= int(each["create_time"]) <= end
                and not ("thread_id" in each and "root_id" in each)
            ]
        found.sort(key=lambda each: int(each["create_time"]), reverse=query.get("sort_type") == "ByCreateTimeDesc")
        return self._page(request, [self._read_back(request, each) for each in found], 50)

    async def _get(self, request):
        message = self._addressed(request)
        inside = [each for each in self.messages.values() if each.get("upper_message_id") == message["message_id"]]
        return answer({"items": [self._read_back(request, each) for each in (message, *inside)]})

    async def _download(self, request):
        message, key = self._addressed(request), request.match_info["key"]
        require(key in message["body"]["content"], 234003, "File not in message.")
        kind, _, content = self._files[key]
        require(request.query["type"] == kind, 234001, "Invalid request param.")
        return web.Response(body=content)

    async def _upload(self, request):
        kind = request.match_info["kind"]
        form = {part.name: bytes(await part.read()) async for part in await request.multipart()}
        content = form[kind]
        require(content, 234010, "File's size can't be 0.")
        require(len(content) <= (10 if kind == "image" else 30) << 20, 234006, "The file size exceed the max value.")
        if kind == "image":
            require(form["image_type"] == b"message", 234001, "Invalid request param.")
            require(re.match(rb"\x89PNG|\xff\xd8|GIF8|RIFF", content), 234011, "Can't regonnize the image format.")
        key = self.attach(content, kind)
        self._files[key] = (kind, form["file_name"].decode() if kind == "file" else "image", content)
        return answer({f"{kind}_key": key})

    async def _send(self, request):
        body = await request.json()
        kind, content = body["msg_type"], json.loads(body["content"])
        parent = self._addressed(request) if request.match_info else None
        require(parent or request.query["receive_id_type"] == "chat_id", 230001, "invalid receive_id")
        self._require_member(chat := parent["chat_id"] if parent else body["receive_id"])
        require(not (parent and parent["deleted"]), 230011, "The message is recalled.")
        require(len(body.get("uuid", "")) <= 50, 230001, "invalid uuid")
        size = len(await request.read())
        require(size <= (150_000 if kind == "text" else 30_000), 230025, "The message content reaches its limit.")
        require(kind not in self.refused_kinds, 230099, "Failed to create card content.")
        text, pings, buttons = shown.of(kind, content)
        files = dict([self._files[content[f"{kind}_key"]][1:]]) if kind in ("image", "file") else {}

        def post():
            if (message := self._by_uuid.get(body.get("uuid"))) is None:
                place = self._place(chat, parent, in_thread=body.get("reply_in_thread", False))
                message = self._by_uuid[body.get("uuid") or object()] = self._store(
                    chat, self.app_id, kind, content, **place
                )
                where = (message["message_id"], chat, message.get("thread_id"), parent and parent["message_id"])
                self.sent.append(Sent(*where, text, pings, files, buttons, message))
            return answer(message)

        return await self.faulty(
            request, post, refused=lambda: refusal(230035, "Send Message Permission deny."), throttled=self._too_often
        )

    async def _patch(self, request):
        message, content = self._addressed(request), (await request.json())["content"]
        require(message["msg_type"] == "interactive", 230001, "This message is NOT a card.")
        [sent] = [sent for sent in self.sent if sent.raw is message]
        sent.text, sent.pings, sent.buttons = shown.of("interactive", json.loads(content))
        message["body"] = {"content": content}
        return answer({})

    async def _react(self, request):
        emoji = (await request.json())["reaction_type"]["emoji_type"]
        self.reactions.append((self._addressed(request)["message_id"], emoji))
        return answer({"reaction_id": uuid.uuid4().hex})
