"""An approval or a question, as the owner sees it in a chat app."""

from typing import NamedTuple

from botharness.agent.decisions.store import Decision
from botharness.chat.messaging.cards import ApprovalCard, QuestionCard
from botharness.core.text import shorten
from botharness.im.adapter import Button
from botharness.im.outbox import Intent

_LONGEST = 2200
_IN_THE_WEB_APP = "Answer this in the BotHarness web app."
_SETTLED = {"allowed": "Allowed.", "rejected": "Rejected.", "cancelled": "No longer needed."}


class Shown(NamedTuple):
    text: str
    buttons: list[Button]


def code_of(intent: Intent) -> str:
    """Typed with an answer, so that it cannot land on a card that came a moment later."""
    return intent.id[:4]


def is_answerable(decision: Decision) -> bool:
    """Nobody is asked to allow what a chat app would cut short or draw differently from how a program reads it."""
    card, text = decision.card, _body(decision)
    if isinstance(card, ApprovalCard) and not text.replace("\n", "").replace("\t", "").isprintable():
        return False
    return isinstance(card, ApprovalCard | QuestionCard) and len(text) <= _LONGEST


def shown(intent: Intent, decision: Decision, *, with_buttons: bool) -> Shown:
    card, code, body = decision.card, code_of(intent), shorten(_body(decision), _LONGEST)
    if not is_answerable(decision):
        return Shown(f"{body}\n\n{_IN_THE_WEB_APP}", [])
    if isinstance(card, QuestionCard):
        first, *others = card.questions
        options = first.options if with_buttons and not others and not first.multi_select else []
        buttons = [Button(shorten(option, 60), f"{intent.id} {n}") for n, option in enumerate(options, start=1)]
        each = ", then one line for each question" if others else " and your answer"
        return Shown(f'{body}\n\nTo type an answer, send "answer {code}"{each}.', buttons)
    allow, reject = Button("Allow once", f"{intent.id} allow", "primary"), Button("Reject", f"{intent.id} reject")
    # Also beside buttons, which do nothing in an app that is not subscribed to their presses.
    return Shown(
        f'{body}\n\nTo type an answer, send "allow {code}" or "reject {code}".', [allow, reject] * with_buttons
    )


def verdict(decision: Decision) -> str:
    answers = shorten("; ".join(decision.outcome.answers or ()), 200)
    return _SETTLED.get(decision.outcome.status.split("-")[0], f"Answered: {answers}")


def settled(decision: Decision) -> str:
    return f"{shorten(_body(decision), _LONGEST)}\n\n{verdict(decision)}"


def _body(decision: Decision) -> str:
    if not isinstance(decision.card, QuestionCard):
        return decision.summary
    return "\n\n".join(
        "\n".join((each.question, *(f"{n}. {option}" for n, option in enumerate(each.options, start=1))))
        for each in decision.card.questions
    )
