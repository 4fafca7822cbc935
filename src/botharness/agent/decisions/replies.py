"""Settles any card from a few typed words."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from botharness.agent.decisions import grant_requests, store
from botharness.agent.decisions.methods import Answers, QuestionAnswer, tool_approval_decide, user_question_answer
from botharness.agent.decisions.store import Decision, Outcome
from botharness.bots.access import folders, grants
from botharness.bots.access.folders import RemoteFolders
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import ApprovalCard, GrantRequestCard, Question, QuestionCard, SecretRequestCard
from botharness.chat.messaging.records import EventId
from botharness.core.errors import InvalidInput
from botharness.core.profile import Profile
from botharness.core.transaction import Transaction
from botharness.engine.files.addresses import Address

_VERDICTS: dict[str, Literal["allowed-once", "allowed-always-exact", "allowed-always-all", "rejected"]] = {
    "allow": "allowed-once",
    "always": "allowed-always-exact",
    "always all": "allowed-always-all",
    "reject": "rejected",
}


async def prepare(
    profile: Profile, remote: RemoteFolders, decision: Decision, reply: str
) -> Callable[[Transaction], object]:
    """Returns the command that does what the reply says. Until that runs, nothing has changed."""
    card, where = decision.card, (decision.channel_id, decision.message_id)
    verb, _, words = reply.strip().partition(" ")
    match card:
        case ApprovalCard() if verdict := _VERDICTS.get(reply.strip().lower()):
            return lambda tx: tool_approval_decide.function(tx, *where, verdict)
        case QuestionCard() if verb == "answer":
            answers = _answers(card, words)
            return lambda tx: user_question_answer.function(tx, *where, answers)
        case GrantRequestCard() | SecretRequestCard() if verb == "reject" and not words:
            return lambda tx: grant_requests.answer(tx, store.get(tx, decision.message_id), None)
        case GrantRequestCard() if verb in ("allow", "read") and (path := words or card.path):
            folder = await folders.grantable(profile, remote, path)
            if not words and str(folder) != card.path:
                raise InvalidInput(f"{card.path} now leads to {folder}, so nothing was granted.")
            return partial(_grant, message_id=decision.message_id, folder=folder, writable=verb == "allow")
    raise InvalidInput("Nothing was decided. Reply in one of the ways that the card gives, with no other words.")


def _grant(tx: Transaction, message_id: EventId, folder: Address, writable: bool) -> None:
    decision = store.get(tx, message_id)
    if store.is_open(decision, Outcome("granted", [str(folder)])):
        grant = grants.create(tx, Slug(decision.session.owner), folder, writable=writable)
        grant_requests.answer(tx, store.get(tx, message_id), grant)


def _answers(card: QuestionCard, words: str) -> Answers:
    lines = [words] if len(card.questions) == 1 else [line for line in words.splitlines() if line.strip()]
    if len(lines) != len(card.questions):
        raise InvalidInput(f"Give {len(card.questions)} lines, one for each question.")
    return Answers(list(map(_reply_to, card.questions, lines)))


def _reply_to(question: Question, line: str) -> QuestionAnswer:
    numbered = {str(number): option for number, option in enumerate(question.options, start=1)}
    picks = re.split(r"[\s,，]+", line.strip())
    if set(picks) <= set(numbered):
        return QuestionAnswer(question.id, selected=tuple(numbered[pick] for pick in picks))
    return QuestionAnswer(question.id, custom=line)
