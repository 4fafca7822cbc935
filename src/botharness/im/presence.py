"""Shows those who wait in a chat that the Bot is at work. Only the notice of a silent model is stored."""

from itertools import count

from botharness.chat.messaging import destinations, transcripts
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.ids import new_id
from botharness.core.services import Services
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.status import Status
from botharness.im import grants, notices, threads
from botharness.im.adapter import Accepted, Adapter
from botharness.im.events import Destination
from botharness.im.grants import ServiceGrant
from botharness.im.platform import Words

#: Telegram shows "typing" for five seconds.
SECONDS_A_BEAT = 4
BEATS_AN_UPDATE = 8

_WORKING = Words("Still working ({time})…", "仍在处理（{time}）…")
_ENDED = Words("Worked for {time}.", "处理用时 {time}。")
_SILENT = Words(
    "My model has sent nothing for a while. It may still be loading or thinking. You can wait, send /stop, or choose "
    "another model with /model.",
    "我的模型已有一段时间没有响应，可能仍在加载或思考。你可以继续等待、发送 /stop，或用 /model 更换模型。",
)
_DELAYED = Words("This is taking longer than usual. I will answer here.", "这次比平时慢，我稍后在这里回复。")


class Presence:
    def __init__(self, services: Services, adapter: Adapter, *, can_edit: bool) -> None:
        self._db = services[Database]
        self._clock: Clock = services[Clock]  # type: ignore[type-abstract]
        self._runner = services[Runner]
        self._adapter = adapter
        self._can_edit = can_edit
        self._shown: set[tuple[str, str | None]] = set()

    async def show(self, grant: ServiceGrant, route: Destination) -> None:
        """From when the message `route.reply_to` is taken up, until the Bot has no more to do in its thread."""
        await self._adapter.show_working(route)
        if (place := (grant.id, route.thread_id)) not in self._shown:
            self._shown.add(place)
            try:
                await self._follow(grant, route)
            finally:
                self._shown.remove(place)

    async def _follow(self, grant: ServiceGrant, route: Destination) -> None:
        message_id, has_told = None, False
        for beat in count(1):
            await self._clock.sleep(SECONDS_A_BEAT)
            if self._db.read(grants.obstacle, self._db.read(grants.get, grant.id)):
                return
            time = "{}:{:02}".format(*divmod(beat * SECONDS_A_BEAT, 60))
            if not (status := self._status(grant, route)):
                break
            if status.code == "slow" and not has_told:
                has_told, words = True, _SILENT if grant.is_owners_own else _DELAYED
                await self._db.write_when_there_is_room(notices.say, grant, route, words)
            await self._adapter.keep_working(route)
            if self._can_edit and beat % BEATS_AN_UPDATE == 0:
                # A tool's name can tell of the owner's affairs.
                doing = f" {status.tool}" if status.tool and grant.is_owners_own else ""
                text = self._db.read(notices.in_language_of, grant, _WORKING).format(time=time) + doing
                if message_id:
                    await self._adapter.retire_buttons(route.chat_id, message_id, text)
                elif beat == BEATS_AN_UPDATE:  # Once only, as a send that seemed to fail may have arrived.
                    outcome = await self._adapter.send_buttons(route, text, (), new_id())
                    message_id = outcome.message_id if isinstance(outcome, Accepted) else None
        if message_id:
            text = self._db.read(notices.in_language_of, grant, _ENDED).format(time=time)
            await self._adapter.retire_buttons(route.chat_id, message_id, text)

    def _status(self, grant: ServiceGrant, route: Destination) -> Status | None:
        """None unless the Bot is at work for this thread, or for another that came first, or awaits a transcript."""
        running = self._runner.statuses().get(grant.slug, {})
        own = next((status for session, status in running.items() if session.role == ORCHESTRATOR), None)
        channel_id = threads.channel_id(grant, route.thread_id)
        if not own or own.state not in ("thinking", "working"):
            return Status("thinking") if self._db.read(transcripts.holds, channel_id) else None
        if self._db.read(destinations.inbound, grant.slug) == channel_id:
            return own
        is_waiting = self._db.read(threads.has_waiting_message, grant, channel_id)
        return Status("thinking", code=own.code) if is_waiting else None
