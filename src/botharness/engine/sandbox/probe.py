"""Finds the best sandbox that works on this machine, by running a command in each."""

import asyncio
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import msgspec

from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.engine.sandbox.backends.base import NoSandbox, Sandbox, SandboxName
from botharness.engine.sandbox.backends.bubblewrap import Bubblewrap
from botharness.engine.sandbox.backends.landlock import Landlock
from botharness.engine.sandbox.backends.seatbelt import Seatbelt
from botharness.engine.sandbox.machine import Machine
from botharness.engine.sandbox.process import Output, started

_CHOICE = "BOTHARNESS_SANDBOX"
_PATIENCE_SECONDS = 20


class SandboxStatus(Record, frozen=True):
    name: SandboxName
    #: Why each better sandbox is not in use.
    problems: list[str]


class Probed(msgspec.Struct, frozen=True):
    machine: Machine
    sandbox: Sandbox
    status: SandboxStatus


async def probe(environment: Mapping[str, str]) -> Probed:
    machine = await asyncio.to_thread(Machine, environment)
    candidates: list[Sandbox] = [Seatbelt()] if sys.platform == "darwin" else [Bubblewrap(), Landlock()]
    problems = []
    if chosen := environment.get(_CHOICE):
        candidates = [each for each in candidates if each.name == chosen]
        problems.append(f"{_CHOICE} is set to {chosen}")
    for sandbox in candidates:
        if not (problem := await _problem_with(sandbox, machine)):
            return Probed(machine, sandbox, SandboxStatus(sandbox.name, problems))
        problems.append(f"{sandbox.name}: {problem}")
    return Probed(machine, NoSandbox(), SandboxStatus("none", problems))


async def _problem_with(sandbox: Sandbox, machine: Machine) -> str | None:
    """A sandbox works if a command can write inside it and not beside it."""
    output = Output()
    try:
        with tempfile.TemporaryDirectory() as name:
            outside = await asyncio.to_thread(Path(name).resolve)
            (inside := outside / "inside").mkdir()
            view = machine.view([], cwd=inside, temp=inside, home=inside, profile=outside / "profile")
            launch = await asyncio.to_thread(sandbox.launch, view, ["bash", "-c", ": > ran; : > ../escaped"])
            async with started(launch, output) as exited:
                await asyncio.wait([exited], timeout=_PATIENCE_SECONDS)
            if (outside / "escaped").exists():
                return "it did not confine a test command"
            if (inside / "ran").exists():
                return None
    except Refusal as refusal:
        return refusal.message
    except OSError as error:
        return str(error)
    return shorten(output.text().strip().rpartition("\n")[2], 200) or "a test command did not run"
