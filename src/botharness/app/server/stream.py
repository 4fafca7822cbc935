"""`GET /api/botharness/stream`: committed messages, drafts and activity, as server-sent events."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from aiohttp import web

from botharness.chat.messaging import channels, timeline
from botharness.chat.messaging.records import ChannelBroadcast, ChannelId
from botharness.chat.messaging.sending import MessagePlaced
from botharness.core.database import Database, RecoveryStarted
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.events import Broadcast, Events
from botharness.core.sentence_json import encode_with_sentences
from botharness.views.activity.tracker import Tracker

#: A reader this far behind is disconnected. It loses nothing: reconnecting replays from the database.
MAX_BACKLOG_BYTES = 8 * 1024 * 1024

_REPLAY_PAGE = 20
#: Keeps proxies from closing a quiet connection, and finds readers that have vanished.
_KEEP_ALIVE_SECONDS = 25
_ACTIVITY = "activity"


class _Reader:
    def __init__(self, request: web.Request) -> None:
        self.request = request
        #: What each listener gets: those that the address asked for, and each follower that shares the connection.
        self.subjects: dict[object, str] = {}
        #: The revision after which each Channel is yet to be replayed.
        self.behind: dict[ChannelId, int] = {}
        self.replayed: dict[ChannelId, int] = {}
        self.backlog: list[tuple[Broadcast, bytes]] = []
        self.backlog_bytes = 0
        self.ready = asyncio.Event()

    def offer(self, event: Broadcast, frame: bytes) -> None:
        if self.backlog_bytes > MAX_BACKLOG_BYTES:
            self.disconnect()
            return
        self.backlog.append((event, frame))
        self.backlog_bytes += len(frame)
        self.ready.set()

    def take(self) -> bytes:
        frames = [frame for event, frame in self.backlog if not self._has_seen(event)]
        self.backlog, self.backlog_bytes = [], 0
        self.ready.clear()
        return b"".join(frames)

    def _has_seen(self, event: Broadcast) -> bool:
        return isinstance(event, MessagePlaced) and event.revision <= self.replayed.get(event.channel_id, 0)

    def disconnect(self) -> None:
        self.ready.set()
        if transport := self.request.transport:
            transport.abort()


class Streams:
    def __init__(self, db: Database, events: Events, tracker: Tracker) -> None:
        self._db = db
        self._tracker = tracker
        #: By Channel id, or under `_ACTIVITY`, which no Channel is called.
        self._readers: dict[str, set[_Reader]] = {}
        self._named: dict[str, _Reader] = {}
        self._joining = asyncio.Lock()
        events.subscribe(Broadcast, self._on_event)
        events.subscribe(RecoveryStarted, lambda _: self.disconnect_all())

    def disconnect_all(self) -> None:
        for reader in set().union(*self._readers.values()):
            reader.disconnect()

    async def handle(self, request: web.Request) -> web.StreamResponse:
        async with self._joining:  # After a restart all readers come back at once. Let other work in between them.
            await asyncio.sleep(0)
        channel_id, after, follows_activity = self._parse(request)
        reader = _Reader(request)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
        with self._open(reader, request.query.get("name")), suppress(ConnectionError, Refusal):
            if follows_activity:
                snapshot = self._tracker.snapshot()
                reader.offer(snapshot, _frame(snapshot))
                self._listen(reader, object(), _ACTIVITY)
            if channel_id:
                reader.replayed[channel_id] = after
                self._follow(reader, object(), channel_id, after)
            await response.prepare(request)
            await response.write(b"retry: 1000\n\n")
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
                        await reader.ready.wait()
                await self._replay(reader, response)
                await response.write(reader.take() or b":\n\n")
        return response

    def follow(self, name: str, follower: str, channel_id: ChannelId | None, after: int) -> None:
        if not (reader := self._named.get(name)):
            raise NotFound("No open stream has that name.")
        if channel_id:
            self._follow(reader, follower, channel_id, min(after, self._db.read(channels.revision, channel_id)))
        else:
            self._listen(reader, follower, None)

    def _follow(self, reader: _Reader, listener: object, channel_id: ChannelId, after: int) -> None:
        """Listening starts before the replay, so nothing falls between them; `take` drops what both have seen."""
        self._listen(reader, listener, channel_id)
        reader.behind[channel_id] = min(after, reader.behind.get(channel_id, after))
        reader.ready.set()

    async def _replay(self, reader: _Reader, response: web.StreamResponse) -> None:
        while reader.behind:
            channel_id, after = reader.behind.popitem()
            while page := self._db.read(timeline.between, channel_id, after + 1, after + _REPLAY_PAGE):
                after = reader.replayed[channel_id] = page[-1].revision
                await response.write(b"".join(_frame(MessagePlaced(channel_id, m.revision, m)) for m in page))
                await asyncio.sleep(0)

    def _parse(self, request: web.Request) -> tuple[ChannelId | None, int, bool]:
        self._db.require_healthy()
        channel_id, follows_activity = ChannelId(request.query.get("channelId", "")), request.query.get("scope")
        if follows_activity not in (None, _ACTIVITY) or not (channel_id or follows_activity):
            raise InvalidInput("Give a channelId, scope=activity, or both.")
        if not channel_id:
            return None, 0, True
        latest = self._db.read(channels.revision, channel_id)
        after = request.headers.get("Last-Event-ID") or request.query.get("after") or str(latest)
        if not after.isdecimal() or len(after) > 18:
            raise InvalidInput("`after` must be a revision: a whole number from 0.")
        return channel_id, min(int(after), latest), follows_activity is not None

    @contextmanager
    def _open(self, reader: _Reader, name: str | None) -> Iterator[None]:
        if name:
            self._named[name] = reader
        try:
            yield
        finally:
            for subject in reader.subjects.values():
                self._readers[subject].discard(reader)
            if name and self._named.get(name) is reader:
                del self._named[name]

    def _listen(self, reader: _Reader, listener: object, subject: str | None) -> None:
        before = reader.subjects.pop(listener, None)
        if before and before not in reader.subjects.values():
            self._readers[before].discard(reader)
        if subject:
            reader.subjects[listener] = subject
            self._readers.setdefault(subject, set()).add(reader)

    def _on_event(self, event: Broadcast) -> None:
        if readers := self._readers.get(event.channel_id if isinstance(event, ChannelBroadcast) else _ACTIVITY):
            frame = _frame(event)
            for reader in readers:
                reader.offer(event, frame)


def _frame(event: Broadcast) -> bytes:
    event_id = b"id: %d\n" % event.revision if isinstance(event, MessagePlaced) else b""
    return b"event: %s\n%sdata: %s\n\n" % (event.topic.encode(), event_id, encode_with_sentences(event))
