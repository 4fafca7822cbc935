"""Everything that waits for the Human, read from its owners after a change and otherwise never."""

from botharness.agent.assignments.store import AssignmentsChanged
from botharness.agent.decisions.actions import Action, ActionKind, ActionsChanged, ActionSource
from botharness.agent.decisions.store import DecisionChanged
from botharness.agent.usage.caps import SpendCapChanged
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.groups.requests import RequestChanged
from botharness.core.database import Database
from botharness.core.events import Broadcast, Events
from botharness.core.records import to_json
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


class Waiting(Lifecycle):
    def __init__(self, db: Database, events: Events, sources: list[ActionSource]) -> None:
        self._db = db
        self._events = events
        self._sources = sources
        self._stale = True
        self._actions: list[Action] = []
        self._counts: AttentionCounts = {}
        self._failed: set[SessionId | None] = set()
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
            actions, self._stale = self._db.read(self._read), False
            if actions != self._actions:
                self._keep(actions)
                self._events.publish(HumanInboxChanged())
        return self._actions

    def counts(self) -> AttentionCounts:
        self.actions()
        return self._counts

    def _read(self, db: Reader) -> list[Action]:
        found = [action for source in self._sources for action in source.waiting(db)]
        sql = "SELECT item_id FROM inbox_dismissals WHERE item_id IN (SELECT value FROM json_each(?))"
        dismissed = set(db.column(sql, (to_json([action.id for action in found]),)))
        closed = set(db.column("SELECT slug FROM bots WHERE standing IN ('archived', 'cold')")) if found else set()
        shown = (each for each in found if each.slug not in closed or each.code == "restored")
        return sorted((each for each in shown if each.id not in dismissed), key=lambda each: (each.at, each.id))

    def _keep(self, actions: list[Action]) -> None:
        self._actions, self._counts = actions, {}
        self._failed = {action.session_id for action in actions if action.code == "turn-failed"}
        for action in actions:
            of_bot = self._counts.setdefault(action.slug, {})
            of_bot[action.kind] = of_bot.get(action.kind, 0) + 1

    def _stirred(self, session_id: SessionId) -> None:
        """A failure is forgotten when the next Turn starts, which has no event of its own."""
        if session_id in self._failed:
            self._changed(session_id)

    def _changed(self, _: object) -> None:
        self._stale = True
        self._settling.soon(len(self._actions))
