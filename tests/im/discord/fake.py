"""Discord on loopback: a server with two text channels and a forum, and the routes that a bot uses."""

import json
import re
import time
import uuid
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import PurePosixPath

from aiohttp import web

from tests.im.discord.gateway import RECONNECT, Gateway
from tests.im.fake import ADA, BOB, Delivery, FakePlatform, Said, Sent

TEXT, DM, PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 0, 1, 11, 12, 15
DEFAULT, REPLY, THREAD_STARTER = 0, 19, 21
VIEW_CHANNEL, READ_MESSAGE_HISTORY = 1 << 10, 1 << 16
SUPPRESS_EMBEDS, CONTENT_INTENT = 1 << 2, 1 << 19
EPHEMERAL, IS_VOICE_MESSAGE = 1 << 6, 1 << 13
COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
#: The kinds of response that each kind of interaction takes.
_RESPONSES = {COMMAND: (4, 5, 9), COMPONENT: (4, 5, 6, 7, 9), AUTOCOMPLETE: (8,)}
_EPOCH = 1_420_070_400_000


class Refused(Exception):
    """Holds the status, and Discord's code and message."""


def require(condition, status=400, code=50035, message="Invalid Form Body"):
    if not condition:
        raise Refused(status, code, message)


def shown(content):
    """Without the backslashes that Discord takes out, which are those outside code."""
    return re.sub(r"(```.*?```|``.*?``|`[^`]*`)|\\([^\w\s]|_)", lambda found: found[1] or found[2], content, flags=re.S)


def pings(body):
    if body.get("allowed_mentions", {}).keys() & {"parse", "users", "roles"} == {"parse"}:
        return body["allowed_mentions"]["parse"]
    return re.findall(r"@everyone|@here|<@[!&]?\d+>", body.get("content", ""))


def now():
    return datetime.now(UTC).isoformat()


class FakeDiscord(FakePlatform):
    """An earlier message given as `thread` stands for the public thread that was started from it."""

    platform = "discord"
    offers = frozenset({"buttons", "edit", "history", "quote", "recall"})
    server, role, group, other_group, forum = "900", "901", "910", "911", "912"
    _last_id = 0

    def __init__(self):
        super().__init__()
        self.bot_id = self._new_id()
        self.credentials = {"bot_token": f"MT{self.bot_id}.Gabcde.{uuid.uuid4().hex}"}
        self.me = _user(self.bot_id, "Helper") | {"bot": True}
        self.gateway = Gateway(self)
        self.has_content_intent = True
        self.permissions = VIEW_CHANNEL | READ_MESSAGE_HISTORY
        self.sessions_left = 1000
        self.channels = {self.direct(each): {"id": self.direct(each), "type": DM} for each in (ADA, BOB)}
        for each in (ADA, BOB):
            self.channels[self.direct(each)]["recipients"] = [self._person(each)]
        self.add_channel(self.group, "general")
        self.add_channel(self.other_group, "random")
        self.add_channel(self.forum, "help", FORUM)
        self.menu, self.typing = {}, []
        #: The response to each interaction, by its token. One that was deleted is None.
        self.responses = {}
        self._messages = defaultdict(dict)
        self._files, self._interactions, self._nonces = {}, {}, {}

    def __enter__(self):
        super().__enter__()
        self.credentials["base_url"] = f"{self.url}/api/v10"
        self.socket_url = f"ws{self.url.removeprefix('http')}/gateway"
        return self

    @property
    def connected(self):
        return self.gateway.socket is not None

    def user_id(self, person):
        return {ADA: "101", BOB: "102"}[person]

    def direct(self, person):
        return {ADA: "201", BOB: "202"}[person]

    def routes(self, app):
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/gateway/resume", self.gateway.serve)
        app.router.add_get("/cdn/{id}", self._download)
        for route, handler in {
            "GET /users/@me": lambda _: self.me,
            "GET /oauth2/applications/@me": self._get_application,
            "GET /gateway/bot": self._get_gateway,
            "PUT /applications/{app}/commands": self._put_commands,
            "GET /channels/{channel}": self._channel,
            "GET /channels/{channel}/threads/archived/public": self._get_archived,
            "POST /channels/{channel}/typing": lambda call: self.typing.append(self._channel(call)["id"]),
            "GET /channels/{channel}/messages": self._get_messages,
            "POST /channels/{channel}/messages": self._create_message,
            "GET /channels/{channel}/messages/{message}": self._message,
            "PATCH /channels/{channel}/messages/{message}": self._edit_message,
            "POST /interactions/{id}/{token}/callback": self._respond,
            "DELETE /webhooks/{app}/{token}/messages/@original": self._delete_response,
        }.items():
            method, path = route.split()
            app.router.add_route(method, f"/api/v10{path}", self._answering(handler))

    # The server

    def add_channel(self, channel_id, name, kind=TEXT, **fields):
        channel = {"id": channel_id, "type": kind, "name": name, "guild_id": self.server, "position": 0}
        self.channels[channel_id] = channel | {"permission_overwrites": []} | fields
        return self.channels[channel_id]

    def add_thread(self, parent, thread_id=None, kind=PUBLIC_THREAD):
        details = {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": now(), "locked": False}
        fields = {"parent_id": parent, "owner_id": "101", "message_count": 0, "member_count": 1}
        return self.add_channel(thread_id or self._new_id(), "Topic", kind, thread_metadata=details, **fields)

    def archive(self, thread_id):
        self.channels[thread_id]["thread_metadata"] |= {"archived": True, "archive_timestamp": now()}

    def describe_server(self):
        inside = [each for each in self.channels.values() if each["type"] != DM]
        roles = [
            {"id": self.server, "name": "@everyone", "permissions": "0"},
            {"id": self.role, "name": "Helper", "permissions": str(self.permissions), "tags": {"bot_id": self.bot_id}},
        ]
        return json.loads(
            json.dumps(
                {
                    "id": self.server,
                    "name": "Studio",
                    "owner_id": "101",
                    "roles": roles,
                    "members": [{"user": self.me, "roles": [self.role], "flags": 0}],
                    "channels": [each for each in inside if "thread_metadata" not in each],
                    "threads": [
                        each for each in inside if not each.get("thread_metadata", {"archived": True})["archived"]
                    ],
                }
            )
        )

    # Events

    def post(self, channel, sender=ADA, **fields):
        """A message with Discord's own fields, for what `say` cannot express."""
        return self.run(self._post(channel, self._person(sender), fields))

    def speak(self, channel, opus):
        details = {"content_type": "audio/ogg", "duration_secs": 3.0, "waveform": "AAAA"}
        return self.post(
            channel, flags=IS_VOICE_MESSAGE, attachments=[self._attach("voice-message.ogg", opus) | details]
        )

    def command(self, command, /, *, chat=None, sender=ADA, typing=None, **values):
        """With `typing`, the person is still filling in that option."""
        declared = {each["name"]: each for each in self.menu[command]}
        assert values.keys() <= declared.keys()
        assert not typing or declared[typing]["autocomplete"]
        options = [{"name": name, "type": 3, "value": value} for name, value in values.items()]
        options = [each | ({"focused": True} if each["name"] == typing else {}) for each in options]
        data = {"id": "1", "type": 1, "name": command} | ({"options": options} if options else {})
        return self.run(
            self._interact(AUTOCOMPLETE if typing else COMMAND, chat or self.direct(sender), sender, data=data)
        )

    def dispatch(self, name, data):
        return self.run(self.gateway.dispatch(name, data))

    def ask_to_reconnect(self):
        self.run(self.gateway.socket.send_json({"op": RECONNECT, "d": None}))

    def give_up(self):
        """As after a few minutes without a connection."""

        async def forget():
            self.gateway.cut()
            self.gateway.forget_session()

        self.run(forget())

    async def on_say(self, text, chat, sender, mention, thread, quote, files):
        fields = self._text(text, mention) | {"attachments": [self._attach(*each) for each in files.items()]}
        if thread and (chat := thread.thread or thread.id) not in self.channels:
            await self.gateway.dispatch("THREAD_CREATE", self.add_thread(thread.chat, chat) | {"newly_created": True})
            reference = {"message_reference": {"message_id": thread.id}, "referenced_message": thread.raw}
            await self._post(chat, self._person(sender), {"type": THREAD_STARTER} | reference)
        if quote:
            fields |= {"type": REPLY, "message_reference": {"message_id": quote.id}, "referenced_message": quote.raw}
        return await self._post(chat, self._person(sender), fields)

    async def on_edit(self, said, text):
        said.raw |= self._text(text, bool(said.raw["mentions"])) | {"edited_timestamp": now()}
        said.deliveries.append(await self._announce("MESSAGE_UPDATE", said.raw))

    async def on_recall(self, said):
        del self._messages[channel := said.raw["channel_id"]][said.id]
        said.deliveries.append(await self._announce("MESSAGE_DELETE", {"id": said.id, "channel_id": channel}))

    async def on_redeliver(self, said):
        said.deliveries.append(await self.gateway.dispatch("MESSAGE_CREATE", said.deliveries[0].payload["d"]))

    async def on_press(self, sent, label, sender):
        [button] = [each for each in _buttons(sent.raw) if each["label"] == label]
        data = {"component_type": 2, "custom_id": button["custom_id"]}
        return await self._interact(COMPONENT, sent.raw["channel_id"], sender, data=data, message=sent.raw)

    async def on_disconnect(self):
        self.gateway.cut()

    async def _interact(self, kind, channel, sender, **fields):
        """It is acknowledged by its response."""
        user, token = self._person(sender), uuid.uuid4().hex
        fields |= {"user": user} if self.channels[channel]["type"] == DM else {"member": {"user": user, "roles": []}}
        fields |= {"id": self._new_id(), "application_id": self.bot_id, "type": kind, "token": token}
        delivery = self._interactions[token] = Delivery(fields)
        delivery.attempt()
        await self._announce("INTERACTION_CREATE", fields | {"channel_id": channel, "locale": "en-GB"})
        return delivery

    async def _post(self, channel, user, fields):
        message = self._store(channel, user, fields)
        return Said(message["id"], *self._place(channel), message, [await self._announce("MESSAGE_CREATE", message)])

    async def _announce(self, name, data):
        """Unlike the REST API, an event names the server."""
        is_direct = self.channels[data["channel_id"]]["type"] == DM
        return await self.gateway.dispatch(name, data | ({} if is_direct else {"guild_id": self.server}))

    def _store(self, channel, user, fields):
        message = {"id": self._new_id(), "channel_id": channel, "author": user, "type": DEFAULT, "content": ""}
        message |= {"timestamp": now(), "edited_timestamp": None, "mentions": [], "mention_roles": []}
        message |= {"attachments": [], "embeds": []} | fields
        self._messages[channel][message["id"]] = message
        self.channels[channel]["last_message_id"] = message["id"]
        return message

    def _place(self, channel):
        is_thread = self.channels[channel]["type"] == PUBLIC_THREAD
        return (self.channels[channel]["parent_id"], channel) if is_thread else (channel, None)

    def _text(self, text, mention):
        return {"content": f"<@{self.bot_id}> " * mention + text, "mentions": [self.me] * mention}

    def _person(self, person):
        return _user(self.user_id(person), person.lower()) | {"global_name": person}

    def _attach(self, name, content):
        self._files[file_id := self._new_id()] = content
        safe = re.sub(r"[^\w.-]", "", name.replace(" ", "_"), flags=re.ASCII)
        safe = file_id[-8:] * safe.startswith(".") + safe
        file = {"id": file_id, "filename": safe, "size": len(content), "url": f"{self.url}/cdn/{file_id}?ex=1&hm=2"}
        return file | ({} if safe == name else {"title": PurePosixPath(name).stem})

    @classmethod
    def _new_id(cls):
        cls._last_id = max(cls._last_id + 1, (int(time.time() * 1000) - _EPOCH) << 22)
        return str(cls._last_id)

    # Routes

    def _answering(self, handler):
        async def handle(request):
            assert request.headers["User-Agent"].startswith("DiscordBot (")
            if request.headers.get("Authorization") != f"Bot {self.credentials['bot_token']}" or self.revoked:
                return _error(401, 0, "401: Unauthorized")
            call = {**request.match_info, **request.query}
            if request.content_type == "multipart/form-data":
                form = await request.post()
                call |= {"body": json.loads(form["payload_json"]), "file": form["files[0]"].file.read()}
            elif request.can_read_body:
                call["body"] = await request.json()

            def answer():
                try:
                    result = handler(call)
                except Refused as refusal:
                    return _error(*refusal.args)
                return web.Response(status=204) if result is None else _json(result)

            if handler != self._create_message:
                return answer()
            limited = {"message": "You are being rate limited.", "retry_after": self.RETRY_AFTER - 0.4, "global": False}
            return await self.faulty(
                request,
                answer,
                refused=lambda: _error(403, 50013, "Missing Permissions"),
                throttled=lambda: _json(limited, 429, {"Retry-After": str(self.RETRY_AFTER), "Via": "1.1 google"}),
            )

        return handle

    def _get_application(self, _):
        app = {"id": self.bot_id, "name": "Helper", "description": "", "icon": None, "verify_key": "0" * 64}
        app |= {"bot_public": True, "bot_require_code_grant": False, "owner": self._person(ADA)}
        return app | {"flags": CONTENT_INTENT * self.has_content_intent}

    def _get_gateway(self, _):
        limit = {"total": 1000, "remaining": self.sessions_left, "reset_after": 3_600_000, "max_concurrency": 1}
        return {"url": self.socket_url, "shards": 1, "session_start_limit": limit}

    def _put_commands(self, call):
        for each in (each for command in call["body"] for each in (command, *command["options"])):
            require(re.fullmatch(r"[-_a-z0-9]{1,32}", each["name"]) and 0 < len(each["description"]) <= 100)
        self.menu = {command["name"]: command["options"] for command in call["body"]}
        return call["body"]

    def _channel(self, call):
        require(call["channel"] in self.channels, 404, 10003, "Unknown Channel")
        return self.channels[call["channel"]]

    def _message(self, call):
        require(message := self._messages[call["channel"]].get(call["message"]), 404, 10008, "Unknown Message")
        return message

    def _get_archived(self, call):
        inside = [each for each in self.channels.values() if each.get("parent_id") == call["channel"]]
        threads = [each for each in inside if each["type"] == PUBLIC_THREAD and each["thread_metadata"]["archived"]]
        threads.sort(key=lambda each: each["thread_metadata"]["archive_timestamp"], reverse=True)
        return {"threads": threads, "members": [], "has_more": False}

    def _get_messages(self, call):
        channel, limit = self._channel(call), int(call["limit"])
        require(1 <= limit <= 100 and len(call.keys() & {"before", "after", "around"}) <= 1)
        if channel["type"] != DM and not self.permissions & READ_MESSAGE_HISTORY:
            return []
        messages = sorted(self._messages[channel["id"]].values(), key=lambda each: -int(each["id"]))
        newer = sum(int(each["id"]) >= int(call.get("before") or call.get("around") or 2**64) for each in messages)
        return messages[max(0, newer - (limit + 1) // 2 * ("around" in call)) :][:limit]

    def _create_message(self, call):
        channel, body = self._channel(call), call["body"]
        require(channel["type"] != FORUM, 400, 50008, "Cannot send messages in a non-text channel")
        require(len(body["nonce"]) <= 25)
        if body.get("enforce_nonce") and body["nonce"] in self._nonces:
            return self._nonces[body["nonce"]]
        _check(body)
        reference = body.get("message_reference", {})
        is_reply = reference.get("message_id") in self._messages[channel["id"]]
        require(not reference or is_reply or reference.get("fail_if_not_exists") is False)
        files = {each["filename"]: call["file"] for each in body.get("attachments", ())}
        message = self._store(channel["id"], self.me, {"attachments": [self._attach(*each) for each in files.items()]})
        sent = Sent(message["id"], *self._place(channel["id"]), reference["message_id"] if is_reply else None)
        sent.raw, sent.files, self._nonces[body["nonce"]] = message, files, message
        self.sent.append(_show(sent, body))
        self._echo = self.loop.create_task(self._announce("MESSAGE_CREATE", message))
        return message

    def _edit_message(self, call):
        message = self._message(call)
        _check(call["body"])
        return _show(next(sent for sent in self.sent if sent.raw is message), call["body"]).raw

    def _respond(self, call):
        delivery, response = self._interactions[call["token"]], call["body"]
        require(call["id"] == delivery.payload["id"], 404, 10062, "Unknown interaction")
        require(call["token"] not in self.responses, 400, 40060, "Interaction has already been acknowledged.")
        kind, data = response["type"], response.get("data", {})
        require(kind in _RESPONSES[delivery.payload["type"]])
        require(kind != 5 or data.get("flags", 0) in (0, EPHEMERAL))
        require(kind != 8 or (len(data["choices"]) <= 25 and all(len(each["name"]) <= 100 for each in data["choices"])))
        self.responses[call["token"]] = response
        delivery.acknowledge()

    def _delete_response(self, call):
        require(call["app"] == self.bot_id and self.responses.get(call["token"]), 404, 10015, "Unknown Webhook")
        self.responses[call["token"]] = None

    async def _download(self, request):
        assert "Authorization" not in request.headers
        return web.Response(body=self._files[request.match_info["id"]])


def _check(body):
    require(len(body.get("content", "")) <= 2000)
    require(all(len(embed["description"]) <= 4096 for embed in body.get("embeds", ())))
    has_something = body.get("content", "").strip() or body.get("embeds") or body.get("attachments")
    require(has_something, 400, 50006, "Cannot send an empty message")
    rows, buttons = body.get("components", ()), _buttons(body)
    require(len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows))
    require(all(0 < len(each["label"]) <= 80 and 0 < len(each["custom_id"]) <= 100 for each in buttons))
    require(all(row["type"] == 1 for row in rows) and all(b["type"] == 2 and 1 <= b["style"] <= 4 for b in buttons))
    require(len({each["custom_id"] for each in buttons}) == len(buttons))
    assert "://" not in body.get("content", "") or body["flags"] & SUPPRESS_EMBEDS, "Discord would fetch the address."


def _show(sent, body):
    sent.raw |= {name: body[name] for name in ("content", "embeds", "components", "flags") if name in body}
    embeds = [] if sent.raw.get("flags", 0) & SUPPRESS_EMBEDS else sent.raw["embeds"]
    sent.text = shown(sent.raw["content"]) + "".join(shown(embed["description"]) for embed in embeds)
    sent.buttons, sent.pings = [each["label"] for each in _buttons(sent.raw)], pings(body)
    return sent


def _buttons(message):
    return [button for row in message.get("components", ()) for button in row["components"]]


def _user(user_id, name):
    return {"id": user_id, "username": name, "discriminator": "0", "avatar": None, "global_name": None}


def _json(data, status=200, headers=None):
    """The SDK reads JSON only under exactly this type, with no charset."""
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers, content_type="application/json")


def _error(status, code, message):
    return _json({"code": code, "message": message}, status)
