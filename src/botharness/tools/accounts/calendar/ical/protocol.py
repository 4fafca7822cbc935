"""What the Host asks of the child on its standard input, and what it gets on standard output."""

from datetime import date, datetime

import msgspec

MAX_SECONDS = 60
#: The exit status when standard output holds a sentence for the model.
REFUSED = 3


class Span(msgspec.Struct, frozen=True):
    """The end is not part of it. For whole days, both are midnight in the Human's zone."""

    start: datetime
    end: datetime
    all_day: bool = False


class Event(msgspec.Struct, frozen=True):
    """One occurrence."""

    #: The index of the file that holds it.
    file: int
    #: Tells it from the others in that file.
    key: str
    span: Span
    title: str
    location: str
    notes: str
    attendees: list[str]
    repeats: bool
    busy: bool


class Events(msgspec.Struct, frozen=True):
    events: list[Event]
    #: The titles of those that could not be read.
    unreadable: list[str]


class Fields(msgspec.Struct, frozen=True):
    """Those that are None stay as they are."""

    span: Span | None = None
    title: str | None = None
    location: str | None = None
    notes: str | None = None
    busy: bool | None = None


class Expand(msgspec.Struct, frozen=True, tag=True):
    """Gives `Events`."""

    zone: str
    files: list[bytes]
    first_day: date
    days: int
    #: An invitation that one of these has declined takes no time.
    own_addresses: list[str]


class Create(msgspec.Struct, frozen=True, tag=True):
    """Gives a file."""

    zone: str
    now: datetime
    uid: str
    fields: Fields
    rule: str


class Change(msgspec.Struct, frozen=True, tag=True):
    """Gives the file, which is empty if no event is left in it. Without `fields`, the event is deleted."""

    zone: str
    now: datetime
    file: bytes
    event: Event
    whole_series: bool
    fields: Fields | None


Job = Expand | Create | Change
