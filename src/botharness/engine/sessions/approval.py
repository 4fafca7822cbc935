"""How a call is put before a person. The features that implement these know what is asked, and of whom."""

from abc import ABC, abstractmethod

import msgspec

from botharness.core.transaction import Reader
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval


class Approver(ABC):
    @abstractmethod
    def require(self, call: ToolCall, approval: Approval) -> None:
        """Returns if a person or a saved rule allowed exactly this, and otherwise raises `Pending`.

        Call it at most once in a call, before any effect: once allowed, the tool runs again from its start.
        """


class Guard(ABC):
    """Puts calls before a person that their tools would run without asking."""

    @abstractmethod
    def objection(self, db: Reader, call: ToolCall, arguments: msgspec.Struct) -> Approval | None: ...
