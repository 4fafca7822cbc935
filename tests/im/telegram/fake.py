"""Telegram's Bot API on loopback: long polling with offsets, and the methods that a bot uses."""

import asyncio
import itertools
import json
import re
import time
import uuid
from contextlib import suppress

from aiohttp import web

from tests.im.fake import ADA, BOB, Delivery, FakePlatform, Said, Sent

_JSON_FIELDS = (
    "allowed_updates",
    "commands",
    "scope",
    "entities",
    "link_preview_options",
    "reply_markup",
    "reply_parameters",
)
_accounts = itertools.count(7001)


class Refused(Exception):
    """Holds Telegram's description."""


def require(condition, description):
    if not condition:
        raise Refused(description)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def check(text, entities):
    require(text.strip(), "message text is empty")
    require(units(text) <= 4096, "message is too long")
    assert len(entities) <= 100, "Telegram would silently drop the formatting after the hundredth entity."
    boundaries = set(itertools.accumulate(map(units, text), initial=0))
    for entity in entities:
        start, end = entity["offset"], entity["offset"] + entity["length"]
        require(start < end and {start, end} <= boundaries, "can't parse entities: ends in a middle of a UTF-16 symbol")
        if "url" in entity:
            require("//localhost" not in entity["url"], f"entity URL '{entity['url']}' is invalid: Wrong HTTP URL")


def pings(text, entities):
    """Telegram finds each @username itself, and drops one that overlaps code or a link."""
    found = [entity["url"] for entity in entities if entity.get("url", "").startswith("tg:")]
    opaque = [entity for entity in entities if entity["type"] in ("code", "pre", "text_link")]
    for name in re.finditer(r"(?<!\w)@[\u2028-\u202e]*\w{2,32}", text, re.ASCII):
        start, end = units(text[: name.start()]), units(text[: name.end()])
        if not any(entity["offset"] < end and start < entity["offset"] + entity["length"] for entity in opaque):
            found.append(name[0])
    return found


class FakeTelegram(FakePlatform):
    """`group` is a forum: an earlier message given as `thread` stands for the topic that it opened."""

    platform = "telegram"
    offers = frozenset({"acknowledgement", "buttons", "edit", "quote"})
    group, other_group = "-1001000000001", "-1001000000002"

    def __init__(self):
        super().__init__()
        self.bot_id = str(next(_accounts))
        self.username = f"helper{self.bot_id}_bot"
        self.credentials = {"bot_token": f"{self.bot_id}:AA{uuid.uuid4().hex}"}
        self.me = {"id": int(self.bot_id), "is_bot": True, "first_name": "Helper", "username": self.username}
        self.privacy_mode = False
        self.webhook = None
        self.calls = []
        #: The commands in each chat's menu. None is for every other chat.
        self.menus = {}
        self._waiting = {}
        self._poll = None
        self._files, self._topics = {}, set()
        self._ids, self._update_ids = itertools.count(1), itertools.count(500_000)

    def __enter__(self):
        super().__enter__()
        self.credentials["base_url"] = self.url
        return self

    @property
    def connected(self):
        return self._poll is not None

    def user_id(self, person):
        return {ADA: "101", BOB: "102"}[person]

    def direct(self, person):
        return self.user_id(person)

    def routes(self, app):
        app.router.add_post("/bot{token}/{method}", self._api)
        app.router.add_get("/file/bot{token}/documents/{id}", self._download)

    # Updates

    def post(self, chat, sender=ADA, **fields):
        """A message with Telegram's own fields, for what `say` cannot express."""
        return self.run(self._post(chat, self._user(sender), fields))

    def update(self, **fields):
        return self.run(self._deliver(fields))

    def give_up(self):
        """Drops what is waiting, as Telegram does after 24 hours."""
        self._waiting.clear()

    async def on_say(self, text, chat, sender, mention, thread, quote, files):
        assert len(files) <= 1, "A Telegram message holds one file."
        fields = self._text(text, mention, caption=bool(files))
        for name, content in files.items():
            self._files[file_id := uuid.uuid4().hex] = content
            fields["document"] = {"file_id": file_id, "file_unique_id": file_id[:8], "file_name": name}
            fields["document"]["file_size"] = len(content)
        if thread:
            self._topics.add(topic := int(thread.thread or thread.id))
            opening = self._message(chat, self._user(sender), topic)
            opening["forum_topic_created"] = {"name": "Topic", "icon_color": 7322096}
            fields |= {"message_thread_id": topic, "is_topic_message": True, "reply_to_message": opening}
        if quote:
            fields = {"message_thread_id": int(quote.id)} | fields | {"reply_to_message": quote.raw}
        return await self._post(chat, self._user(sender), fields)

    async def on_edit(self, said, text):
        said.raw = said.raw | self._text(text, bool(said.raw.get("entities"))) | {"edit_date": int(time.time())}
        said.deliveries.append(await self._deliver({"edited_message": said.raw}))

    async def on_recall(self, said):
        """Telegram tells a bot nothing."""

    async def on_redeliver(self, said):
        said.deliveries.append(await self._deliver(said.deliveries[0].payload))

    async def on_press(self, sent, label, sender):
        [button] = [b for row in sent.raw["reply_markup"]["inline_keyboard"] for b in row if b["text"] == label]
        query = {"id": str(next(self._ids)), "from": self._user(sender), "chat_instance": "1", "message": sent.raw}
        return await self._deliver({"callback_query": query | {"data": button["callback_data"]}})

    async def on_disconnect(self):
        self._wake("cut")

    async def _post(self, chat, user, fields):
        message = self._message(chat, user) | fields
        topic = str(message["message_thread_id"]) if message.get("is_topic_message") else None
        return Said(str(message["message_id"]), chat, topic, message, [await self._deliver({"message": message})])

    async def _deliver(self, update):
        delivery = self._waiting[next(self._update_ids)] = Delivery(update)
        self._wake("news")
        return delivery

    def _wake(self, why):
        if self._poll and not self._poll.done():
            self._poll.set_result(why)

    async def _get_updates(self, request, arguments):
        if self.webhook:
            return _error(409, "Conflict: can't use getUpdates method while webhook is active")
        self._wake("conflict")
        for update_id in [update_id for update_id in self._waiting if update_id < int(arguments.get("offset", 0))]:
            self._waiting.pop(update_id).acknowledge()
        if not self._waiting and (timeout := float(arguments.get("timeout", 0))):
            self._poll = poll = self.loop.create_future()
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(timeout):
                        why = await poll
                    if why == "conflict":
                        return _error(409, "Conflict: terminated by other getUpdates request")
                    if why == "cut":
                        request.transport.abort()
                        return _ok([])
            finally:
                if self._poll is poll:
                    self._poll = None
        batch = dict(itertools.islice(self._waiting.items(), 100))
        for delivery in batch.values():
            assert set(delivery.payload) <= set(arguments["allowed_updates"]), "Telegram would not have sent this."
            delivery.attempt()
        return _ok([delivery.payload | {"update_id": update_id} for update_id, delivery in batch.items()])

    def _text(self, text, mention, caption=False):
        entities = [{"type": "mention", "offset": 0, "length": len(self.username) + 1}] * mention
        text = f"@{self.username} " * mention + text
        return {"caption": text, "caption_entities": entities} if caption else {"text": text, "entities": entities}

    def _user(self, person):
        return {"id": int(self.user_id(person)), "is_bot": False, "first_name": person}

    def _message(self, chat, user, message_id=None):
        details = {
            self.group: {"type": "supergroup", "title": "general", "is_forum": True},
            self.other_group: {"type": "supergroup", "title": "random"},
        } | {self.direct(person): {"type": "private", "first_name": person} for person in (ADA, BOB)}
        require(chat in details, "chat not found")
        chat = {"id": int(chat)} | details[chat]
        return {"message_id": message_id or next(self._ids), "date": int(time.time()), "chat": chat, "from": user}

    # Methods

    async def _api(self, request):
        if request.match_info["token"] != self.credentials["bot_token"] or self.revoked:
            return _error(401, "Unauthorized")
        method, form = request.match_info["method"], await request.post()
        arguments = {name: json.loads(value) if name in _JSON_FIELDS else value for name, value in form.items()}
        self.calls.append(method)
        if method.lower() == "getupdates":
            return await self._get_updates(request, arguments)

        def answer():
            try:
                return _ok(getattr(self, re.sub("^|(?=[A-Z])", "_", method).lower())(arguments))
            except Refused as refusal:
                return _error(400, f"Bad Request: {refusal}")

        if method not in ("sendMessage", "sendDocument", "sendPhoto"):
            return answer()
        wait = {"parameters": {"retry_after": self.RETRY_AFTER}}
        return await self.faulty(
            request,
            answer,
            refused=lambda: _error(403, "Forbidden: bot was kicked from the supergroup chat"),
            throttled=lambda: _error(429, f"Too Many Requests: retry after {self.RETRY_AFTER}", **wait),
        )

    def _get_me(self, _):
        return self.me | {"can_read_all_group_messages": not self.privacy_mode}

    def _get_file(self, arguments):
        require((file_id := arguments["file_id"]) in self._files, "invalid file_id")
        require(len(self._files[file_id]) <= 20 * 2**20, "file is too big")
        return {"file_id": file_id, "file_unique_id": file_id[:8], "file_path": f"documents/{file_id}"}

    def _send_message(self, arguments):
        assert "parse_mode" not in arguments
        check(arguments["text"], arguments.get("entities", []))
        return self._publish(arguments)

    def _send_document(self, arguments):
        content = arguments["document"].file.read()
        require(content, "file must be non-empty")
        return self._publish(arguments, {arguments["document"].filename: content})

    def _send_photo(self, arguments):
        content = arguments["photo"].file.read()
        require(content.startswith((b"\x89PNG", b"\xff\xd8")), "IMAGE_PROCESS_FAILED")
        return self._publish(arguments, {arguments["photo"].filename: content})

    def _send_voice(self, arguments):
        return self._publish(arguments, {arguments["voice"].filename: arguments["voice"].file.read()})

    def _edit_message_text(self, arguments):
        found = [sent for sent in self.sent if (sent.chat, sent.id) == (arguments["chat_id"], arguments["message_id"])]
        require(found, "message to edit not found")
        check(arguments["text"], arguments.get("entities", []))
        return _show(found[0], arguments).raw

    def _set_my_commands(self, arguments):
        names = [each["command"] for each in arguments["commands"]]
        require(all(re.fullmatch("[a-z0-9_]{1,32}", name) for name in names), "BOT_COMMAND_INVALID")
        self.menus[str(arguments["scope"]["chat_id"]) if "scope" in arguments else None] = names
        return True

    def _send_chat_action(self, _):
        return True

    def _answer_callback_query(self, _):
        return True

    def _publish(self, arguments, files=None):
        message, topic = self._message(arguments["chat_id"], self.me), arguments.get("message_thread_id")
        require(topic is None or int(topic) in self._topics, "message thread not found")
        answered = arguments.get("reply_parameters", {}).get("message_id")
        sent = Sent(str(message["message_id"]), arguments["chat_id"], topic, answered and str(answered), raw=message)
        sent.files = files or {}
        self.sent.append(_show(sent, arguments))
        return sent.raw

    async def _download(self, request):
        if request.match_info["token"] != self.credentials["bot_token"]:
            raise web.HTTPNotFound
        return web.Response(body=self._files[request.match_info["id"]])


def _show(sent, arguments):
    buttons = [button for row in arguments.get("reply_markup", {}).get("inline_keyboard", []) for button in row]
    require(all(0 < len(button["callback_data"].encode()) <= 64 for button in buttons), "BUTTON_DATA_INVALID")
    sent.text, sent.buttons = arguments.get("text", ""), [button["text"] for button in buttons]
    sent.pings = pings(sent.text, arguments.get("entities", []))
    sent.raw |= {name: arguments[name] for name in ("text", "entities", "reply_markup") if name in arguments}
    return sent


def _ok(result):
    return web.json_response({"ok": True, "result": result})


def _error(status, description, **details):
    return web.json_response({"ok": False, "error_code": status, "description": description} | details, status=status)
