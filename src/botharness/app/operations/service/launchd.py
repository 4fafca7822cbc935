"""A launchd agent."""

import os
import plistlib
import time
from collections.abc import Sequence
from pathlib import Path

from botharness.app.operations.service.manager import STOP_SECONDS, Manager, run
from botharness.core.errors import Refusal


class Launchd(Manager):
    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self._label}.plist"

    def definition(self, command: Sequence[str]) -> bytes:
        agent = {
            "Label": self._label,
            "ProgramArguments": list(command),
            "RunAtLoad": True,
            "KeepAlive": True,
            "ExitTimeOut": STOP_SECONDS,
            # Otherwise its CPU and disk are throttled, and its files limited to 256.
            "ProcessType": "Interactive",
            "SoftResourceLimits": {"NumberOfFiles": 4096},
            # Only what goes wrong before the log is open is written here.
            "StandardErrorPath": str(self.profile.home / "launchd.log"),
        }
        return plistlib.dumps(agent)

    def start(self) -> None:
        self.stop()
        run("launchctl", "enable", self._target)
        run("launchctl", "bootstrap", f"gui/{os.getuid()}", str(self.file))

    def stop(self) -> None:
        if self._is_loaded():
            run("launchctl", "bootout", self._target)
        # `bootout` may return while the Host is still stopping, and `bootstrap` fails until it has.
        deadline = time.monotonic() + STOP_SECONDS
        while self._is_loaded() and time.monotonic() < deadline:
            time.sleep(0.1)

    def advice(self) -> list[str]:
        return [f"Restart it with: launchctl kill TERM {self._target}", "It runs while you are logged in."]

    @property
    def _label(self) -> str:
        return f"local.{self.name}"

    @property
    def _target(self) -> str:
        return f"gui/{os.getuid()}/{self._label}"

    def _is_loaded(self) -> bool:
        try:
            run("launchctl", "print", self._target)
        except Refusal:
            return False
        return True
