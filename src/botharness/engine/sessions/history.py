"""A Session's log in one room, since its latest `Prompt`, in the shapes that the loop needs."""

from collections.abc import Iterable
from typing import Any

import msgspec

from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions.budget import tokens_in, tokens_of
from botharness.engine.sessions.log import Cut, Input, LogEvent, Note, Prompt, Response, Result, TurnEnded
from botharness.engine.sessions.markup import defused, tagged
from botharness.engine.sessions.store import MAIN_ROOM, Session
from botharness.models.interface import Call, Message, Reply, ToolMessage, ToolSpec, UserMessage

#: So that a model that goes round in circles is noticed even if each round fills its window.
_STEPS_THROUGH_COMPACTION = 20
#: Providers refuse a request with more than 128 tools. The first, which are the everyday ones, and the latest stay.
_FIRST_TOOLS, _LATEST_TOOLS = 32, 96


class Step(msgspec.Struct):
    """One response and the results that its calls have so far."""

    reply: Reply
    results: list[Result] = []


class History:
    def __init__(self, session: Session, room: str = MAIN_ROOM) -> None:
        self.session = session
        self.room = room
        self.prompt: Prompt | None = None
        #: The prompt's, and those declared since.
        self.tools: list[ToolSpec] = []
        self.messages: list[Message] = []
        #: The steps of the current Turn since its latest `Input`.
        self.steps: list[Step] = []
        self.last: LogEvent | None = None
        #: Whether the latest Turn to end failed, and so left work to be taken up again.
        self.has_failed = False
        #: Until the model has answered under this prompt, compacting again would free nothing.
        self.has_new_replies = False
        #: The compaction that the Human has asked for, until it is done.
        self.cut: Cut | None = None
        #: How many of `messages` were in a request that the provider refused, if it has accepted none since.
        self.refused = 0
        #: The next response may call no tool, or the latest could not.
        self.text_only = False
        #: Of the latest `Input`, until the model has been shown what is in them.
        self.unopened_files: tuple[str, ...] = ()
        #: The latest `Input` of this Turn, if it is a plain message from the Human.
        self.request = ""
        #: Of the last event appended through this object, and `Database.rewrites` when it was loaded.
        self.last_seq = self.rewrites = -1
        #: For `Request.memo`.
        self.memo: dict[object, Any] = {}
        self._tokens = self._counted = 0

    @classmethod
    def load(cls, db: Reader, session: Session, room: str = MAIN_ROOM) -> "History":
        history = cls(session, room)
        for event in log.since_latest_prompt(db, session.id, room):
            history._apply(event)
        return history

    def append(self, tx: Transaction, event: LogEvent) -> None:
        """If the transaction fails, this object is ahead of the log: load a new one."""
        self._apply(event)
        self.last_seq = log.append(tx, self.session, self.room, event)

    @property
    def open_call(self) -> Call | None:
        """The first call that has no result."""
        if self.steps and len(self.steps[-1].results) < len(self.steps[-1].reply.calls):
            return self.steps[-1].reply.calls[len(self.steps[-1].results)]
        return None

    @property
    def is_second_text(self) -> bool:
        """Whether the response before the latest made no call either."""
        return len(self.steps) > 1 and not self.steps[-2].reply.calls

    def undeclared(self, specs: Iterable[ToolSpec]) -> tuple[ToolSpec, ...]:
        return tuple({spec.name: spec for spec in specs if spec not in self.tools}.values())

    def estimated_tokens(self) -> int:
        """Of the prompt and the messages. Each is counted once."""
        if self.prompt and not self._tokens:
            self._tokens = tokens_in(self.prompt.system + to_json(self.tools))
        self._tokens += tokens_of(self.messages[self._counted :])
        self._counted = len(self.messages)
        return self._tokens

    def _apply(self, event: LogEvent) -> None:
        self.last = event
        if isinstance(event, Note | Result) and event.declares:
            tools = list({spec.name: spec for spec in (*self.tools, *event.declares)}.values())
            self.tools = tools[:_FIRST_TOOLS] + tools[_FIRST_TOOLS:][-_LATEST_TOOLS:]
            self._tokens = self._counted = 0
        if isinstance(event, Input):
            if event.said_at:  # In a message of its own, where it does not distract a small model.
                self.messages.append(UserMessage(tagged("host-note", f"It is {event.said_at}.")))
            self.messages.append(UserMessage(defused(event.text) if event.said_at else event.text, event.images))
            self.steps, self.text_only, self.unopened_files = [], False, event.files
            self.request = event.text if event.said_at else ""
        elif isinstance(event, Response):
            self.messages.append(event.reply)
            self.steps.append(Step(event.reply))
            self.has_new_replies = True
            self.refused = 0
        elif isinstance(event, Result):
            self.messages.append(ToolMessage(event.call_id, defused(event.content), event.images))
            self.steps[-1].results.append(event)
        elif isinstance(event, Note) and event.cut:
            self.cut = "all" if self.cut == "all" else event.cut
        elif isinstance(event, Note):
            self.messages.append(UserMessage(tagged("host-note", event.text)))
            self.text_only |= event.text_only
        elif isinstance(event, TurnEnded):
            if event.code == "model-refused":
                self.refused = len(self.messages)
            self.has_failed = event.outcome == "failed"
            if event.outcome == "stopped":
                self.cut = None
            self.steps, self.text_only, self.request = [], False, ""
        elif isinstance(event, Prompt):
            self.prompt, self.tools = event, event.tools
            self.messages = event.opening()
            self.memo = {}
            self._tokens = self._counted = 0
            self.refused = 0
            self.cut = None
            self.steps = self.steps[-_STEPS_THROUGH_COMPACTION:]
            self.has_new_replies = False
