"""One contestant on one task, from a new home to the verdict."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from benchmarks.kit import scratch
from benchmarks.tasks import transcript
from benchmarks.tasks.checks import Outcome
from benchmarks.tasks.meter import Meter
from benchmarks.tasks.sandbox import Sandbox


@dataclass
class Result:
    task: str
    done: bool
    faults: list[str]
    calls: int
    tokens: int
    cached_tokens: int
    cards: int
    seconds: float
    #: The limit that it ran into: `calls` or `time`.
    limit: str | None


async def attempt(entrant, task, model, limits):
    """Returns the `Result`, its transcript, and the requests as the model got them."""
    meter, began = Meter(model, limits), time.monotonic()
    with scratch() as root:
        box = Sandbox(root)
        for path, text in task.files.items():
            (box.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (box.folder / path).write_text(text, encoding="utf-8")
            (box.folder / path).chmod(0o755 if text.startswith("#!") else 0o644)
        entrant.enter(box, model.name)
        async with meter.serving(box.model_socket), entrant.running():
            outcome, is_late = await _converse(entrant, task, limits.seconds)
    faults, calls = task.faults(outcome), meter.calls
    result = Result(
        task=task.id,
        done=not faults,
        faults=faults,
        calls=len(calls),
        tokens=sum(call.prompt_tokens + call.output_tokens for call in calls),
        cached_tokens=sum(call.cached_tokens for call in calls),
        cards=entrant.cards,
        seconds=round(time.monotonic() - began, 1),
        limit="time" if is_late else "calls" if meter.was_capped else None,
    )
    return result, transcript.render(task, calls, outcome, faults), [call.request for call in calls]


async def _converse(entrant, task, seconds):
    conversation = await entrant.new_conversation()
    known, started, answer = set(entrant.memory()), datetime.now(UTC), ""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds) as patience:
            for message in task.messages:
                answer = ""
                async for text in entrant.turn(conversation, message):
                    answer += text
    memory = "\n".join(line for line in entrant.memory() if line not in known)
    outcome = Outcome(started, datetime.now(UTC), answer, entrant.working_files(), memory, await entrant.reminders())
    return outcome, patience.expired()
