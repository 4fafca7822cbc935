"""What one call of a tool reaches. With guests in the Audience, it runs unasked only if all that is in their chat."""

from collections.abc import Sequence

from msgspec import Struct


class Harmless(Struct):
    """It reads nothing private and changes nothing."""


class ReadsFile(Struct):
    path: str


class ReadsChannel(Struct):
    channel_id: str | None


class AboutMessage(Struct):
    source_event_id: str | None


class Replies(Struct):
    source_event_id: str
    body: str
    files: Sequence[str]


class Sends(Struct):
    #: With none, it answers where the Bot was asked.
    channel_id: str | None
    body: str
    files: Sequence[str]


GuestUse = Harmless | ReadsFile | ReadsChannel | AboutMessage | Replies | Sends
