"""What a plugin's listeners are given."""

from typing import Any, Protocol

from botharness.core.records import Record
from botharness.views.activity.tracker import ActivitySnapshot


class Output(Record, frozen=True):
    """A message that a Bot sent, in any Channel."""

    slug: str
    session_id: str
    channel_id: str
    message_id: str
    at: str
    body: str
    reply_to: str | None = None


class ToolUse(Record, frozen=True):
    """A call that a model has made, or that has ended. It holds no word that the model chose."""

    slug: str
    role: str
    #: `unknown` for a call that fits no tool.
    tool: str
    ended: bool
    #: For `Details.read`. Having it is no permission.
    reference: str


class Activity(Record, frozen=True):
    snapshot: ActivitySnapshot
    #: What has happened since the last event.
    calls: tuple[ToolUse, ...] = ()


class ToolDetail(Record, frozen=True):
    #: As the model wrote it.
    name: str
    arguments: dict[str, Any]
    #: None until the call has ended.
    result: str | None = None
    error: str | None = None


class Details(Protocol):
    def read(self, reference: str) -> ToolDetail:
        """Blocks until the read is audited. Raises `Refusal`: `not-allowed`, `expired` or `too-large`."""
