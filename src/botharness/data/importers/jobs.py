"""A peer's jobs as schedules."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, TypeVar

from botharness.agent.schedules.cadence import Cadence
from botharness.core import time_zone
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten
from botharness.data.importers import settings
from botharness.data.importers.agent import Agent
from botharness.data.sharing.records import SharedSchedule, file_name

Job = TypeVar("Job")

_LONGEST_TITLE, _LONGEST_PROMPT = 120, 4000
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Schedule(Record, frozen=True):
    """As OpenClaw and nanobot store one."""

    kind: str
    at_ms: float = 0
    every_ms: float = 0
    expr: str = ""
    tz: str = ""

    def cadence(self, *, seconds_at: int) -> Cadence:
        if self.kind == "cron":
            return cron(self.expr, self.tz, seconds_at=seconds_at)
        return _at_milliseconds(self.at_ms) if self.kind == "at" else every(self.every_ms / 60_000)


def gather(agent: Agent, records: Iterable[Any], shape: type[Job], add_job: Callable[[Job], None]) -> None:
    """One job that cannot come over does not hold up the others."""
    for number, record in enumerate(records, 1):
        try:
            add_job(settings.shaped(record, shape, "It"))
            if record.get("enabled") is False:
                _note_turned_off(agent)
        except Refusal as refusal:
            name = record.get("name") if isinstance(record, dict) else None
            agent.skip(f"Schedule “{agent.without_secrets('a title', str(name or number))}”", refusal.sentence)


def add(agent: Agent, title: str, prompt: str, cadence: Cadence, *, model: str = "") -> None:
    title = shorten(one_line(agent.without_secrets("a title", title.strip() or prompt)), _LONGEST_TITLE)
    prompt = agent.without_secrets(f"the schedule “{title}”", prompt.replace("\r\n", "\n").strip())
    if len(prompt) > _LONGEST_PROMPT:
        agent.write(path := f"schedules/{len(agent.schedules) + 1}-{file_name(title, 'md')}", prompt)
        prompt = f"Read {path} in your Memory, and do as it says."
    agent.schedules.append(SharedSchedule(title, prompt, cadence))
    if model:
        agent.notes.append(
            Sentence("“{title}” ran on {model}. Here it follows the Bot's Model Plan.", title=title, model=model)
        )


def add_heartbeat(agent: Agent, checklist: str, minutes: float, *, is_on: bool = True) -> None:
    agent.write("HEARTBEAT.md", checklist)
    prompt = "Go through the open tasks in HEARTBEAT.md in your Memory. Speak only if something needs the Human."
    add(agent, "Heartbeat", prompt, every(minutes))
    if not is_on:
        _note_turned_off(agent)


def every(minutes: float) -> Cadence:
    if not 0 < minutes <= 10 * 366 * 24 * 60:
        raise unsupported(Sentence("Its interval is missing, or is over ten years."))
    return Cadence(every_minutes=minutes)


def _at_milliseconds(milliseconds: float) -> Cadence:
    try:
        return Cadence(at=datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat())
    except (ValueError, OverflowError, OSError) as error:
        raise unsupported(Sentence("Its time is not a date.")) from error


def cron(expression: str, zone: str, *, seconds_at: int) -> Cadence:
    """`seconds_at` is where this peer puts a sixth field. With no zone, a peer goes by its machine's."""
    fields = _NICKNAMES.get(expression.strip().lower(), expression).replace("?", "*").split()
    if len(fields) == 6 and not fields.pop(seconds_at).isdecimal():
        raise unsupported(Sentence("It runs more than once a minute, by a field for seconds."))
    if len(fields) == 5 and "*" not in (fields[2], fields[4]):
        # With both days given, the peers match either. Our cron does too, unless one of them starts with a star.
        fields[2], fields[4] = re.sub(r"^\*", "1-31", fields[2]), re.sub(r"^\*", "0-6", fields[4])
    return Cadence(cron=shorten(" ".join(fields), 500), time_zone=zone.strip() or time_zone.of_host())


def unsupported(why: str) -> Refusal:
    return Refusal("unsupported", why)


def runs_a_program() -> Refusal:
    return unsupported(
        Sentence("It runs a program, and no permission to do so is imported. Make it again, with a check.")
    )


def _note_turned_off(agent: Agent) -> None:
    """Of the schedule that was added last."""
    title, peer_name = agent.schedules[-1].title, agent.peer_name
    agent.notes.append(Sentence("“{title}” was turned off in {peer_name} too.", title=title, peer_name=peer_name))
