"""Runs one of our modules in a short-lived child process, for parsing what strangers wrote."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress


async def run_module(module: str, *arguments: bytes, content: bytes, seconds: float) -> tuple[int, bytes]:
    """Its exit status and its output. Raises `TimeoutError`. That, or cancelling it, ends the child."""
    # -I keeps the working directory, where a Bot may have written, off the import path.
    command: list[str | bytes] = [sys.executable, "-I", "-m", module, *arguments]
    child = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env={})
    try:
        async with asyncio.timeout(seconds):
            output, _ = await child.communicate(content)
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
        status = await child.wait()
    return status, output
