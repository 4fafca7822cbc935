"""Decides when to push. A page marks what it shows as read, so whatever is unread a moment later is not on a screen."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress

from botharness.app.push import notices
from botharness.app.push.devices import Device, Devices
from botharness.app.push.notices import Notice
from botharness.chat.messaging.records import BotAuthor, ChannelId, EventId
from botharness.chat.messaging.sending import MessagePosted
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.views.human_inbox import news
from botharness.views.human_inbox.waiting import HumanInboxChanged, Waiting

logger = logging.getLogger(__name__)

#: Before each try.
PAUSES = (3, 30, 300)


class Pusher(Lifecycle):
    def __init__(self, db: Database, clock: Clock, events: Events, devices: Devices, waiting: Waiting) -> None:
        self._db = db
        self._clock = clock
        self._devices = devices
        self._waiting = waiting
        #: The ids of the actions that waited when it last looked. None while there has been nobody to tell.
        self._known: set[str] | None = None
        self._shown: set[str] = set()
        #: The messages that may yet be pushed.
        self._unseen: set[EventId] = set()
        #: The revision of the newest answer in each DM.
        self._newest: dict[ChannelId, int] = {}
        self._tasks = Tasks()
        events.subscribe(MessagePosted, self._message_posted)
        events.subscribe(HumanInboxChanged, self._actions_changed)

    async def start(self) -> None:
        if self._devices.signed_in():
            self.watch()

    async def close(self) -> None:
        await self._tasks.close()

    def watch(self) -> None:
        """What waits already is no news."""
        if self._known is None:
            self._known = {action.id for action in self._waiting.actions()}

    def note_shown(self, item_ids: Sequence[str]) -> None:
        self._shown |= set(item_ids) & (self._known or set())
        self._unseen.difference_update(map(news.message_of, item_ids))

    def _message_posted(self, event: MessagePosted) -> None:
        channel_id, message, revision = event.channel_id, event.message, event.message.revision
        is_answer = isinstance(message.author, BotAuthor) and not (message.card or message.notice)
        if self._known is None or not is_answer or event.channel_type not in ("dm", "group"):
            return
        if event.channel_type == "dm":
            self._newest[channel_id] = revision

        def notice() -> Notice | None:
            is_news = message.id in self._unseen and self._newest.get(channel_id, revision) == revision
            return self._db.read(notices.of_message, channel_id, revision) if is_news else None

        self._unseen.add(message.id)
        self._tasks.spawn(self._push(notice)).add_done_callback(lambda _: self._unseen.discard(message.id))

    def _actions_changed(self, _: HumanInboxChanged) -> None:
        if self._known is not None:
            current = {action.id for action in self._waiting.actions()}
            new, self._known = current - self._known, current
            self._shown &= current
            for action_id in new:
                self._tasks.spawn(self._push(partial(self._of_action, action_id)))

    def _of_action(self, action_id: str) -> Notice | None:
        action = next((each for each in self._waiting.actions() if each.id == action_id), None)
        return self._db.read(notices.of_action, action) if action and action_id not in self._shown else None

    async def _push(self, current: Callable[[], Notice | None]) -> None:
        settled: set[Device] = set()
        for pause in PAUSES:
            await self._clock.sleep(pause)
            if not (notice := current()):
                return
            devices = [each for each in self._devices.signed_in() if each not in settled]
            outcomes = await asyncio.gather(*(self._is_settled_by_sending(each, notice) for each in devices))
            if all(outcomes):
                return
            settled.update(compress(devices, outcomes))

    async def _is_settled_by_sending(self, device: Device, notice: Notice) -> bool:
        try:
            await self._devices.send(device, notice)
        except Refusal as refusal:
            logger.warning("%s", refusal.message)
            return refusal.code != "push-failed"
        return True
