"""Puts a change before the Human, as an approval card."""

from collections.abc import Callable
from typing import NamedTuple

from botharness.core.errors import InvalidInput
from botharness.core.events import Events
from botharness.core.transaction import Transaction
from botharness.decisions import rules
from botharness.decisions.rules import RulesChanged
from botharness.sessions.toolbox import ToolCall
from botharness.sessions.waits import Approval, Approver

_ONLY_ONCE = "this one change, as I must ask each time"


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
        return f"{self.label}: {self.before} → {self.after}"


class Proposals:
    def __init__(self, approver: Approver, events: Events) -> None:
        self._approver = approver
        events.react(RulesChanged, _drop_standing_rules)

    def require(self, call: ToolCall, action: str, detail: str, always: str | None = None) -> None:
        """Returns once the Human has allowed exactly this. Without `always`, no saved rule can answer for them."""
        label = always or _ONLY_ONCE
        self._approver.require(call, Approval(action, detail, "text", f"proposal:{label}", label))

    def make(self, tx: Transaction, call: ToolCall, change: Change) -> str:
        """Makes the change once it is allowed. The card names the old value, so a newer one means a new card."""
        if change.before == change.after:
            raise InvalidInput(f"Nothing to change. {change.label} is already {change.after}.")
        self.require(call, change.action, change.detail, change.always)
        change.apply(tx)
        return f"Changed. {change.detail}"


def _drop_standing_rules(tx: Transaction, event: RulesChanged) -> None:
    """In the transaction that saves such a rule, so that no call ever finds it."""
    for rule in rules.of(tx, event.slug):
        if rule.scope_label == _ONLY_ONCE:
            rules.revoke(tx, event.slug, rule.id)
