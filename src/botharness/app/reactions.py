"""What other features do inside the transaction that emits an event, in the order in which they do it.

A reaction is for a feature that the emitter cannot import. A step that the emitter depends on is a direct call.
"""

from collections.abc import Callable, Sequence
from typing import Any

from botharness.agent.assignments import commands as assignments
from botharness.agent.assignments import subagents
from botharness.agent.decisions import approver, delivery, grant_requests, lapses
from botharness.agent.decisions.store import DecisionChanged
from botharness.agent.goals import owner as goals
from botharness.agent.orchestrator import fallback_notices, outages, tasks, wakes
from botharness.agent.recall import index
from botharness.agent.recall import owner as recall
from botharness.agent.runaway import cards as runaway
from botharness.agent.schedules import owner as schedules
from botharness.agent.usage import caps, ledger
from botharness.agent.voice import transcriber
from botharness.app.completions import store as completions
from botharness.bots.access.grants import FolderGranted, GrantsEdited
from botharness.bots.identity.lifecycle import BotClosed, BotReopened
from botharness.chat.causes import store as causes
from botharness.chat.groups import commands as groups
from botharness.chat.messaging import admissions
from botharness.chat.messaging.attached import FileAppended
from botharness.chat.messaging.sending import MessagePlaced, MessagePosted
from botharness.chat.messaging.transcripts import NotTranscribed, Transcribed
from botharness.core import timer
from botharness.core.events import E, Event
from botharness.core.time_zone import TimeZoneChanged
from botharness.core.transaction import Reactions, Transaction
from botharness.data.backup import suspension
from botharness.data.deletion import stopping
from botharness.engine.sessions.hooks import Attempted, FellBack, OwnerRerouted
from botharness.engine.sessions.log import LogErasing, Logged
from botharness.engine.sessions.store import StopRequested, Woken
from botharness.engine.sessions.turn import TurnOver
from botharness.im import closing, relay, rooms
from botharness.im.grants import GrantRevoked
from botharness.im.outbox import IntentMiscarried, IntentRescued
from botharness.models.service import RouteChosen
from botharness.tools.accounts.mail import watches
from botharness.tools.gui import guard
from botharness.tools.mcp.lapses import after_servers_changed
from botharness.tools.mcp.store import ServersChanged


def _on(
    kind: type[E], *reactions: Callable[[Transaction, E], object]
) -> dict[type[Event], Sequence[Callable[[Transaction, Any], object]]]:
    """Lets the type checker hold each reaction to its event."""
    return {kind: reactions}


REACTIONS: Reactions = {
    # Messages
    **_on(MessagePlaced, index.add_message),
    **_on(FileAppended, index.add_file),
    **_on(
        MessagePosted,
        rooms.note_if_missed,
        relay.carry_answer,
        relay.note_for_main_room,
        closing.end_bridges,
        causes.tie_message,
        tasks.note_message,
    ),
    **_on(Transcribed, recall.add_transcript),
    **_on(NotTranscribed, transcriber.tell_of_failure, relay.tell_not_transcribed),
    # Sessions
    **_on(Logged, index.add_session_event, completions.note_seen),
    **_on(LogErasing, index.remove_session),
    **_on(Woken, lambda tx, event: delivery.release(tx, event.session_id)),
    **_on(
        StopRequested,
        lambda tx, event: delivery.release(tx, event.session_id, quietly=True),
        lambda tx, event: outages.forget(tx, event.session_id),
    ),
    **_on(
        TurnOver,
        subagents.stop_children,
        approver.cancel_cards,
        approver.mark_stopped_call,
        relay.tell_of_failure,
        outages.note_ending,
    ),
    # Models
    **_on(Attempted, fallback_notices.forget_when_fixed, ledger.fold, causes.count),
    **_on(FellBack, fallback_notices.tell),
    **_on(TimeZoneChanged, caps.follow_zone),
    **_on(RouteChosen, wakes.retry_failed, caps.reconsider),
    **_on(OwnerRerouted, wakes.retry_rerouted, caps.reconsider),
    # Cards
    **_on(FolderGranted, grant_requests.answer_those_met),
    **_on(GrantsEdited, lapses.after_grants_edited, assignments.after_grants_edited),
    **_on(ServersChanged, after_servers_changed),
    **_on(DecisionChanged, relay.follow_card, runaway.follow_answer),
    # Chat apps
    **_on(IntentMiscarried, relay.tell_of_miscarriage),
    **_on(IntentRescued, relay.tell_of_rescue),
    **_on(GrantRevoked, closing.leave_chat),
    # The life of a Bot. Restore and deletion ask each feature's `Owner`.
    **_on(
        BotClosed,
        lambda tx, event: admissions.revoke_deferred(tx, event.slug),
        lambda tx, event: groups.cancel_requests(tx, event.slug),
        delivery.drop_held,
        guard.revoke_both,
        closing.pause_identities,
        schedules.turn_off,
        goals.pause,
        lambda tx, event: watches.forget_places(tx, event.slug),
        stopping.close,
    ),
    **_on(BotReopened, suspension.forget, lambda tx, event: stopping.drop_what_is_owed(tx, event.slug)),
    # Alarms
    **_on(timer.AlarmMoved, timer.note_setting),
}
