"""A card, as the owner sees it in a chat app."""

from typing import NamedTuple

from botharness.agent.decisions.store import Decision
from botharness.chat.messaging import card_text, places
from botharness.chat.messaging.cards import SecretRequestCard
from botharness.core.text import shorten
from botharness.im.adapter import Button
from botharness.im.outbox import Intent

#: Buttons go under one message. A longer card is sent in parts, or past the second limit as a file, and is answered
#: by typing.
_LONGEST_WITH_BUTTONS, _LONGEST = 2000, 20_000
FILE_NAME = "card.txt"
_SETTLED = {"allowed": "Allowed.", "rejected": "Rejected.", "cancelled": "No longer needed."}


class Shown(NamedTuple):
    text: str
    buttons: list[Button]
    #: All of a card that `text` cuts short.
    whole: str | None = None


def link_to(decision: Decision, origin: str | None) -> str | None:
    """Markdown, for the one card whose answer must not be typed in a chat."""
    if not (origin and isinstance(decision.card, SecretRequestCard)):
        return None
    return f"[Enter it in the web app]({origin}/{places.of_message(decision.channel_id, decision.message_id)})"


def shown(intent: Intent, decision: Decision, *, with_buttons: bool) -> Shown:
    body, hint = _body(decision), card_text.hint(decision.card, card_text.code_of(intent.id))
    if len(body) > _LONGEST:
        advice = f"This is only the start. Read all of it in {FILE_NAME} before you answer."
        return Shown(f"{shorten(body, _LONGEST_WITH_BUTTONS)}\n\n{advice} {hint}", [], body)
    buttons = [
        Button(label, f"{intent.id} {reply.removeprefix('answer ')}", "primary" if reply == "allow" else "plain")
        for label, reply in card_text.choices(decision.card)
        if with_buttons and len(body) <= _LONGEST_WITH_BUTTONS
    ]
    # The hint is also beside buttons, which do nothing in an app that is not subscribed to their presses.
    return Shown(f"{body}\n\n{hint}", buttons)


def verdict(decision: Decision) -> str:
    status, answers = decision.outcome.status, shorten("; ".join(decision.outcome.answers or ()), 200)
    return _SETTLED.get(status.split("-")[0], f"{status.title()}: {answers}")


def settled(decision: Decision) -> str:
    return f"{shorten(_body(decision), _LONGEST_WITH_BUTTONS)}\n\n{verdict(decision)}"


def _body(decision: Decision) -> str:
    return card_text.body(decision.card, decision.summary)
