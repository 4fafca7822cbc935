"""The gate that a tool passes before doing something that needs a person's consent."""

import msgspec

from botharness.agent.decisions import rules, store
from botharness.agent.decisions.store import Outcome
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import ApprovalCard
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.calls import OUTCOME_UNKNOWN
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.turn import TurnOver
from botharness.engine.sessions.waits import Approval

#: A person must be able to read all of what they allow.
_LONGEST_DETAIL = 100_000


class CardApprover(Approver):
    def __init__(self, db: Database, secrets: Secrets) -> None:
        self._db = db
        self._secrets = secrets

    def require(self, call: ToolCall, approval: Approval) -> None:
        if len(approval.detail) > _LONGEST_DETAIL:
            raise InvalidInput(
                "This needs approval, and is over {limit:,} characters. Do it in parts.", limit=_LONGEST_DETAIL
            )
        approval = msgspec.structs.replace(approval, detail=self._secrets.redact(approval.detail))
        if approval == call.approved or self._db.read(rules.allows, Slug(call.session.owner), approval):
            return
        card = ApprovalCard(call.session.id, call.tool, approval)
        question = Sentence("May I {action}?", action=approval.action)
        if call.approved:  # The first card may be the only one that says for whom this is.
            question = Sentence(
                "You allowed me to {action}. {question}", action=call.approved.action, question=question
            )
        raise store.asking(call, card, Sentence("{question}\n{detail}", question=question, detail=approval.detail))


def cancel_cards(tx: Transaction, event: TurnOver) -> None:
    """An Assignment's card belongs to its parked call. An Orchestrator's outlives the Turn."""
    if event.session.role != ORCHESTRATOR:
        for decision in store.in_state(tx, "pending", event.session):
            store.close(tx, decision, Outcome("cancelled"))


def mark_stopped_call(tx: Transaction, event: TurnOver) -> None:
    """An Assignment's allowed call runs inside its Turn, and so is stopped with it."""
    if event.session.role == ORCHESTRATOR or event.ending.outcome != "stopped":
        return
    sql = """
        SELECT kind, event ->> 'error' FROM session_events WHERE session_id = ?1 AND seq > (
            SELECT max(seq) FROM session_events WHERE session_id = ?1 AND kind = 'Response') ORDER BY seq"""
    step = [error or kind for kind, error in tx.rows(sql, (event.session.id,))]
    if ("CallParked", "CallStarted", OUTCOME_UNKNOWN.code) in zip(step, step[1:], step[2:], strict=False):
        for decision in [each for each in store.in_state(tx, "closed", event.session) if each.call != store.NO_CALL][
            -1:
        ]:
            store.close_as_stopped(tx, decision)
