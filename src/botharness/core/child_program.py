"""Runs a heavy library in a child process, which starts with the first request and ends when idle.

Requests and replies are lines of JSON. The Host holds a `ChildProgram`, and the module that it names calls `serve`.
"""

import asyncio
import os
import re
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec

from botharness.core.records import Record
from botharness.core.tasks import Tasks

T = TypeVar("T")

_LONGEST_REPLY_BYTES = 16 * 1024 * 1024
_EXIT_SECONDS = 2
_INHERITED = re.compile(
    r"PATH|HOME|TMPDIR|LANG|DO_NOT_TRACK|PYTHON(PATH|HOME|USERBASE)|(DY)?LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)"
    r"|(LC|XDG|HF|GGML|G?OMP|VK)_\w+|\w+_VISIBLE_DEVICES|(?i:(http|https|all|no)_proxy)"
)


class ChildFailed(Exception):
    """It could not answer, and has been ended. The next request starts another."""


class Progress(Record, frozen=True, tag=True):
    done: int
    total: int


class _Answer(Record, Generic[T], frozen=True, tag="answer"):
    value: T


class _Failure(Record, frozen=True, tag=True):
    message: str


def inherited_environment() -> dict[str, str]:
    """A child may parse files from the internet, so it gets what it needs by name, and no provider's key."""
    return {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}


class ChildProgram(Generic[T]):
    def __init__(self, module: str, answer_type: type[T], *, idle_seconds: float) -> None:
        self._module = module
        self._answer_type: Any = answer_type
        self._idle_seconds = idle_seconds
        self._process: Process | None = None
        self._dismissal: asyncio.TimerHandle | None = None
        self._busy = asyncio.Lock()
        self._endings = Tasks()
        self._has_answered = False

    @property
    def is_warm(self) -> bool:
        """Whether a child is running that has answered before, and so has loaded what it needs."""
        return self._has_answered and self._process is not None and self._process.returncode is None

    async def ask(
        self, request: object, *, seconds: float | None, on_progress: Callable[[Progress], object] = lambda _: None
    ) -> T:
        """One request at a time. Cancelling it ends the child, whose late answer would be taken for the next one's."""
        async with self._busy:
            if self._dismissal:
                self._dismissal.cancel()
            try:
                async with asyncio.timeout(seconds):
                    answer = await self._exchange(request, on_progress)
            except BaseException as error:
                self.dismiss()
                if isinstance(error, OSError | RuntimeError | ValueError):  # RuntimeError: uvloop on a closed pipe.
                    raise ChildFailed(str(error) or type(error).__name__) from error
                raise
            self._has_answered = True
            self._dismissal = asyncio.get_running_loop().call_later(self._idle_seconds, self.dismiss)
            return answer

    def dismiss(self) -> None:
        process, self._process = self._process, None
        if process:
            self._endings.spawn(_end(process))

    async def close(self) -> None:
        self.dismiss()
        await self._endings.wait()

    async def _exchange(self, request: object, on_progress: Callable[[Progress], object]) -> T:
        if self._process is None or self._process.returncode is not None:
            self._has_answered = False
            self._process = await asyncio.create_subprocess_exec(
                # -P: the folder that the Host was started in may be one that a Bot can write to.
                *(sys.executable, "-P", "-m", self._module),
                stdin=PIPE,
                stdout=PIPE,
                env=inherited_environment(),
                limit=_LONGEST_REPLY_BYTES,
                start_new_session=True,  # Ctrl-C is for the Host, which then dismisses it.
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies  # noqa: PT018
        requests.write(msgspec.json.encode(request) + b"\n")
        kinds: Any = _Answer[self._answer_type] | Progress | _Failure  # type: ignore[name-defined]
        async for line in replies:
            reply = msgspec.json.decode(line, type=kinds)
            if isinstance(reply, _Failure):
                raise ChildFailed(reply.message)
            if not isinstance(reply, Progress):
                answer: T = reply.value
                return answer
            on_progress(reply)
        raise ChildFailed("the process ended")


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError):
        try:
            process.terminate()
            async with asyncio.timeout(_EXIT_SECONDS):
                await process.wait()
        except TimeoutError:
            process.kill()
    await process.wait()


def serve(request_type: type[T], answer: Callable[[T, Callable[[Progress], None]], object]) -> None:
    """The child's main loop, which ends with the Host. What `answer` raises reaches the Host as `ChildFailed`."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints goes to the log, never among the replies.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a download deletes its partial file.

    def send(reply: Record) -> None:
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()

    with suppress(KeyboardInterrupt, BrokenPipeError), replies:
        for line in sys.stdin.buffer:
            try:
                send(_Answer(answer(msgspec.json.decode(line, type=request_type), send)))
            except Exception as error:
                send(_Failure(str(error) or type(error).__name__))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
