"""What makes one kind of Session differ from another: a prompt, a tool set and an end rule."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.history import History
from botharness.engine.sessions.log import Cut, Input, Note, Prompt, TurnEnded
from botharness.engine.sessions.store import MAIN_ROOM, Session
from botharness.engine.sessions.toolbox import Toolboxes


class Role(ABC):
    name: ClassVar[str]
    #: Whether a Turn that a restart cut short carries on. If not, it ends as `interrupted`.
    resumes: ClassVar[bool]
    #: Whether a Turn waits for a `Pending` call. If not, the call returns at once and its outcome comes later.
    parks: ClassVar[bool]

    def __init__(self, toolboxes: Toolboxes) -> None:
        self.toolbox = toolboxes[self.name]

    @abstractmethod
    async def instructions(self, session: Session) -> str:
        """Frozen in the log until the next compaction."""

    @abstractmethod
    def after_plain_text(self, tx: Transaction, session: Session, history: History) -> Note | TurnEnded | None:
        """The model answered without a call. None goes on, and is only for when there is input to go on with."""

    @abstractmethod
    def turn_ended(self, tx: Transaction, session: Session, ending: TurnEnded) -> None:
        """Runs in the transaction that ends the Turn, so what it does happens exactly once."""

    async def prepare(self, session: Session) -> None:
        """Runs before each Turn, after every `Preparer`."""
        return

    def room(self, db: Reader, session: Session) -> str:
        """Where the Session's next step belongs."""
        return MAIN_ROOM

    def has_guests(self, room: str) -> bool:
        """Whether people other than the Human write in this room."""
        return False

    async def side_room_instructions(self, session: Session) -> str:
        """For a role that has side rooms. They hold nothing private."""
        raise NotImplementedError

    def after_calls(self, tx: Transaction, session: Session) -> TurnEnded | None:
        """Every call of a step has its result, and none of them ended the Turn."""
        return None

    def advice(self, history: History) -> Note | None:
        """For the next step of a Turn that goes on."""
        return None

    def when_stuck(self, db: Reader, session: Session) -> Note | None:
        """The model is going round in circles. Without a `Note`, the Turn fails."""
        return None

    def before_ending(self, tx: Transaction, history: History) -> None:  # noqa: B027 (optional)
        """The last look at the steps of a Turn that nobody stopped."""

    async def open_files(self, session: Session, paths: Sequence[str], budget: Budget) -> Input:
        """For a role whose `harvest` gives an `Input` with files: what the model is shown of them."""
        raise NotImplementedError

    def compacted(self, tx: Transaction, session: Session, fresh: Prompt, asked: Cut | None) -> None:  # noqa: B027
        """Runs in the transaction that records the new prompt."""

    def has_work_in_hand(self, db: Reader, session: Session) -> bool:
        """Whether a Turn goes on after a compaction that the Human asked for."""
        return True

    def has_messages(self, db: Reader, session: Session) -> bool:
        """Whether something besides the Session's own input queue should start a Turn."""
        return False

    def harvest(self, tx: Transaction, session: Session, budget: Budget) -> list[Input | Note]:
        """Takes those messages. Called before every request."""
        return []
