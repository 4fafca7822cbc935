"""A card, as the owner sees it in a chat app."""

from typing import NamedTuple

from botharness.agent.decisions.store import Decision
from botharness.chat.messaging import card_text
from botharness.core.text import shorten
from botharness.im.adapter import Button
from botharness.im.outbox import Intent

#: Buttons go under one message. A longer card is sent in parts, and answered by typing.
_LONGEST_WITH_BUTTONS, _LONGEST = 2000, 20_000
_SETTLED = {"allowed": "Allowed.", "rejected": "Rejected.", "cancelled": "No longer needed."}


class Shown(NamedTuple):
    text: str
    buttons: list[Button]


def is_shown_whole(decision: Decision) -> bool:
    return len(_body(decision)) <= _LONGEST


def shown(intent: Intent, decision: Decision, *, with_buttons: bool) -> Shown:
    code, body = card_text.code_of(intent.id), _body(decision)
    if not is_shown_whole(decision):
        advice = f'The rest is too long for a chat. Answer in the BotHarness web app, or send "reject {code}".'
        return Shown(f"{shorten(body, _LONGEST_WITH_BUTTONS)}\n\n{advice}", [])
    buttons = [
        Button(label, f"{intent.id} {reply.removeprefix('answer ')}", "primary" if reply == "allow" else "plain")
        for label, reply in card_text.choices(decision.card)
        if with_buttons and len(body) <= _LONGEST_WITH_BUTTONS
    ]
    # The hint is also beside buttons, which do nothing in an app that is not subscribed to their presses.
    return Shown(f"{body}\n\n{card_text.hint(decision.card, code)}", buttons)


def verdict(decision: Decision) -> str:
    status, answers = decision.outcome.status, shorten("; ".join(decision.outcome.answers or ()), 200)
    return _SETTLED.get(status.split("-")[0], f"{status.title()}: {answers}")


def settled(decision: Decision) -> str:
    return f"{shorten(_body(decision), _LONGEST_WITH_BUTTONS)}\n\n{verdict(decision)}"


def _body(decision: Decision) -> str:
    return card_text.body(decision.card, decision.summary)
