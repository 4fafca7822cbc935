"""The Orchestrator: what it is told, what it takes from its Inbox, and what its Turn leaves behind."""

import asyncio
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from botharness.agent.orchestrator import answers, attached_files, outages, prompt, tasks, unreviewed
from botharness.agent.orchestrator.answers import Answers
from botharness.agent.orchestrator.message_context import MessageContext
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.soul import core_files
from botharness.chat.attachments import store as attachments
from botharness.chat.causes import store as causes
from botharness.chat.messaging import admissions, attached, channels, destinations, hops, inbox, loans, sending
from botharness.chat.messaging.audiences import Audience, SideRooms
from botharness.chat.messaging.cards import FailureCard
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import SYSTEM, ChannelId, StoppedNotice
from botharness.core.database import Database
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence, joined
from botharness.core.services import Services
from botharness.core.transaction import Reader, Transaction
from botharness.engine.files.sites import Sites
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.history import History
from botharness.engine.sessions.log import Cut, Input, Note, Prompt, TurnEnded
from botharness.engine.sessions.role import Role
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import MAIN_ROOM, TASK_ROOM, Session, Woken
from botharness.engine.sessions.toolbox import Toolboxes

_TRIMMED = Sentence(
    "The Bot had to set older messages aside, and they could not be summarised. "
    "It keeps its Memory. Tell it again if it has lost something that matters."
)
_STEPS_OF_HARD_WORK = 12
_DONE_AS_ASKED = {
    "older": Sentence("Older messages were summarised. The Bot can still look them up."),
    "all": Sentence("A new conversation starts here. The Bot keeps its Memory, and can look up earlier messages."),
}
NEEDS_A_PERSON = ("model-auth", "model-balance", "model-not-found", "route-missing", "needs-repair")
_WILL_RETRY = Sentence("The Bot will try again by itself.")


def _row_channel(tx: Transaction, slug: Slug) -> ChannelId:
    return destinations.before_human(tx, slug, destinations.beyond_doubt(tx, slug))


def _leave_stopped_row(tx: Transaction, slug: Slug) -> None:
    if not (bot := bots.get(tx, slug)).closed:
        body = f"{bot.identity.display_name} was stopped before it finished."
        sending.send(tx, SYSTEM, _row_channel(tx, slug), body, notice=StoppedNotice(slug))


class Orchestrator(Role):
    name = ORCHESTRATOR
    resumes = True
    parks = False

    def __init__(self, services: Services, answers: Answers, rooms: SideRooms) -> None:
        super().__init__(services[Toolboxes])
        self._db = services[Database]
        self._profile = services[Profile]
        self._sites = services[Sites]
        self._context = services[MessageContext]
        self._answers = answers
        self._rooms = rooms

    async def instructions(self, session: Session) -> str:
        return await self._instructions(session, prompt.REMEMBERING, core_files.for_prompt)

    async def side_room_instructions(self, session: Session) -> str:
        return await self._instructions(session, prompt.AMONG_GUESTS, core_files.soul_for_prompt)

    async def _instructions(self, session: Session, rules: str, read_files: Callable[[Profile, Slug], str]) -> str:
        files = await asyncio.to_thread(read_files, self._profile, Slug(session.owner))
        return f"{prompt.STANDING_RULES}\n{rules}\n\n{files}"

    async def prepare(self, session: Session) -> None:
        await self._context.prepare(session)

    def room(self, db: Reader, session: Session) -> str:
        slug = Slug(session.owner)
        if inbox.current_audience(db, slug):
            return sessions.room(db, session.id)
        if audience := inbox.next_audience(db, slug):
            return self._room_of(db, audience)
        return MAIN_ROOM if inputs.asks_for_compaction(db, session.id) else sessions.room(db, session.id)

    def _room_of(self, db: Reader, audience: Audience) -> str:
        return self._rooms.room_of(db, audience) or (TASK_ROOM + audience.task if audience.task else MAIN_ROOM)

    def has_guests(self, room: str) -> bool:
        return not sessions.is_private(room) and self._rooms.has_guests(room)

    def has_messages(self, db: Reader, session: Session) -> bool:
        # Until a person acts, each report or schedule would only meet the same refusal and add the same row.
        needs_person = sessions.progress(db, session.id).failure in NEEDS_A_PERSON
        is_ready = inbox.is_ready(db, Slug(session.owner), only_from_human=needs_person)
        return is_ready or inputs.asks_for_compaction(db, session.id)

    def has_work_in_hand(self, db: Reader, session: Session) -> bool:
        return inbox.current_audience(db, Slug(session.owner)) is not None

    def harvest(self, tx: Transaction, session: Session, budget: Budget) -> list[Input | Note]:
        slug = Slug(session.owner)
        audience, set_aside = inbox.choose_audience(
            tx, slug, is_here=lambda failed: self._room_of(tx, failed) == sessions.room(tx, session.id)
        )
        if not (items := inbox.harvest(tx, slug, audience, budget.inbox_characters)):
            return []
        unreviewed.add(tx, slug, items)
        tasks.note_run(tx, session, items)
        hops.follow(tx, slug, causes.follow(tx, session, items))
        *shown, last = prompt.inputs_for(tx, items, budget.inbox_characters)
        shown.append(replace(last, files=self._lend_files(tx, session, items)))
        left = inbox.count_pending(tx, slug, audience)
        notes = [*[prompt.SET_ASIDE] * set_aside, *[prompt.AGAIN] * admissions.take_repeats(tx, slug)]
        notes += filter(None, [self._rooms.catch_up(tx, audience)])
        return [*notes, *self._context.take(tx, session, items), *shown, *[prompt.more_waiting(left)] * bool(left)]

    def _lend_files(self, tx: Transaction, session: Session, items: Sequence[Item]) -> tuple[str, ...]:
        """Those of talk that it only overheard are left for the model to ask for."""
        addressed = (
            item for item in items if item.source_class in admissions.ADDRESSED and "attachments" in item.labels
        )
        files = (file for item in addressed for file in attached.of_event(tx, item.id))
        present = (file for file in files if not attachments.as_it_is_now(self._profile, file).missing)
        return tuple(str(loans.lend(tx, self._profile, session, file, writable=False)) for file in present)

    def compacted(self, tx: Transaction, session: Session, fresh: Prompt, asked: Cut | None) -> None:
        slug = Slug(session.owner)
        if fresh.trimmed:
            sending.send(tx, SYSTEM, _row_channel(tx, slug), _TRIMMED)
        elif asked and sessions.room(tx, session.id) == sessions.MAIN_ROOM:
            sending.send(tx, SYSTEM, channels.ensure_dm(tx, slug), _DONE_AS_ASKED[asked])

    async def open_files(self, session: Session, paths: Sequence[str], budget: Budget) -> Input:
        return await attached_files.shown(self._sites, session, paths, budget)

    def after_plain_text(self, tx: Transaction, session: Session, history: History) -> Note | TurnEnded:
        return self._answers.after_text(tx, history)

    def advice(self, history: History) -> Note | None:
        was_hard = len(history.steps) == _STEPS_OF_HARD_WORK and sessions.is_private(history.room)
        return prompt.KEEP_METHOD if was_hard else None

    def when_stuck(self, db: Reader, session: Session) -> Note | None:
        return prompt.STUCK if answers.destination(db, Slug(session.owner)) else None

    def before_ending(self, tx: Transaction, history: History) -> None:
        self._answers.salvage(tx, history)

    def turn_ended(self, tx: Transaction, session: Session, ending: TurnEnded) -> None:
        slug = Slug(session.owner)
        if ending.code and ending.message:
            card, channel_id = FailureCard(code=ending.code, bot_slug=slug), _row_channel(tx, slug)
            latest = channels.get(tx, channel_id).latest_message
            if ending.code not in outages.MAY_PASS:
                sending.send(tx, SYSTEM, channel_id, ending.message, card=card)
            elif not (latest and latest.card == card):  # One row serves until something else is said.
                sending.send(tx, SYSTEM, channel_id, joined([ending.message, _WILL_RETRY]), card=card)
            admissions.fail(tx, slug)
        else:
            if ending.outcome == "stopped" and not ending.code:
                _leave_stopped_row(tx, slug)
            admissions.finish(tx, slug)
            causes.untie(tx, session.id)
            if ending.outcome == "stopped":
                note = prompt.AT_WORK_LIMIT if ending.code == causes.AT_LIMIT else prompt.STOPPED
                inputs.deliver(tx, session.id, note, "context-update", sessions.room(tx, session.id))
        loans.end_writing(tx, session)
        if admissions.release_after_turn(tx, slug):
            tx.emit(Woken(session.id))
