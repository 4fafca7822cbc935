"""Everything that waits for the Human, read from its owners after a change and otherwise never."""

from typing import Literal, NamedTuple

from botharness.agent.assignments.store import AssignmentsChanged
from botharness.agent.decisions.actions import Action, ActionKind, ActionsChanged, ActionSource
from botharness.agent.decisions.store import DecisionChanged
from botharness.agent.usage.caps import SpendCapChanged
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.groups.requests import RequestChanged
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.events import Broadcast, Events
from botharness.core.records import Record, to_json
from botharness.core.services import Lifecycle
from botharness.core.transaction import Reader
from botharness.engine.sessions.status import StatusSet
from botharness.engine.sessions.store import SessionId, Woken
from botharness.engine.sessions.turn import TurnOver
from botharness.views.settling import Settling

AttentionCounts = dict[Slug, dict[ActionKind, int]]

#: `RosterChanged` is for a Bot that was closed, reopened or deleted, and a Channel that took its cards with it.
_CHANGES = (ActionsChanged, DecisionChanged, AssignmentsChanged, RequestChanged, SpendCapChanged, RosterChanged)


class HumanInboxChanged(Broadcast, frozen=True):
    """`humanAttention` has other actions, or something was dismissed."""

    topic = "human-inbox/changed"


class HeldUp(Record, frozen=True):
    state: Literal["waiting", "blocked"]
    #: The failure row of the Turn that `turnRetry` would run again.
    failure_id: EventId | None = None
    #: Where that row is.
    channel_id: ChannelId | None = None


class _Found(NamedTuple):
    actions: list[Action]
    held_up: dict[Slug, HeldUp]


class Waiting(Lifecycle):
    def __init__(self, db: Database, events: Events, sources: list[ActionSource]) -> None:
        self._db = db
        self._events = events
        self._sources = sources
        self._stale = True
        self._found = _Found([], {})
        self._counts: AttentionCounts = {}
        self._watched: set[SessionId] = set()
        self._settling = Settling(self.actions)
        for kind in _CHANGES:
            events.subscribe(kind, self._changed)
        events.subscribe(TurnOver, lambda event: self._changed(event) if event.ending.code else None)
        events.subscribe(StatusSet, lambda event: self._stirred(event.session.id))
        events.subscribe(Woken, lambda event: self._stirred(event.session_id))

    async def close(self) -> None:
        self._settling.close()

    def actions(self) -> list[Action]:
        """Oldest first, without those that were dismissed."""
        if self._stale:
            found, self._stale = self._db.read(self._read), False
            if found != self._found:
                self._keep(found)
                self._events.publish(HumanInboxChanged())
        return self._found.actions

    def counts(self) -> AttentionCounts:
        self.actions()
        return self._counts

    def held_up(self) -> dict[Slug, HeldUp]:
        """A dismissal changes nothing here."""
        self.actions()
        return self._found.held_up

    def _read(self, db: Reader) -> _Found:
        self._watched = {session_id for source in self._sources for session_id in source.watched(db)}
        found = [(action, source.holds_up) for source in self._sources for action in source.waiting(db)]
        closed = set(db.column("SELECT slug FROM bots WHERE standing IN ('archived', 'cold')")) if found else set()
        actions = [each for each, _ in found if each.slug not in closed or each.code == "restored"]
        sql = "SELECT item_id FROM inbox_dismissals WHERE item_id IN (SELECT value FROM json_each(?))"
        dismissed = set(db.column(sql, (to_json([action.id for action in actions]),)))
        shown = sorted((each for each in actions if each.id not in dismissed), key=lambda each: (each.at, each.id))
        return _Found(shown, _held_up([each for each, holds_up in found if holds_up and each.slug not in closed]))

    def _keep(self, found: _Found) -> None:
        self._found, self._counts = found, {}
        for action in found.actions:
            of_bot = self._counts.setdefault(action.slug, {})
            of_bot[action.kind] = of_bot.get(action.kind, 0) + 1

    def _stirred(self, session_id: SessionId) -> None:
        if session_id in self._watched:
            self._changed(session_id)

    def _changed(self, _: object) -> None:
        self._stale = True
        self._settling.soon(len(self._found.actions))


def _held_up(actions: list[Action]) -> dict[Slug, HeldUp]:
    waiting = {each.slug: HeldUp("waiting") for each in actions}
    blocked = {each.slug: HeldUp("blocked") for each in actions if each.kind in ("blocked", "repair")}
    failed = {each.slug: HeldUp("blocked", each.message_id, each.channel_id) for each in actions if each.failure}
    return waiting | blocked | failed
