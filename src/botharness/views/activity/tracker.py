"""One snapshot of what every Bot is doing and what it needs, published whole whenever it changes.

It holds only counts, ids and words from fixed lists, so no argument, path, title or result can get into it.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from botharness.bots.identity.store import Slug
from botharness.core.events import Broadcast, Events
from botharness.core.ids import new_id
from botharness.core.records import Record
from botharness.core.services import Lifecycle
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR, SUBAGENT
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.status import ActivityState, AsideChanged, Status, StatusSet, aggregate
from botharness.engine.sessions.store import Session
from botharness.views.human_inbox.waiting import AttentionCounts, HeldUp, HumanInboxChanged, Waiting
from botharness.views.settling import Settling

ToolKind = Literal["command", "read", "write", "web", "delegate", "other"]

_TOOLS: dict[ToolKind, tuple[str, ...]] = {
    "command": ("bash", "job_start", "job_output", "job_stop", "job_list"),
    "read": ("read", "glob", "grep", "recall", "skill_read", "skill_search", "channel_read_image"),
    "write": ("write", "edit", "channel_attachment_save"),
    "web": ("web_fetch", "web_search"),
    "delegate": ("wait_for_assignment",),
}
_KINDS = {tool: kind for kind, tools in _TOOLS.items() for tool in tools}


class TurnActivity(Record, frozen=True):
    state: ActivityState
    tool_kind: ToolKind | None = None
    #: `no-model`, `retrying`, `slow`, `compacting` or `storage-unavailable`. `sessions` has its message.
    code: str | None = None


class BotActivity(Record, frozen=True):
    slug: Slug
    state: ActivityState
    #: How many of its Assignments are running.
    assignments: int
    subagents: int = 0
    #: Of the Orchestrator's tool, or else of its workers'. `other` if those differ.
    tool_kind: ToolKind | None = None
    orchestrator: TurnActivity | None = None


class ActivitySnapshot(Broadcast, frozen=True):
    """What the Bots do and need. `revision` grows within one `generation`, which is one run of the Host."""

    topic = "activity/snapshot"
    generation: str
    revision: int
    #: Those that are not idle.
    bots: list[BotActivity]
    #: What waits for the Human, by slug and kind. A Bot may be idle meanwhile.
    attention: AttentionCounts
    #: The Bots that have work which cannot go on without the Human, even if that was dismissed.
    held_up: dict[Slug, HeldUp]


class Tracker(Lifecycle):
    def __init__(self, events: Events, runner: Runner, waiting: Waiting) -> None:
        self._events = events
        self._runner = runner
        self._waiting = waiting
        self._latest = ActivitySnapshot(new_id(), 0, [], {}, {})
        self._settling = Settling(self.snapshot)
        for kind in (StatusSet, AsideChanged, HumanInboxChanged):
            events.subscribe(kind, self._changed)

    async def close(self) -> None:
        self._settling.close()

    def snapshot(self) -> ActivitySnapshot:
        """Brings the snapshot up to date, and publishes it if that changed it."""
        bots = [_activity(Slug(owner), statuses) for owner, statuses in self._runner.statuses().items()]
        attention, held_up, latest = self._waiting.counts(), self._waiting.held_up(), self._latest
        if (bots, attention, held_up) != (latest.bots, latest.attention, latest.held_up):
            self._latest = ActivitySnapshot(latest.generation, latest.revision + 1, bots, attention, held_up)
            self._events.publish(self._latest)
        return self._latest

    def _changed(self, _: object) -> None:
        self._settling.soon(len(self._latest.bots) + len(self._latest.attention))


def _activity(slug: Slug, statuses: Mapping[Session, Status]) -> BotActivity:
    roles = Counter(session.role for session in statuses)
    own = next((status for session, status in statuses.items() if session.role == ORCHESTRATOR), None)
    turn = TurnActivity(own.state, _kind(own), own.code) if own else None
    kinds = {_kind(status) for status in statuses.values() if status.tool}
    return BotActivity(
        slug=slug,
        state=aggregate(statuses.values()),
        assignments=roles[ASSIGNMENT],
        subagents=roles[SUBAGENT],
        tool_kind=(turn and turn.tool_kind) or ("other" if len(kinds) > 1 else next(iter(kinds), None)),
        orchestrator=turn,
    )


def _kind(status: Status) -> ToolKind | None:
    return _KINDS.get(status.tool, "other") if status.tool else None
