"""A card where there is only text, as in a terminal or a chat app: how it reads, and what to type in reply."""

import re
from typing import NamedTuple

from botharness.chat.messaging.cards import (
    ApprovalCard,
    DecisionCard,
    GrantRequestCard,
    QuestionCard,
    SecretRequestCard,
)
from botharness.core.regex import lazy_regex
from botharness.core.text import one_line, shorten

_TYPED = lazy_regex(
    r"\s*(allow|always|read|reject|answer)\s+([a-z2-7]{4,})(?![a-z0-9])\.*[\s:：,]*(.*)", re.IGNORECASE | re.DOTALL
)


class Typed(NamedTuple):
    #: The start of an id, so that a reply cannot land on a card that came a moment later.
    code: str
    #: Without the code, as `decisionReply` takes it.
    reply: str


class Choice(NamedTuple):
    label: str
    reply: str


def code_of(an_id: str) -> str:
    return an_id[:4]


def parse(text: str) -> Typed | None:
    found = _TYPED.fullmatch(text)
    return Typed(found[2].lower(), f"{found[1].lower()} {found[3]}".strip()) if found else None


def to_type(reply: str, code: str) -> str:
    verb, _, words = reply.partition(" ")
    return f"{verb} {code} {words}".rstrip()


def body(card: DecisionCard, summary: str) -> str:
    """What is to be allowed has its invisible characters spelled out, so that it reads as a program would read it."""
    if isinstance(card, QuestionCard):
        return "\n\n".join(
            "\n".join((each.question, *(f"{n}. {option}" for n, option in enumerate(each.options, start=1))))
            for each in card.questions
        )
    is_everything = isinstance(card, GrantRequestCard) and card.holds_home
    warning = "That folder holds your whole home folder, with any keys and passwords in it.\n" * is_everything
    return warning + "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in summary)


def choices(card: DecisionCard) -> list[Choice]:
    """The replies that need no more words."""
    if isinstance(card, QuestionCard):
        first, *others = card.questions
        options = () if others or first.multi_select else first.options
        return [Choice(shorten(option, 60), f"answer {n}") for n, option in enumerate(options, start=1)]
    if isinstance(card, ApprovalCard):
        always = [] if card.approval.once_only else [Choice("Always allow this", "always")]
        return [Choice("Allow once", "allow"), *always, Choice("Reject", "reject")]
    if isinstance(card, SecretRequestCard):
        return [Choice("Reject", "reject")]
    grants = [Choice("Allow changes", "allow"), Choice("Read only", "read")]
    return [*grants[: 0 if not card.path else 1 if card.for_writing else 2], Choice("Reject", "reject")]


def hint(card: DecisionCard, code: str) -> str:
    if isinstance(card, QuestionCard):
        each = ", then one line for each question" if len(card.questions) > 1 else " and your answer"
        return f'To type an answer, send "answer {code}"{each}.'
    if isinstance(card, SecretRequestCard):
        return f'Never type a secret here. Save it in the web app or with `botharness secret`, or send "reject {code}".'
    typed = [f'"{to_type(each.reply, code)}"' for each in choices(card)]
    if isinstance(card, GrantRequestCard) and not card.path:
        typed = [f'"allow {code} /the/folder"', f'"read {code} /the/folder" for read-only', *typed]
    line = f"To type an answer, send {', '.join(typed[:-1])} or {typed[-1]}."
    if isinstance(card, ApprovalCard) and not card.approval.once_only:
        line += f' "always {code} all" always allows {shorten(one_line(card.approval.scope_label), 200)}.'
    return line
