"""Observes a tab, frames included, and remembers which document each ref is in."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from botharness.core.clock import Clock
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.ids import new_id
from botharness.tools.browser.rules import HOST_APP
from botharness.tools.browser.tab import Document, Replaced, Tab

FRAME_SECONDS = 3
_MOST_FRAMES = 20


class Frame(msgspec.Struct, frozen=True):
    document: Document
    #: The frame that holds it, and its ref there.
    parent: "tuple[Frame, int] | None" = None

    def outward(self) -> Iterator[tuple[Document, int]]:
        if self.parent:
            holder, ref = self.parent
            yield holder.document, ref
            yield from holder.outward()


class Snapshot(msgspec.Struct):
    url: str
    title: str
    text: str
    loaded: bool
    #: Some of the page was left out for being off the screen.
    partial: bool
    on_screen: bool


class Observer(msgspec.Struct):
    """One Bot's refs. No number is used twice, so a ref from another page or tab can only be stale."""

    _clock: Clock
    _id: str = msgspec.field(default_factory=new_id)
    _next_ref: int = 1
    _document: str | None = None
    _frames: dict[int, Frame] = msgspec.field(default_factory=dict)

    async def observe(self, tab: Tab, *, on_screen: bool, urls: bool = False) -> Snapshot:
        top = Frame(tab)
        page = await self._read(top, on_screen, urls)
        await require_allowed(tab, page)
        if page["document"] != self._document:
            self._document, self._frames = page["document"], {}
        text = await self._with_frames(top, page, on_screen, urls, iter(range(_MOST_FRAMES)))
        return Snapshot(page["url"], page["title"], text, page["loaded"], page["offScreen"], on_screen)

    async def require_observed(self, tab: Tab) -> None:
        status = await tab.run("status")
        await require_allowed(tab, status)
        if status["document"] != self._document:
            raise Refusal("stale-ref", "This is not the page that you last observed. Observe again.")

    def frame_of(self, ref: int) -> Frame:
        if frame := self._frames.get(ref):
            return frame
        raise Refusal("stale-ref", "That ref is not on the page as it is now. Observe again.")

    async def _read(self, frame: Frame, on_screen: bool, urls: bool) -> Any:
        options = {"owner": self._id, "nextRef": self._next_ref, "onScreen": on_screen, "urls": urls, "values": True}
        try:
            page = await frame.document.run("observe", options)
        except BaseException:
            # The page may have handed out refs that were never heard of here.
            self._id, self._document = new_id(), None
            raise
        self._next_ref = page["nextRef"]
        return page

    async def _with_frames(self, frame: Frame, page: Any, on_screen: bool, urls: bool, budget: Iterator[int]) -> str:
        self._frames |= dict.fromkeys(page["refs"], frame)
        text: str = page["text"]
        for ref in page["frames"]:
            content = "(a frame that cannot be read)"
            with suppress(Replaced):
                if next(budget, None) is not None and (inner := await self._enter(frame, ref)):
                    read = await self._read(inner, on_screen, urls)
                    inside = await self._with_frames(inner, read, on_screen, urls, budget)
                    content = f"(frame)\n{inside}\n(end of frame)"
            text = text.replace(f"[{ref} frame]", content, 1)
        return text

    async def _enter(self, holder: Frame, ref: int) -> Frame | None:
        """Another site's frame can hang by itself, as an advertisement does, and must not take the page with it."""
        with suppress(TimeoutError):
            async with deadline(self._clock, FRAME_SECONDS):
                document = await holder.document.inside(ref)
                if document and not (await document.run("status"))["isHostApp"]:
                    return Frame(document, (holder, ref))
        return None


async def require_allowed(tab: Tab, status: Any) -> None:
    # The app can be reached under names that the Host does not know, as through a tunnel.
    if status["isHostApp"]:
        raise HOST_APP
    await tab.require_allowed(status["url"])
