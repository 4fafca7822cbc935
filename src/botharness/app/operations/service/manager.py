"""What systemd and launchd have in common."""

import shlex
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.core.profile import Profile

#: Past the Host's own wait for running tools, with time to close.
STOP_SECONDS = 30


class Manager(ABC):
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        is_default = profile.home == Profile(Path("~/.botharness")).home
        #: Each Profile has a service of its own.
        self.name = "botharness" if is_default else f"botharness-{sha256(bytes(profile.home)).hexdigest()[:8]}"

    @property
    @abstractmethod
    def file(self) -> Path: ...

    @abstractmethod
    def definition(self, command: Sequence[str]) -> bytes: ...

    @abstractmethod
    def start(self) -> None:
        """Now and at each login, from the file as it is now. One that runs is restarted."""

    @abstractmethod
    def stop(self) -> None:
        """Now and for good."""

    @abstractmethod
    def advice(self) -> list[str]:
        """How to control the service."""


def run(*command: str) -> None:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise Refusal("no-service-manager", f"Cannot run {command[0]}: {error.strerror}.") from error
    if done.returncode:
        raise Refusal("service-failed", f"`{shlex.join(command)}` failed: {done.stderr.strip()}")
