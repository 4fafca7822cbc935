"""Puts a change before the Human, as an approval card."""

from collections.abc import Callable
from typing import NamedTuple

from botharness.core.errors import InvalidInput
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval


class Change(NamedTuple):
    #: Completes "May I …?".
    action: str
    #: What changes, as the web app calls it.
    label: str
    before: str
    after: str
    apply: Callable[[Transaction], object]
    #: Completes "Always allow …". Only for a change that can give a Bot no power and cost no money.
    always: str | None = None

    @property
    def detail(self) -> str:
        return Sentence("{label}: {before} → {after}", label=self.label, before=self.before, after=self.after)


def require(approver: Approver, call: ToolCall, action: str, detail: str, always: str | None = None) -> None:
    """Returns once the Human has allowed exactly this. Without `always`, no saved rule can answer for them."""
    approval = Approval(action, detail, "text", f"proposal:{always}", always or "", once_only=not always)
    approver.require(call, approval)


def make(approver: Approver, tx: Transaction, call: ToolCall, change: Change) -> str:
    """Makes the change once it is allowed. The card names the old value, so a newer one means a new card."""
    if change.before == change.after:
        raise InvalidInput(f"Nothing to change. {change.label} is already {change.after}.")
    require(approver, call, change.action, change.detail, change.always)
    change.apply(tx)
    return f"Changed. {change.detail}"
