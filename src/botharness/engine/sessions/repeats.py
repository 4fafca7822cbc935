"""Notices a model that is going round in circles."""

from collections import Counter

from botharness.core.sentences import Sentence
from botharness.engine.sessions.history import Step
from botharness.engine.sessions.log import TurnEnded

_MAX_SAME_FAILURE = 3
_MAX_STALE_STEPS = 9


def going_nowhere(steps: list[Step]) -> TurnEnded | None:
    if name := _repeated(steps):
        return TurnEnded(
            "failed",
            "repeated-call",
            Sentence("The model kept repeating the same {name} call to no effect.", name=name),
        )
    return None


def _repeated(steps: list[Step]) -> str | None:
    """The tool's name, if the latest steps only repeat earlier calls and get the same results."""
    seen: set[tuple[str, str, str]] = set()
    stale_steps = 0
    failed_again: Counter[tuple[str, str, str]] = Counter()
    for step in steps:
        results = zip(step.reply.calls, step.results, strict=True)
        failed = {(call.name, call.arguments, result.content): result.error for call, result in results}
        if seen.issuperset(failed):
            stale_steps += 1
            failed_again.update(exchange for exchange, error in failed.items() if error)
        else:
            seen.update(failed)
            stale_steps = 0
            failed_again.clear()
    for (name, _, _), times in failed_again.items():
        if times + 1 >= _MAX_SAME_FAILURE:
            return name
    return steps[-1].reply.calls[0].name if stale_steps >= _MAX_STALE_STEPS else None
