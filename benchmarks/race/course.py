"""The one driver: every contestant takes the same turns, and is timed by the same clock."""

import asyncio
import itertools
import sys
import time
import traceback
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from benchmarks.kit import PAUSE_SECONDS, mebibytes
from benchmarks.race import model as scripted
from benchmarks.race.contestant import PATIENCE_SECONDS

#: How long a contestant has, after a kill and a restart, to take up the message by itself.
RECOVERY_SECONDS = 50


@dataclass(frozen=True)
class Plan:
    restarts: int = 3
    #: Timed turns for each kind of reply, and the pause before each.
    samples: int = 20
    pause_seconds: float = PAUSE_SECONDS
    #: Turns of the long conversation before its timed ones.
    history: int = 200
    conversations: int = 20
    turns_each: int = 5
    rounds: int = 3
    #: From a reply until memory is read, so that a collector has had its chance.
    idle_seconds: float = 5
    #: Of `PARTS`. The kill cannot be shortened, only left out: a slow recovery would pass for none.
    skipped: frozenset[str] = frozenset()


PARTS = ("fresh", "long", "at-once", "five-calls", "restarts", "kill")
FULL = Plan()
SHORT = Plan(restarts=1, samples=3, history=10, turns_each=1, rounds=1, idle_seconds=1, skipped=frozenset({"kill"}))


class Reply(NamedTuple):
    """Seconds from the start of the send."""

    until_text: float | None = None
    until_over: float | None = None


@dataclass
class Figures:
    """None is for what was skipped."""

    memory_first_run: float
    first_request: int
    ready: float | None = None
    first_reply: float | None = None
    memory_restarted: float | None = None
    fresh: Reply = field(default_factory=Reply)
    long: Reply = field(default_factory=Reply)
    turns_a_second: float | None = None
    #: Only ours is timed, since the peers' tools have no sandbox and no undo by default.
    five_calls: float | None = None
    after_kill: str | None = None


async def race(plans, folder):
    """Takes each contestant's `Plan`, and returns its `Figures`."""
    courses = [Course(contestant, plan, folder / str(lane)) for lane, (contestant, plan) in enumerate(plans.items())]
    figures = {}
    for course in courses:
        started = time.perf_counter()
        figures[course.contestant] = await course.measure()
        print(f"Timed {course.contestant.name} in {time.perf_counter() - started:.0f} s", file=sys.stderr)
    if courses := [course for course in courses if "kill" not in course.plan.skipped]:
        # Together, since it is mostly waiting and nothing in it is timed.
        print("Killing each in the middle of a turn", file=sys.stderr)
        fates = await asyncio.gather(*(course.after_kill() for course in courses), return_exceptions=True)
        for course, fate in zip(courses, fates, strict=True):
            if isinstance(fate, BaseException):  # It must not cost the minutes of timing before it.
                traceback.print_exception(fate)
                fate = "unknown: the trial failed"
            figures[course.contestant].after_kill = fate
    return figures


class Course:
    def __init__(self, contestant, plan, folder):
        self.contestant, self.plan, self.folder = contestant, plan, folder
        self._numbers = itertools.count(1)

    async def measure(self):
        contestant, skipped = self.contestant, self.plan.skipped
        async with scripted.serving(contestant.route) as model:
            # Fills the page cache, and compiles any bytecode that the install did not.
            contestant.move_in(self.folder / "warm", model.url)
            async with contestant.running():
                await self._reply(await contestant.new_conversation())

            contestant.move_in(self.folder / "home", model.url)
            async with contestant.running():
                first, number = await contestant.new_conversation(), next(self._numbers)
                await self._reply(first, number)
                figures = Figures(await self._idle_memory(), (await model.sizes(number))[0])
                if "fresh" not in skipped:
                    figures.fresh = await self._fresh()
                if "long" not in skipped:
                    figures.long = await self._long()
                if "at-once" not in skipped:
                    figures.turns_a_second = median([await self._at_once() for _ in range(self.plan.rounds)])
                if "five-calls" not in skipped and not contestant.is_peer:
                    figures.five_calls = await self._five_calls(model)
            if "restarts" not in skipped:
                runs = [await self._restart(first, is_last=left == 1) for left in range(self.plan.restarts, 0, -1)]
                figures.ready, figures.first_reply = _medians([run[:2] for run in runs])
                figures.memory_restarted = runs[-1][2]
        return figures

    async def after_kill(self):
        """What became of a message whose model request was open, as the history of the next request shows it."""
        contestant, number = self.contestant, 2
        async with scripted.serving(contestant.route) as model:

            async def until_asked(question, times=1):
                while len(await model.sizes(question)) < times:  # noqa: ASYNC110 (the model is another process)
                    await asyncio.sleep(0.05)

            @asynccontextmanager
            async def in_flight(question):
                """Waits on the model and not on the reply, which a busy contestant may deliver by another way."""
                turn = asyncio.create_task(self._reply(conversation, question))
                try:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        await until_asked(question)
                    yield
                finally:
                    turn.cancel()
                    await asyncio.gather(turn, return_exceptions=True)

            contestant.move_in(self.folder / "kill", model.url)
            async with contestant.running():
                conversation = await contestant.new_conversation()
                await self._reply(conversation, number - 1)
                await model.hold(number)
                async with in_flight(number):
                    await asyncio.sleep(min(1, self.plan.idle_seconds))
                    contestant.kill()
                await contestant.process.wait()
            await model.hold(None)
            asked = len(await model.sizes(number))

            async with contestant.running():
                with suppress(TimeoutError):
                    async with asyncio.timeout(RECOVERY_SECONDS):
                        await until_asked(number, asked + 1)
                await asyncio.sleep(self.plan.idle_seconds)
                await contestant.open(conversation)
                async with in_flight(number + 1):
                    history = await model.latest_request()
        if scripted.answer(number) in history:
            return "answered"
        if scripted.question(number) not in history:
            return "lost"
        return "kept, marked as interrupted" if contestant.reports_interruption else "kept, unanswered"

    async def _reply(self, conversation, number=None):
        """One turn, which counts only if the answer to this very question arrives."""
        number = number or next(self._numbers)
        text, until_text, started = "", None, time.perf_counter()
        async with asyncio.timeout(PATIENCE_SECONDS):
            async for piece in self.contestant.turn(conversation, scripted.question(number)):
                text += piece
                if until_text is None and scripted.answer(number) in text:
                    until_text = time.perf_counter() - started
        assert until_text, f"{self.contestant.name} ended a turn with {text!r}, and not with answer {number}."
        return Reply(until_text, time.perf_counter() - started)

    async def _paced(self, conversation):
        await asyncio.sleep(self.plan.pause_seconds)
        return await self._reply(conversation)

    async def _fresh(self):
        replies = [await self._paced(await self.contestant.new_conversation()) for _ in range(self.plan.samples)]
        return Reply(*_medians(replies))

    async def _long(self):
        conversation = await self.contestant.new_conversation()
        await self._turns(conversation, self.plan.history)
        return Reply(*_medians([await self._paced(conversation) for _ in range(self.plan.samples)]))

    async def _at_once(self):
        conversations = [await self.contestant.new_conversation() for _ in range(self.plan.conversations)]
        await asyncio.sleep(self.plan.pause_seconds)
        started = time.perf_counter()
        await asyncio.gather(*(self._turns(conversation, self.plan.turns_each) for conversation in conversations))
        return len(conversations) * self.plan.turns_each / (time.perf_counter() - started)

    async def _five_calls(self, model):
        """In a granted folder, with a request for each call. It counts only if the work is done and can be undone."""
        conversation, folder, times = await self.contestant.new_conversation(), self.folder / "granted", []
        folder.mkdir()
        await self.contestant.grant(conversation, folder)
        for sample in range(self.plan.samples):
            draft, final = folder / f"draft-{sample}.md", folder / f"final-{sample}.md"
            calls = {
                "write": {"path": str(draft), "content": "reviews: one\nnotes: due\n"},
                "edit": {"path": str(draft), "old": "one", "new": "two"},
                "bash": {"command": f"sort {draft.name} > {final.name}", "workdir": str(folder)},
                "grep": {"pattern": "reviews", "path": str(folder)},
                "read": {"path": str(final)},
            }
            await model.plan_calls([(f"call_{sample}_{name}", name, arguments) for name, arguments in calls.items()])
            times.append((await self._paced(conversation)).until_over)
            assert final.read_text() == "notes: due\nreviews: two\n"
        assert await self.contestant.changes_to_undo(conversation) == self.plan.samples
        return median(times)

    async def _turns(self, conversation, count):
        for _ in range(count):
            await self._reply(conversation)

    async def _restart(self, conversation, *, is_last):
        started = time.perf_counter()
        async with self.contestant.running():
            ready = time.perf_counter() - started
            await self.contestant.open(conversation)
            await self._reply(conversation)
            return ready, time.perf_counter() - started, await self._idle_memory() if is_last else None

    async def _idle_memory(self):
        await asyncio.sleep(self.plan.idle_seconds)
        return mebibytes(self.contestant.process.pid)


def _medians(rows):
    return [median(column) for column in zip(*rows, strict=True)]
