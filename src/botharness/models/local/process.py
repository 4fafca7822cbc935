"""The Host's handle on one child process."""

import asyncio
import os
import re
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Self

import msgspec

from botharness.core.child_program import inherited_environment
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.models.local.protocol import Launch, Report

LOG_TAIL_BYTES = 8192
EXIT_SECONDS = 5

# llama.cpp's threads spin while they wait for each other. At OpenMP's default length of spin, one other
# busy program starves the awaited thread, and generation becomes hundreds of times slower.
_DEFAULTS = {"GOMP_SPINCOUNT": "300"}
_LLAMA_ERROR = lazy_regex(r"^[\d.]+ E (?:.*?: )?(.+)$", re.MULTILINE)


class ChildProcess:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        self._process = process
        self._lifeline = process.stdin
        self._reports = process.stdout
        self._log = asyncio.create_task(_tail(process.stderr))

    @classmethod
    async def start(cls, launch: Launch) -> Self:
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-P",  # Import nothing from the folder that the Host happened to start in.
            "-m",
            "botharness.models.local.child",
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=_DEFAULTS | inherited_environment(),
            start_new_session=True,
        )
        child = cls(process)
        child._lifeline.write(msgspec.json.encode(launch) + b"\n")
        return child

    async def reports(self) -> AsyncIterator[Report]:
        """Ends when the child does."""
        async for line in self._reports:
            yield msgspec.json.decode(line, type=Report)

    async def stop(self) -> None:
        """Ends the child the way the Host's death would, and waits until its memory is free."""
        self._lifeline.close()
        try:
            async with asyncio.timeout(EXIT_SECONDS):
                await self._process.wait()
        except TimeoutError:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            await self._process.wait()
        await self._log

    async def cause_of_death(self) -> str:
        """Why the reports ended."""
        code, log = await self._process.wait(), await self._log
        if code == -signal.SIGKILL:
            return Sentence("it was killed, as happens when memory runs out")
        if code < 0:
            return signal.strsignal(-code) or f"signal {-code}"
        if error := _LLAMA_ERROR.search(log):  # The first is the cause; the rest follow from it.
            return error[1]
        return log.strip().rpartition("\n")[2] or Sentence("exit code {error_code}", error_code=code)


async def _tail(stream: asyncio.StreamReader) -> str:
    tail = b""
    while chunk := await stream.read(LOG_TAIL_BYTES):
        tail = (tail + chunk)[-LOG_TAIL_BYTES:]
    return tail.decode(errors="replace")
