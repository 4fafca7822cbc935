"""A way on when a provider refuses something in the history, as a content filter does, on every request."""

from collections.abc import Iterator

import msgspec

from botharness.engine.sessions.history import History
from botharness.engine.sessions.log import Prompt
from botharness.engine.sessions.markup import tagged
from botharness.models.interface import Message, Reply, ToolMessage, UserMessage

_WITHHELD = "Something here was left out, because the model's provider refused it. Tell the Human."


def prompts_without_refused(history: History) -> Iterator[Prompt]:
    """Prompts that leave out ever more of what an earlier Turn was refused with. Use the first that is accepted."""
    if not (history.prompt and history.refused):
        return
    old, new = history.messages[bool(history.prompt.recap) : history.refused], history.messages[history.refused :]
    accepted = max((position + 1 for position, message in enumerate(old) if isinstance(message, Reply)), default=0)
    yield msgspec.structs.replace(
        history.prompt, trimmed=False, carried=[*old[:accepted], *map(_blank, old[accepted:]), *new]
    )
    if accepted or history.prompt.recap:
        yield msgspec.structs.replace(history.prompt, trimmed=True, summary="", recap=_WITHHELD, carried=new)


def _blank(message: Message) -> Message:
    if isinstance(message, ToolMessage):
        return ToolMessage(message.call_id, _WITHHELD)
    return UserMessage(tagged("host-note", _WITHHELD))
