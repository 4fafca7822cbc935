"""When access changes, the cards and saved rules that rested on it go."""

from collections.abc import Callable

from botharness.agent.decisions import rules, store
from botharness.agent.decisions.store import Decision
from botharness.bots.access import grants, scopes
from botharness.bots.access.grants import GrantsEdited
from botharness.chat.messaging.cards import ApprovalCard, GrantRequestCard
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.waits import Declined

_CANCELLED = Declined(
    "invalid-grant", "The Human took back access that this was asked with, so its card was cancelled."
)


def cancel_cards(tx: Transaction, has_lapsed: Callable[[Decision], bool]) -> None:
    for decision in filter(has_lapsed, store.in_state(tx, "pending")):
        store.cancel(tx, decision, _CANCELLED)


def after_grants_edited(tx: Transaction, event: GrantsEdited) -> None:
    held = grants.active(tx, event.slug)
    cancel_cards(tx, lambda decision: decision.session.owner == event.slug and _has_lapsed(tx, decision, held))
    rules.drop(tx, lambda slug, scope: slug == event.slug and not scopes.is_current(scope, held))


def _has_lapsed(db: Reader, decision: Decision, held: list[grants.Grant]) -> bool:
    card = decision.card
    if grants.has_lost_its_grant(db, decision.session.root_id):
        return True
    if isinstance(card, GrantRequestCard):
        return card.for_writing and not any(grant.contains(card.path or "") for grant in held)
    return isinstance(card, ApprovalCard) and scopes.is_narrowed(card.approval.scope, held)
