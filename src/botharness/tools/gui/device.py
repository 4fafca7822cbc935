"""What the Browser and the Computer each implement."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterable
from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta

from botharness.bots.identity.store import Slug
from botharness.core.errors import NotFound
from botharness.core.records import Record
from botharness.core.transaction import Reader

DeviceName = Literal["browser", "computer"]

#: Of the picture's width or height, so that the viewer may show it at any size.
Fraction = Annotated[float, Meta(ge=0, le=1)]
Pixels = Annotated[float, Meta(ge=-10_000, le=10_000)]


class Pointer(Record, frozen=True, tag="pointer"):
    action: Literal["move", "down", "up"]
    x: Fraction
    y: Fraction
    button: Literal["left", "middle", "right"] = "left"
    #: 2 for the second half of a double click.
    clicks: Annotated[int, Meta(ge=1, le=3)] = 1


class Wheel(Record, frozen=True, tag="wheel"):
    x: Fraction
    y: Fraction
    dx: Pixels
    dy: Pixels


class Key(Record, frozen=True, tag="key"):
    #: A `KeyboardEvent.key` after any of Control, Alt, Shift and Meta: `Enter`, `Shift+Tab`, `Control+a`.
    key: Annotated[str, Meta(min_length=1, max_length=60)]


class Text(Record, frozen=True, tag="text"):
    """Typed, pasted or composed."""

    text: Annotated[str, Meta(max_length=100_000)]


Gesture = Pointer | Wheel | Key | Text


class Screen(ABC):
    @abstractmethod
    def frames(self) -> AsyncGenerator[bytes]:
        """JPEG pictures: one at once, then the newest whenever it has changed. Closed when the viewer leaves."""

    @abstractmethod
    async def perform(self, gesture: Gesture) -> None:
        """Called one at a time, and only while the Bots are paused."""


class Target(NamedTuple):
    """What an approval is for. One given for another target counts for nothing."""

    key: str
    #: Completes "The Bot wants to use …".
    label: str


class Device(ABC):
    """A base class for a service."""

    #: Also the family of its tools.
    name: ClassVar[DeviceName]
    #: Every Bot works on the same screen, so Pause holds them all.
    shared: ClassVar[bool]

    @abstractmethod
    def guidance(self, db: Reader, slug: Slug) -> str:
        """A sentence or two for a Bot with Access, after the names of the tools."""

    @abstractmethod
    def target(self, db: Reader, slug: Slug) -> Target: ...

    @abstractmethod
    async def screen(self, slug: Slug, view: str) -> Screen:
        """`view` says which one, where a Bot has several. Raises `Refusal` if there is nothing to show."""


def named(devices: Iterable[Device], name: str) -> Device:
    for device in devices:
        if device.name == name:
            return device
    raise NotFound("Name the browser or the computer.")
