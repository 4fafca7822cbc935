"""Whether a target has all that it needs, for Settings and for `botharness doctor`."""

import shutil

from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.tools.computer.desktop import Provider
from botharness.tools.computer.store import ComputerTarget


class ComputerCheck(Record, frozen=True):
    target: ComputerTarget
    #: Whether Tesseract is there to read the screen's text.
    reads_text: bool
    #: What to install or allow.
    problem: str | None = None


async def check(target: ComputerTarget, provider: Provider) -> ComputerCheck:
    problem = None
    try:
        await provider.check()
    except Refusal as refusal:
        problem = refusal.sentence
    return ComputerCheck(target, bool(shutil.which("tesseract")), problem)
