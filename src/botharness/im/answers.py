"""The owner's answers to cards. They count only from the paired owner, in the private chat that the card went to."""

import re

from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.methods import Answers, QuestionAnswer, tool_approval_decide, user_question_answer
from botharness.agent.decisions.store import Decision
from botharness.chat.messaging.cards import Question, QuestionCard
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.transaction import Transaction
from botharness.im import cards, grants, notices, outbox
from botharness.im.events import Destination, Posted, Pressed
from botharness.im.grants import ServiceGrant
from botharness.im.identities import Identity
from botharness.im.outbox import Intent

_TYPED = re.compile(r"\s*(allow|reject|answer)\s+([a-z2-7]{4})(?![a-z0-9])[\s:：,.]*(.*)", re.IGNORECASE | re.DOTALL)


def pressed(tx: Transaction, identity: Identity, press: Pressed) -> None:
    grant = grants.for_chat(tx, identity, press.chat_id)
    if not (grant and grant.is_owners_own and press.sender.id == grant.person_id):
        return
    intent_id, _, choice = press.value.partition(" ")
    if intent := outbox.card_starting(tx, grant, intent_id):
        _answer(tx, grant, intent, choice, Destination(grant.chat.id), confirm=False)


def typed(tx: Transaction, grant: ServiceGrant, message: Posted) -> bool:
    """Whether the message was an answer, and so is not for the Inbox."""
    if not grant.is_owners_own or not (command := _TYPED.fullmatch(message.text)):
        return False
    if not (intent := outbox.card_starting(tx, grant, command[2].lower())):
        return False
    choice = command[3] if command[1].lower() == "answer" else f"{command[1].lower()} {command[3]}".strip()
    _answer(tx, grant, intent, choice, Destination(grant.chat.id, message.thread_id, message.message_id), confirm=True)
    return True


def _answer(
    tx: Transaction, grant: ServiceGrant, intent: Intent, choice: str, route: Destination, *, confirm: bool
) -> None:
    assert intent.event_id
    try:
        with tx.atomic():
            _decide(tx, decisions.get(tx, intent.event_id), choice)
    except Refusal as refusal:
        notices.say(tx, grant, route, refusal.message)
        return
    if confirm:
        notices.say(tx, grant, route, cards.verdict(decisions.get(tx, intent.event_id)))


def _decide(tx: Transaction, decision: Decision, choice: str) -> None:
    card, where = decision.card, (decision.channel_id, decision.message_id)
    if not cards.is_answerable(decision):
        raise InvalidInput("That one can only be answered in the web app.")
    if isinstance(card, QuestionCard):
        lines = [choice] if len(card.questions) == 1 else [line for line in choice.splitlines() if line.strip()]
        if len(lines) != len(card.questions):
            raise InvalidInput(f"Give {len(card.questions)} lines, one for each question.")
        user_question_answer.function(tx, *where, Answers(list(map(_reply_to, card.questions, lines))))
    elif choice in ("allow", "reject"):
        tool_approval_decide.function(tx, *where, "allowed-once" if choice == "allow" else "rejected")
    else:
        raise InvalidInput('Nothing was decided. Send only "allow" or "reject", and the code.')


def _reply_to(question: Question, line: str) -> QuestionAnswer:
    numbered = {str(number): option for number, option in enumerate(question.options, start=1)}
    picks = re.split(r"[\s,，]+", line.strip())
    if set(picks) <= set(numbered):
        return QuestionAnswer(question.id, selected=tuple(numbered[pick] for pick in picks))
    return QuestionAnswer(question.id, custom=line)
