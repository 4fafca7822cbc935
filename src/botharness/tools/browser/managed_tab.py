"""A tab of the managed browser. Imported only when one is started."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files as package_files
from typing import Any

from playwright.async_api import CDPSession, Dialog, Error, FilePayload, Frame, Page, Request, Response
from playwright.async_api import TimeoutError as TooSlow

from botharness.core.errors import Refusal
from botharness.tools.browser.rules import Rules
from botharness.tools.browser.tab import Closed, Document, Replaced, Tab, Upload

_CHOOSER_SECONDS = 5
_NO_ANSWER = "its server does not answer"


def _source(name: str) -> str:
    return (package_files("botharness.tools.browser") / "extension" / name).read_text("utf-8").replace("export ", "", 1)


_RUN = f"""function (name, values) {{
  globalThis.actions ??= ({_source("actions.js")})(({_source("snapshot.js")})());
  return actions[name](...values);
}}"""


class ManagedTab(Tab):
    is_own = True

    def __init__(self, tab_id: str, page: Page, session: CDPSession, frame_id: str, rules: Rules) -> None:
        self.id, self.url, self.title = tab_id, page.url, ""
        self.page, self.session = page, session
        #: One that waits for the Human's answer.
        self.dialog: Dialog | None = None
        self.is_open = True
        self._main = _World(self, session, frame_id)
        self._rules = rules
        self._sessions: dict[Frame, tuple[str, CDPSession]] = {}
        self._calls: set[asyncio.Future[Any]] = set()
        self._failure = _NO_ANSWER
        page.on("response", self._answered)
        page.on("requestfailed", self._failed)

    async def run(self, name: str, *values: object) -> Any:
        await self.answer_dialog(accept=False)
        return await self._main.run(name, *values)

    async def inside(self, ref: int) -> Document | None:
        return await self._main.inside(ref)

    async def send(self, method: str, **parameters: object) -> Any:
        return await self.command(self.session, method, parameters)

    async def command(self, session: CDPSession, method: str, parameters: dict[str, Any]) -> Any:
        """Playwright leaves a command to a crashed tab waiting for ever."""
        if not self.is_open:
            raise Closed
        call = asyncio.ensure_future(session.send(method, parameters))
        self._calls.add(call)
        try:
            await asyncio.wait([call])
        finally:
            self._calls.discard(call)
            call.cancel()
        if call.cancelled():
            raise Closed
        with self._as_refusal(session):
            return call.result()

    def mark_closed(self) -> None:
        self.is_open = False
        for call in self._calls:
            call.cancel()

    async def require_allowed(self, url: str) -> None:
        """The proxy has checked whatever loaded. This explains what did not."""
        if url.startswith("chrome-error:"):
            url = (await self.send("Page.getFrameTree"))["frameTree"]["frame"].get("unreachableUrl", url)
            await self._rules.require_page(url)
            raise Refusal("unreachable", f"The page did not load: {self._failure}.")
        if not url.startswith(("http://", "https://", "blob:http")):
            await self._rules.require_page(url)

    async def close(self) -> None:
        with suppress(Error):
            await self.page.close()

    async def answer_dialog(self, *, accept: bool, text: str | None = None) -> None:
        if dialog := self.dialog:
            self.dialog = None
            with suppress(Error):
                await (dialog.accept(dialog.default_value if text is None else text) if accept else dialog.dismiss())

    async def choose_files(self, opening: Callable[[], Awaitable[None]], files: Sequence[Upload]) -> None:
        payloads: list[FilePayload] = [{"name": name, "mimeType": mime, "buffer": data} for name, mime, data in files]
        with self._as_refusal(self.session):
            try:
                async with self.page.expect_file_chooser(timeout=_CHOOSER_SECONDS * 1000) as opened:
                    await self.page.title()  # By its answer, the browser has been told to catch the chooser.
                    await opening()
                chooser = await opened.value
            except TooSlow as error:
                raise Refusal("not-actionable", "It was clicked, and no file chooser opened.") from error
            if len(files) > 1 and not chooser.is_multiple():
                raise Refusal("not-actionable", "That field takes one file.")
            await chooser.set_files(payloads)

    async def session_of(self, frame_id: str) -> CDPSession | None:
        """For a frame of another site, which is in a process of its own."""
        self._sessions = {frame: known for frame, known in self._sessions.items() if not frame.is_detached()}
        for frame in self.page.frames[1:]:
            if frame not in self._sessions:
                with suppress(Error):
                    session = await self.page.context.new_cdp_session(frame)
                    self._sessions[frame] = (
                        (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"],
                        session,
                    )
        return next((session for known, session in self._sessions.values() if known == frame_id), None)

    def _answered(self, response: Response) -> None:
        if self._is_page(response.request):
            self._failure = f"its server answered HTTP {response.status}"

    def _failed(self, request: Request) -> None:
        if self._is_page(request) and "RESPONSE_CODE" not in (cause := request.failure or ""):
            # The proxy can tell the browser only that it failed.
            self._failure = _NO_ANSWER if "SOCKS" in cause else cause

    def _is_page(self, request: Request) -> bool:
        with suppress(Error):  # A pop-up's first request has no frame.
            return request.is_navigation_request() and request.frame is self.page.main_frame
        return False

    @contextmanager
    def _as_refusal(self, session: CDPSession) -> Iterator[None]:
        try:
            yield
        except Error as error:
            if session is self.session and ("has been closed" in error.message or "crashed" in error.message):
                raise Closed from error
            self._sessions = {frame: known for frame, known in self._sessions.items() if known[1] is not session}
            raise Replaced from error


class _World(Document):
    """Our own JavaScript globals in one frame, which the page can neither see nor alter."""

    def __init__(self, tab: ManagedTab, session: CDPSession, frame_id: str) -> None:
        self._tab, self._session, self._frame_id = tab, session, frame_id

    async def run(self, name: str, *values: object) -> Any:
        return (await self._call(name, values, by_value=True)).get("value")

    async def inside(self, ref: int) -> Document | None:
        if not (element := (await self._call("element", [ref], by_value=False)).get("objectId")):
            return None
        frame_id = (await self._send("DOM.describeNode", objectId=element))["node"].get("frameId", "")
        try:
            await self._send("Page.createIsolatedWorld", frameId=frame_id, worldName="botharness")
            session: CDPSession | None = self._session
        except Replaced:
            session = await self._tab.session_of(frame_id)
        return _World(self._tab, session, frame_id) if session else None

    async def _call(self, name: str, values: Sequence[object], *, by_value: bool) -> Any:
        world = await self._send("Page.createIsolatedWorld", frameId=self._frame_id, worldName="botharness")
        answer = await self._send(
            "Runtime.callFunctionOn",
            functionDeclaration=_RUN,
            executionContextId=world["executionContextId"],
            arguments=[{"value": name}, {"value": list(values)}],
            awaitPromise=True,
            returnByValue=by_value,
            userGesture=name == "openChooser",
        )
        if "exceptionDetails" in answer:
            raise Refusal("unreadable", "This page could not be read. Try browser_screenshot.")
        return answer["result"]

    async def _send(self, method: str, **parameters: object) -> Any:
        return await self._tab.command(self._session, method, parameters)
