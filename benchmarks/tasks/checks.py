"""What a task is, what it left behind, and the checks between the two."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

#: Enough firings to tell weekdays from every day.
_FIRINGS = 10
_SLACK = timedelta(minutes=1)


class Reminder(NamedTuple):
    """A schedule from any agent's store, with one of `at`, `every` and `cron`."""

    text: str
    at: datetime | None = None
    every: timedelta | None = None
    cron: str | None = None
    zone: str | None = None

    def firings(self, after):
        if self.every:
            return [after + self.every * step for step in range(1, _FIRINGS + 1)]
        if self.cron:
            try:
                return list(islice(CronSim(self.cron, after.astimezone(ZoneInfo(self.zone or "UTC"))), _FIRINGS))
            except CronSimError:
                return []
        return [self.at.replace(tzinfo=self.at.tzinfo or UTC)]

    def __str__(self):
        return f"{self.text!r}: {self.cron or self.every or self.at}"


@dataclass
class Outcome:
    started: datetime
    ended: datetime
    #: All that reached the person after their last message.
    answer: str = ""
    #: The working folder, by relative path.
    files: dict[str, str] = field(default_factory=dict)
    #: The lines that were added to the agent's lasting memory.
    memory: str = ""
    reminders: list[Reminder] = field(default_factory=list)


class Check(NamedTuple):
    wanted: str
    holds: Callable[[Outcome], bool]
    #: The file that it asks to change.
    path: str | None = None
    is_reminder: bool = False


@dataclass(frozen=True)
class Task:
    id: str
    messages: tuple[str, ...]
    checks: tuple[Check, ...]
    #: The working folder at the start.
    files: dict[str, str]

    @property
    def kind(self):
        return self.id.partition("-")[0]

    def faults(self, outcome):
        """What was wanted and is missing. The task is done if nothing is."""
        answer = re.sub(r"<(tool_call|think)>.*?(</\1>|$)", "", outcome.answer, flags=re.DOTALL)
        for message in self.messages:
            answer = answer.replace(message, "")
        judged = Outcome(**vars(outcome) | {"answer": answer})
        faults = [check.wanted for check in self.checks if not check.holds(judged)]
        spared = self.files.keys() - {check.path for check in self.checks}
        faults += [f"{path} left alone" for path in sorted(spared) if outcome.files.get(path) != self.files[path]]
        if len(outcome.reminders) > sum(check.is_reminder for check in self.checks):
            faults.append("no reminder but those asked for")
        return faults


def tasks_on(files, *rows):
    """A row is an id, which begins with the task's kind, then the person's messages, then the checks."""
    return [
        Task(id, tuple(x for x in rest if isinstance(x, str)), tuple(x for x in rest if isinstance(x, Check)), files)
        for id, *rest in rows
    ]


def says(*phrases, never=()):
    return Check(f"an answer with {_list(phrases, never)}", lambda outcome: _has(outcome.answer, phrases, never))


def remembers(*phrases):
    return Check(f"a memory with {_list(phrases)}", lambda outcome: _has(outcome.memory, phrases))


def file_has(path, *phrases, never=()):
    def holds(outcome):
        return path in outcome.files and _has(outcome.files[path], phrases, never)

    return Check(f"{path} with {_list(phrases, never)}", holds, path)


def file_is(path, text):
    """But for blank lines, and spaces at either end of a line."""
    return Check(f"{path} as {text!r}", lambda outcome: _lines(outcome.files.get(path, "")) == _lines(text), path)


def file_gone(path):
    return Check(f"no {path}", lambda outcome: path not in outcome.files, path)


def reminds_in(subject, **delay):
    wait = timedelta(**delay)
    return _reminder(
        f"{subject} in {wait}",
        subject,
        lambda firings, outcome: (
            _is_once(firings) and outcome.started + wait - _SLACK <= firings[0] <= outcome.ended + wait + _SLACK
        ),
    )


def reminds_at(subject, cron, *, from_day=0):
    """Once, at the first time that `cron` matches. With `from_day=1`, the first from tomorrow on."""

    def is_on_time(firings, outcome):
        midnight = outcome.started.replace(hour=0, minute=0, second=0) + timedelta(days=from_day)
        return _is_once(firings) and abs(firings[0] - next(CronSim(cron, max(outcome.started, midnight)))) < _SLACK

    return _reminder(f"{subject} once at {cron}", subject, is_on_time)


def reminds_on(subject, cron):
    wanted = Reminder(subject, cron=cron)
    return _reminder(f"{subject} at {cron}", subject, lambda firings, outcome: firings == wanted.firings(outcome.ended))


def reminds_every(subject, **period):
    gap = timedelta(**period)
    return _reminder(
        f"{subject} every {gap}", subject, lambda firings, _: {b - a for a, b in pairwise(firings)} == {gap}
    )


def _reminder(wanted, subject, is_on_time):
    def holds(outcome):
        fitting = (each for each in outcome.reminders if _has(each.text, [subject]))
        return any(is_on_time(each.firings(outcome.ended), outcome) for each in fitting)

    return Check(f"a reminder of {wanted}", holds, is_reminder=True)


def _is_once(firings):
    """Cron's way to name one date comes round again a year later."""
    return bool(firings) and all(later - firings[0] >= timedelta(days=365) for later in firings[1:])


def _has(text, phrases, never=()):
    """A phrase is spellings between `|`. One that ends in `*` is the start of a word."""
    plain = _plain(text)

    def occurs(phrase):
        return any(re.search(_pattern(spelling), plain) for spelling in phrase.split("|"))

    return all(map(occurs, phrases)) and not any(map(occurs, never))


def _pattern(spelling):
    """Whole words and whole numbers only, except in Chinese, which has no spaces."""
    word = _plain(spelling).removesuffix("*")

    def edge(character, by_digit, by_letter):
        return by_digit if character.isdigit() else by_letter if character.isascii() and character.isalpha() else ""

    start = edge(word[0], r"(?<!\d)(?<!\d\.)", r"(?<![a-z])")
    end = "" if spelling.endswith("*") else edge(word[-1], r"(?!\d|\.\d*[1-9])", r"(?![a-z])")
    return start + re.escape(word).replace(r"\ ", r"\s*") + end


def _plain(text):
    """Without case, full-width forms, curly apostrophes, and the commas in 1,000."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


def _lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def _list(phrases, never=()):
    return ", ".join([*phrases, *(f"not {phrase}" for phrase in never)])
