"""Each Session's one checklist, which only that Session writes."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from botharness.agent.goals.store import GoalsChanged
from botharness.bots.identity.store import Slug
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, require_body
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.role_names import ASSIGNMENT
from botharness.engine.sessions.store import Session, SessionId

_MARKS = {"todo": "[ ]", "doing": "[~]", "done": "[x]"}


class ChecklistItem(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=300)]
    state: Literal["todo", "doing", "done"] = "todo"


Items = Annotated[list[ChecklistItem], Meta(max_length=200)]


def get(db: Reader, session_id: SessionId) -> list[ChecklistItem]:
    stored = db.value("SELECT items FROM checklists WHERE session_id = ?", (session_id,))
    return msgspec.json.decode(stored or "[]", type=list[ChecklistItem])


def put(tx: Transaction, session: Session, items: list[ChecklistItem]) -> None:
    for item in items:
        require_body(item.text, Sentence("An item's text"))
    tidy = [ChecklistItem(one_line(item.text), item.state) for item in items]
    assignment_id = session.id if session.role == ASSIGNMENT else None
    tx.execute("INSERT OR REPLACE INTO checklists VALUES (?, ?, ?)", (session.id, assignment_id, to_json(tidy)))
    tx.emit(GoalsChanged(Slug(session.owner)))


def spell(items: list[ChecklistItem]) -> str:
    return "\n".join(f"{_MARKS[item.state]} {item.text}" for item in items)
