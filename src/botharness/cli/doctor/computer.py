"""`botharness doctor`, for a Profile in which a Bot has Computer Access."""

import asyncio
import os
from functools import partial

import msgspec

from botharness.cli.doctor.finding import Finding
from botharness.client import Client
from botharness.core.profile import Profile
from botharness.engine.sandbox.probe import probe
from botharness.tools.computer.checkup import ComputerCheck, check
from botharness.tools.computer.providers import provider_of
from botharness.tools.computer.store import ComputerTarget

_NAMES = {"local": "The Host's own desktop", "private": "The private desktop", "container": "The container"}


async def examine(profile: Profile, client: Client | None, target: ComputerTarget) -> Finding:
    if client:
        found = msgspec.convert(await asyncio.to_thread(client.call, "computerCheck"), ComputerCheck)
    else:
        found = await check(target, provider_of(target, profile, os.environ, partial(probe, os.environ)))
    if found.problem:
        return Finding("FAIL", found.problem)
    if not found.reads_text:
        advice = "Install Tesseract (apt install tesseract-ocr, or brew install tesseract)."
        return Finding("warn", f"{_NAMES[found.target]} has what it needs, but its text cannot be read.", advice)
    return Finding("ok", f"{_NAMES[found.target]} has what it needs.")
