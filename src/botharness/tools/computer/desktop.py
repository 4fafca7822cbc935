"""The seam: what each target provides."""

from abc import ABC, abstractmethod
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Literal, NamedTuple

from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.tools.gui.device import Screen
from botharness.tools.gui.keys import Chord

if TYPE_CHECKING:
    from PIL.Image import Image

Button = Literal["left", "middle", "right"]
Direction = Literal["down", "up", "left", "right"]

STOPPED = "The Computer stopped. An action may have happened. Observe, which starts it again."


class Point(NamedTuple):
    """In pixels of the picture that the Bot is shown."""

    x: int
    y: int


class Window(Record, frozen=True):
    id: int
    title: str
    x: int
    y: int
    width: int
    height: int


class Desktop(ABC):
    """One that is running. Any method may raise `Refusal`."""

    #: Of the picture that the Bot is shown.
    size: tuple[int, int]

    @abstractmethod
    async def picture(self) -> "Image":
        """In RGB, and at least `size`."""

    @abstractmethod
    async def windows(self) -> list[Window]:
        """The front one first."""

    @abstractmethod
    async def launch(self, program: str, arguments: list[str]) -> None: ...

    @abstractmethod
    async def focus(self, window: Window) -> None: ...

    @abstractmethod
    async def click(self, at: Point, button: Button, count: int) -> None: ...

    @abstractmethod
    async def drag(self, start: Point, end: Point) -> None: ...

    @abstractmethod
    async def scroll(self, at: Point, direction: Direction, notches: int) -> None: ...

    @abstractmethod
    async def type(self, text: str) -> None:
        """Its only control characters are newline and tab."""

    @abstractmethod
    async def press(self, chord: Chord) -> None: ...

    @abstractmethod
    async def ended(self) -> None:
        """Returns if it dies."""

    def screen(self) -> Screen:
        raise Refusal("no-viewer", "This is the Host's own screen. Watch it there.")


class Provider(ABC):
    @abstractmethod
    async def check(self) -> None:
        """Raises `Refusal` with what to install or allow."""

    @abstractmethod
    def running(self) -> AbstractAsyncContextManager[Desktop]: ...
