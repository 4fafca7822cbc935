"""The rules of a Turn, as commands on the log.

`advance` does all that needs no waiting, and says what must be waited for next. It decides from the log
alone, so carrying on after a crash is the same code as carrying on after a response.
"""

from collections.abc import Sequence

import msgspec

from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Event
from botharness.core.records import to_json
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import discovery, inputs, repeats, store, waits
from botharness.engine.sessions.budget import Budget, tokens_in, tokens_of
from botharness.engine.sessions.calls import OUTCOME_UNKNOWN, WORKER_LOST, PreparedCall, refused, without_keys
from botharness.engine.sessions.compaction import SHORT_TAIL, Compaction, portable
from botharness.engine.sessions.history import History
from botharness.engine.sessions.hooks import Briefer, Hold, PromptPart
from botharness.engine.sessions.log import (
    CallParked,
    CallStarted,
    Input,
    Note,
    Prompt,
    Response,
    Result,
    TurnEnded,
    TurnStarted,
)
from botharness.engine.sessions.markup import tagged
from botharness.engine.sessions.role import Role
from botharness.engine.sessions.store import MAIN_ROOM, TASK_ROOM, Session
from botharness.engine.sessions.toolbox import spec_of
from botharness.engine.sessions.waits import Allowed, Answered, Declined, Pending
from botharness.models.interface import Call, Message, Reply, ToolMessage, UserMessage

#: Raise it when the rules or the everyday tools change so much that a Session must not go on with its old prompt.
PROMPT_VERSION = 4
_UPGRADED = "BotHarness was upgraded. Follow your instructions and tools as they are now, not the habits seen above."
_APART = "This task runs apart from your conversations, and older runs are not shown. recall can search both."
_MAX_CRASHES = 3
#: However full the step already is, a result gets this many characters.
_LEAST_ROOM = 600
_NOT_RUN = Refusal("not-run", "The Turn ended before this call was done.")


class Ask:
    """The model's next response."""


class TurnOver(Event, frozen=True):
    session: Session
    ending: TurnEnded


#: What the Turn waits for. None once it has ended or is held.
Next = Ask | PreparedCall | CallParked | None
#: What came of waiting. None if nothing did.
Outcome = Prompt | Input | Response | Result | Pending | TurnEnded | None


class Turn(msgspec.Struct):
    session: Session
    role: Role
    history: History
    services: Services
    budget: Budget = msgspec.field(default_factory=Budget)

    @property
    def is_outdated(self) -> bool:
        """Whether the prompt has to be replaced, and can be: not between a call and its result."""
        prompt = self.history.prompt
        return not (prompt and prompt.version == PROMPT_VERSION) and not self.history.open_call

    async def opening_prompt(self) -> Prompt | None:
        """None if the one in the log stands. Other rooms are sent no notes of what changes, so they get a new one."""
        history = self.history
        begun = history.prompt or Prompt("", [])
        is_outdated = self.is_outdated
        may_be_stale = history.room != MAIN_ROOM and isinstance(history.last, TurnEnded)
        if begun.system and not (is_outdated or may_be_stale):
            return None
        carried = [portable(message) for message in history.messages[bool(begun.recap) :]]
        is_task = history.room.startswith(TASK_ROOM)
        if is_cut := is_task and may_be_stale and not history.has_failed and tokens_of(carried) > SHORT_TAIL:
            carried = list(Compaction.of(history, self.budget.window, SHORT_TAIL // 2).kept)
        if is_cut or (is_task and not history.prompt):
            return msgspec.structs.replace(await self.fresh_prompt(carried), recap=_APART, carried=carried)
        fresh = await self.fresh_prompt(carried)
        if not is_outdated and (fresh.system, fresh.tools) == (begun.system, history.tools):
            return None
        carried += [UserMessage(tagged("host-note", _UPGRADED))] * bool(begun.system and is_outdated)
        return msgspec.structs.replace(fresh, recap=begun.recap, summary=begun.summary, carried=carried)

    async def fresh_prompt(self, carried: Sequence[Message]) -> Prompt:
        """Tools that were declared along the way stay so, if the messages that are carried over speak of them.

        Those that would take over a quarter of the window do not, as no compaction could then make room.
        """
        session, hooks = self.session, self.services[list[PromptPart]]
        briefing = self.services[Database].read(_briefing, self)
        if store.is_private(self.history.room):
            parts = [await self.role.instructions(session), *[await each.text(session) for each in hooks]]
        else:
            added = [await each.text_for_side_room(session) for each in hooks]
            parts = [await self.role.side_room_instructions(session), *added]
        system = "\n\n".join(filter(None, (*parts, briefing.text)))
        usual = {spec.name: spec for spec in (*self.role.toolbox.visible(), *briefing.declares)}
        declared = self.history.tools if self.history.prompt and self.history.prompt.version == PROMPT_VERSION else []
        in_use = [spec for spec in declared if spec.name not in usual and _mentions(carried, spec.name)]
        while tokens_in(to_json(in_use)) > self.budget.window // 4:
            del in_use[0]
        tools = [*usual.values(), *in_use]
        return Prompt(self.services[Secrets].redact(system), tools, version=PROMPT_VERSION)


def _mentions(messages: Sequence[Message], tool: str) -> bool:
    called = any(call.name == tool for each in messages if isinstance(each, Reply) for call in each.calls)
    return called or any(tool in each.content for each in messages if isinstance(each, ToolMessage))


def room_to_open(db: Reader, session: Session, role: Role) -> str:
    return role.room(db, session) if store.progress(db, session.id).state == "idle" else store.room(db, session.id)


def is_due(db: Reader, session: Session, role: Role, services: Services) -> bool:
    progress = store.progress(db, session.id)
    if progress.stop_requested or progress.state in ("running", "parked"):
        return True
    if _is_held(db, session, services):
        return False
    return progress.state == "held" or inputs.would_wake(db, session.id) or role.has_messages(db, session)


def begin(tx: Transaction, turn: Turn, prompt: Prompt | None) -> Next:
    """Opens a Turn, or picks up the one that is open. Does neither if a message for another room has come first."""
    session_id = turn.session.id
    if room_to_open(tx, turn.session, turn.role) != turn.history.room:
        return None
    store.enter(tx, session_id, turn.history.room)
    state = store.progress(tx, session_id).state
    store.mark(tx, session_id, "running")
    if prompt:
        _set_prompt(tx, turn, prompt)
    if state == "idle":
        turn.history.append(tx, TurnStarted())
        inputs.release_for_new_turn(tx, session_id)
    elif state == "running" and not turn.role.resumes:
        return advance(
            tx, turn, TurnEnded("interrupted", "interrupted", Sentence("The Host restarted while this was running."))
        )
    elif state == "running" and store.count_crash(tx, session_id) >= _MAX_CRASHES:
        message = f"The Host went down {_MAX_CRASHES} times at the same step of this Turn, so it was not tried again."
        return advance(tx, turn, TurnEnded("failed", "needs-repair", message))
    return advance(tx, turn, None)


def advance(tx: Transaction, turn: Turn, outcome: Outcome) -> Next:
    history = turn.history
    if isinstance(outcome, Prompt):
        asked = history.cut
        _set_prompt(tx, turn, outcome)
        turn.role.compacted(tx, turn.session, outcome, asked)
        if asked and not turn.role.has_work_in_hand(tx, turn.session):
            outcome = TurnEnded("done")
    elif isinstance(outcome, Response | Input):
        secrets = turn.services[Secrets]
        if isinstance(outcome, Response):
            history.append(tx, without_keys(outcome, turn.role.toolbox, secrets))
        else:
            history.append(tx, secrets.redact_in(outcome))
    elif isinstance(outcome, Result):
        _record(tx, turn, outcome)
    if store.progress(tx, turn.session.id).stop_requested:
        outcome = TurnEnded("stopped")
    if isinstance(outcome, TurnEnded):
        _end(tx, turn, outcome)
        return None

    while call := history.open_call:
        step = _defer(tx, turn, call, outcome) if isinstance(outcome, Pending) else _start_call(tx, turn, call)
        if not isinstance(step, Result):
            return step
        _record(tx, turn, step)
        outcome = None

    if isinstance(verdict := _after_step(tx, turn), TurnEnded):
        _end(tx, turn, verdict)
        return None
    if verdict:
        history.append(tx, verdict)
    if _is_held(tx, turn.session, turn.services):
        store.mark(tx, turn.session.id, "held")
        return None
    if turn.role.room(tx, turn.session) != history.room:
        _end(tx, turn, TurnEnded("done"))
        return None

    if not history.unopened_files:
        _take_input(tx, turn)
    return Ask()


def _set_prompt(tx: Transaction, turn: Turn, prompt: Prompt) -> None:
    """Facts that the new prompt lacks, or that changed while it was made, are told in a note."""
    turn.history.append(tx, turn.services[Secrets].redact_in(prompt))
    if turn.history.room == MAIN_ROOM:
        briefing = _briefing(tx, turn).text
        store.set_briefing(tx, turn.session.id, briefing if prompt.system.endswith(briefing) else "")


def _record(tx: Transaction, turn: Turn, result: Result) -> None:
    history, call, specs = turn.history, turn.history.open_call, [*result.declares]
    assert call
    if result.error or all(spec.name != call.name for spec in history.tools):
        specs += discovery.implied_by(tx, turn.services, turn.session, call, result)
    history.append(tx, msgspec.structs.replace(result, declares=history.undeclared(specs)))


def _is_held(db: Reader, session: Session, services: Services) -> bool:
    return any(hold.holds(db, session) for hold in services[list[Hold]])


def _start_call(tx: Transaction, turn: Turn, call: Call) -> Result | PreparedCall | CallParked:
    last, approved = turn.history.last, None
    if isinstance(last, CallStarted):
        return refused(call.id, OUTCOME_UNKNOWN)
    if isinstance(last, CallParked):
        resolution = waits.resolution_of(tx, turn.session.id)
        store.mark(tx, turn.session.id, "running" if resolution else "parked")
        match resolution:
            case None:
                return last
            case Answered(content):
                return Result(call.id, content)
            case Declined(code, message):
                return refused(call.id, Refusal(code, message))
            case Allowed(approval):
                approved = approval
    try:
        prepared = PreparedCall.of(turn.services, turn.session, call, room=_room(turn), approved=approved)
    except Refusal as refusal:
        return refused(call.id, refusal)
    prepared.context.request = turn.history.request
    done = prepared.start(tx)
    if isinstance(done, PreparedCall) and done.has_effects:
        turn.history.append(tx, CallStarted(call.id))
    return _defer(tx, turn, call, done) if isinstance(done, Pending) else done


def _room(turn: Turn) -> int:
    left = turn.budget.step_characters - sum(len(result.content) for result in turn.history.steps[-1].results)
    return max(_LEAST_ROOM, min(turn.budget.result_characters, left))


def _defer(tx: Transaction, turn: Turn, call: Call, deferred: Pending) -> Result | CallParked:
    waits.begin(tx, turn.session.id)
    try:
        with tx.atomic():
            meanwhile = deferred.arrange(tx)
    except Refusal as refusal:
        return refused(call.id, refusal)
    if not turn.role.parks:
        return Result(call.id, meanwhile)
    parked = CallParked(call.id, deferred.for_person)
    turn.history.append(tx, parked)
    store.mark(tx, turn.session.id, "parked")
    return parked


def _after_step(tx: Transaction, turn: Turn) -> Note | TurnEnded | None:
    if isinstance(turn.history.last, Response):
        return turn.role.after_plain_text(tx, turn.session, turn.history)
    return _after_results(tx, turn) if isinstance(turn.history.last, Result) else None


def _after_results(tx: Transaction, turn: Turn) -> Note | TurnEnded | None:
    results = turn.history.steps[-1].results
    if all(result.error != OUTCOME_UNKNOWN.code for result in results):
        store.forgive_crashes(tx, turn.session.id)
    if not turn.role.resumes and (lost := [result for result in results if result.error == WORKER_LOST]):
        return TurnEnded("failed", WORKER_LOST, msgspec.json.decode(lost[0].content)["message"])
    if ending := repeats.going_nowhere(turn.history.steps):
        return turn.role.when_stuck(tx, turn.session) or ending
    if not any(result.ends_turn for result in results):
        return turn.role.after_calls(tx, turn.session) or turn.role.advice(turn.history)
    if any(result.error for result in results):
        return Note("Your Turn has not ended, because one of those calls failed. Deal with it.")
    return TurnEnded("done")


def _briefing(db: Reader, turn: Turn) -> Note:
    """Last come the facts of the most basic features, such as the Bot's name and folders, where a model heeds them."""
    is_private = not turn.role.has_guests(turn.history.room)
    briefers = [each for each in turn.services[list[Briefer]] if is_private or each.is_public]
    said = {each: text for each in reversed(briefers) if (text := each.briefing(db, turn.session))}
    specs = (spec_of(turn.role.toolbox.tools[name]) for each in said for name in each.declares)
    return Note("\n".join(said.values()), declares=tuple(specs))


def _take_input(tx: Transaction, turn: Turn) -> None:
    session, room, history = turn.session, turn.history.room, turn.history
    if room == MAIN_ROOM and store.set_briefing(tx, session.id, (briefing := _briefing(tx, turn)).text):
        history.append(tx, Note(f"This has changed. It is now:\n{briefing.text}", declares=briefing.declares))
    for event in (*inputs.take(tx, session.id, room), *turn.role.harvest(tx, session, turn.budget)):
        turn.history.append(tx, turn.services[Secrets].redact_in(event))  # People paste their keys.
        if isinstance(event, Input):
            store.count_input(tx, session.id)


def _end(tx: Transaction, turn: Turn, ending: TurnEnded) -> None:
    history = turn.history
    while call := history.open_call:  # A call without a result would make every later request invalid.
        history.append(tx, refused(call.id, OUTCOME_UNKNOWN if isinstance(history.last, CallStarted) else _NOT_RUN))
    if ending.outcome != "stopped":
        turn.role.before_ending(tx, history)
    history.append(tx, ending)
    store.mark_idle(tx, turn.session.id, ending.code if ending.outcome == "failed" else None)
    turn.role.turn_ended(tx, turn.session, ending)
    tx.emit(TurnOver(turn.session, ending))
