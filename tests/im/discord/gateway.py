"""Discord's Gateway: one session that can be resumed, whose events are lost if it is not."""

import uuid
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.im.fake import Delivery

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 7, 9, 10, 11
GUILDS, GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 0, 1 << 9, 1 << 12, 1 << 15


class Gateway:
    """Discord takes no acknowledgements. An event counts as acknowledged once a heartbeat has named it, for which
    this asks after each event, or once nothing will send it again."""

    def __init__(self, discord):
        self._discord = discord
        self.socket = self._transport = self._session = None
        self._events = []
        #: IDENTIFY or RESUME, for each connection.
        self.greetings = []

    async def dispatch(self, name, data):
        delivery = Delivery({"op": DISPATCH, "t": name, "d": data, "s": len(self._events) + 1})
        if not self._session:
            return _given_up(delivery)
        self._events.append(delivery)
        if self.socket:
            await self._send(self.socket, [delivery])
        return delivery

    def cut(self):
        if self.socket:
            self._transport.abort()
            self.socket = None

    def forget_session(self):
        for delivery in self._events:
            _given_up(delivery)
        self._session, self._events = None, []

    async def serve(self, request):
        assert (request.query["v"], request.query["encoding"]) == ("10", "json")
        await (socket := web.WebSocketResponse()).prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(request, socket, **frame.json())
        finally:
            if self.socket is socket:
                self.socket = None
                if socket.close_code == 1000:
                    self.forget_session()
        return socket

    async def _hear(self, request, socket, op, d):
        discord = self._discord
        if op == HEARTBEAT:
            for delivery in self._events[: d or 0] if self.socket is socket else ():
                delivery.acknowledge()
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif d["token"] != discord.credentials["bot_token"] or discord.revoked:
            await socket.close(code=4004)
        elif op == IDENTIFY and not discord.has_content_intent:
            await socket.close(code=4014)
        elif op == RESUME and d["session_id"] != self._session:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
        else:
            self.cut()
            self.greetings.append(op)
            await (self._identify(d) if op == IDENTIFY else self._resume(request))
            self.socket, self._transport = socket, request.transport
            await self._send(socket, self._events[d.get("seq") or 0 :])

    async def _identify(self, identity):
        assert identity["intents"] == GUILDS | GUILD_MESSAGES | DIRECT_MESSAGES | MESSAGE_CONTENT
        discord = self._discord
        self.forget_session()
        self._session = uuid.uuid4().hex
        ready = {"v": 10, "user": discord.me, "guilds": [{"id": discord.server, "unavailable": True}]}
        ready |= {"session_id": self._session, "resume_gateway_url": f"{discord.socket_url}/resume"}
        await self.dispatch("READY", ready | {"application": {"id": discord.bot_id, "flags": 0}})
        await self.dispatch("GUILD_CREATE", discord.describe_server() | {"unavailable": False})

    async def _resume(self, request):
        assert request.path.endswith("/resume")
        await self.dispatch("RESUMED", {})

    async def _send(self, socket, deliveries):
        with suppress(ConnectionError):
            for delivery in deliveries:
                delivery.attempt()
                await socket.send_json(delivery.payload)
            await socket.send_json({"op": HEARTBEAT, "d": None})


def _given_up(delivery):
    if delivery.sent_at is None:
        delivery.attempt()
    delivery.acknowledge()
    return delivery
