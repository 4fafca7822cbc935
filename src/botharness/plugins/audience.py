"""Turns the Host's own events, once committed, into the two that plugins hear."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from botharness.bots.identity import store as bots
from botharness.chat.messaging.records import BotAuthor
from botharness.chat.messaging.sending import MessagePlaced
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.plugins import Plugin
from botharness.core.secrets import Secrets
from botharness.core.services import Services
from botharness.engine.sessions.hooks import ToolSource
from botharness.engine.sessions.log import Logged, Response, Result, TurnEnded
from botharness.engine.sessions.store import Session, SessionId
from botharness.engine.sessions.toolbox import Toolboxes
from botharness.models.interface import Call
from botharness.plugins.events import Activity, Output, ToolDetail, ToolUse
from botharness.plugins.listener import Listener
from botharness.plugins.references import Place, References
from botharness.views.activity.tracker import ActivitySnapshot, Tracker


class Audience:
    def __init__(self, services: Services, plugins: Sequence[Plugin]) -> None:
        self._services = services
        self._db = services[Database]
        self._references = References(services[Clock], services[Secrets])  # type: ignore[type-abstract]
        self._listeners = [Listener(plugin, self._read) for plugin in plugins]
        self._snapshot = services[Tracker].snapshot()
        #: Each Session's calls that have no result yet, by id, with their tools.
        self._open: dict[SessionId, dict[str, tuple[str, Place]]] = {}
        events = services[Events]
        events.subscribe(MessagePlaced, self._placed)
        if any("activity" in plugin.hooks for plugin in plugins):
            events.subscribe(ActivitySnapshot, self._changed)
            events.subscribe(Logged, self._logged)

    async def close(self) -> None:
        listeners, self._listeners = self._listeners, []
        await asyncio.gather(*(listener.close() for listener in listeners))

    async def _read(self, plugin: str, reference: str) -> ToolDetail | Refusal:
        return await self._db.write(self._references.read, plugin, reference)

    def _placed(self, event: MessagePlaced) -> None:
        message = event.message
        # A card quotes a call's arguments, which only the allowlist may see.
        if isinstance(message.author, BotAuthor) and not message.card:
            bot = self._db.read(bots.get, message.author.slug)
            ids = bot.slug, bot.orchestrator_id, event.channel_id, message.id
            self._tell("output_committed", Output(*ids, message.at, message.body, message.reply_to))

    def _changed(self, snapshot: ActivitySnapshot) -> None:
        self._snapshot = snapshot
        self._tell("activity", Activity(snapshot))

    def _logged(self, logged: Logged) -> None:
        session = logged.session
        match logged.event:
            case Response(reply) if reply.calls:
                made = {c.id: (self._tool_of(session, c), Place(session.id, c.id, logged.seq)) for c in reply.calls}
                self._open[session.id] = made
                self._tell_of(session, list(made.values()))
            case Result(call_id) if call_id in self._open.get(session.id, ()):
                tool, place = self._open[session.id].pop(call_id)
                self._tell_of(session, [(tool, replace(place, result_seq=logged.seq))])
            case TurnEnded():
                self._open.pop(session.id, None)

    def _tool_of(self, session: Session, call: Call) -> str:
        try:
            return self._services[Toolboxes][session.role].prepare(call, self._services[list[ToolSource]])[0].name
        except Refusal:
            return "unknown"

    def _tell_of(self, session: Session, calls: Sequence[tuple[str, Place]]) -> None:
        uses = (
            ToolUse(session.owner, session.role, tool, place.result_seq is not None, self._references.issue(place))
            for tool, place in calls
        )
        self._tell("activity", Activity(self._snapshot, tuple(uses)))

    def _tell(self, hook: str, event: Output | Activity) -> None:
        for listener in self._listeners:
            listener.tell(hook, event)
