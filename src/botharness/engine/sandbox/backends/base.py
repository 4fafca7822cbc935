from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal

from botharness.engine.sandbox.process import Launch
from botharness.engine.sandbox.view import View

SandboxName = Literal["bubblewrap", "landlock", "seatbelt", "none"]


class Sandbox(ABC):
    name: ClassVar[SandboxName]
    #: Whether it can keep part of a writable folder read-only.
    keeps_git_rules: ClassVar[bool] = True

    @abstractmethod
    def launch(self, view: View, argv: Sequence[str]) -> Launch:
        """Blocks. Raises `Refusal` if this sandbox is not installed."""


class NoSandbox(Sandbox):
    name = "none"
    keeps_git_rules = False

    def launch(self, view: View, argv: Sequence[str]) -> Launch:
        return Launch.under_reaper(argv, view.environment, view.cwd)
