"""A folder request is answered by the Grant, wherever the Human made it."""

from botharness.agent.decisions import store
from botharness.agent.decisions.store import Decision, Outcome
from botharness.bots.access.grants import FolderGranted, Grant
from botharness.chat.messaging.cards import GrantRequestCard
from botharness.core.transaction import Transaction
from botharness.engine.sessions.waits import Answered


def answer(tx: Transaction, decision: Decision, grant: Grant | None) -> None:
    """Without a Grant, declines it."""
    outcome, told = Outcome("rejected"), "The Human declined."
    if grant:
        outcome = Outcome("granted", [grant.path])
        permission = "You can read and change it." if grant.writable else "It is read-only."
        told = f"The Human granted {grant.path} (grant_id {grant.id}). {permission}"
    if store.is_open(decision, outcome):
        store.decide(tx, decision, outcome, Answered(told))


def answer_those_met(tx: Transaction, event: FolderGranted) -> None:
    """A request that names no folder is met by any, unless there are others that the Grant could be meant for."""
    grant = event.grant
    waiting = [
        (each, each.card)
        for each in store.in_state(tx, "pending")
        if each.session.owner == event.slug and isinstance(each.card, GrantRequestCard)
    ]
    for decision, card in waiting:
        is_meant = grant.contains(card.path) if card.path else len(waiting) == 1
        if is_meant and (grant.writable or not card.for_writing):
            answer(tx, decision, grant)
