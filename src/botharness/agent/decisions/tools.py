from typing import Annotated, NoReturn

import msgspec
from msgspec import Meta

from botharness.agent.decisions import store
from botharness.chat.messaging.cards import Question, QuestionCard
from botharness.core.guest_use import Harmless
from botharness.core.secrets import Secrets
from botharness.core.tool import tool
from botharness.engine.sessions.toolbox import ToolCall


class Asked(msgspec.Struct, frozen=True):
    question: Annotated[str, Meta(min_length=1, max_length=4000)]
    options: Annotated[list[Annotated[str, Meta(min_length=1, max_length=300)]], Meta(max_length=12)] = []
    multi_select: bool = False


@tool(family="people", guests=Harmless)
def ask_user_question(
    call: ToolCall, secrets: Secrets, /, questions: Annotated[list[Asked], Meta(min_length=1, max_length=6)]
) -> NoReturn:
    """Put a card of questions to the Human, who may pick among the options or write an answer."""
    shown = [
        Question(
            id=f"q{number}",
            question=secrets.redact(asked.question),
            options=list(dict.fromkeys(map(secrets.redact, asked.options))),
            multi_select=asked.multi_select,
        )
        for number, asked in enumerate(questions, start=1)
    ]
    raise store.asking(call, QuestionCard(call.session.id, shown), "\n".join(each.question for each in shown))
