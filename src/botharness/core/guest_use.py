"""What one call of a tool reaches. With guests in the Audience, it runs unasked only if all that is in their chat."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Harmless:
    """It reads nothing private and changes nothing."""


@dataclass
class ReadsFile:
    path: str


@dataclass
class ReadsChannel:
    channel_id: str | None


@dataclass
class AboutMessage:
    source_event_id: str | None


@dataclass
class Replies:
    source_event_id: str
    body: str
    files: Sequence[str]


@dataclass
class Sends:
    #: With none, it answers where the Bot was asked.
    channel_id: str | None
    body: str
    files: Sequence[str]


GuestUse = Harmless | ReadsFile | ReadsChannel | AboutMessage | Replies | Sends
