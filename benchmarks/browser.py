"""`browser_observe` against Playwright's accessibility snapshot, on pages that you name.

    uv run python -m benchmarks.browser FOLDER PAGE...

FOLDER is served on loopback, and each PAGE is a path in it. Our time is a real Host's, from the model's call to the
request that carries its result. Our size is the whole snapshot's, however many results it takes to read.
"""

import asyncio
import os
import re
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from statistics import median

from playwright.async_api import async_playwright

from benchmarks.kit import (
    figure,
    ms,
    scratch,
    table,
    tool_seconds,
)
from botharness.core.clock import SystemClock
from botharness.testing import Chat, ManualClock, ScriptedModel, call, running_host, sleep
from botharness.tools.browser.chromium import VIEWPORT
from botharness.tools.browser.managed_tab import ManagedTab
from botharness.tools.browser.places import find_program
from botharness.tools.browser.reading import Observer

RUNS = 5
ROLES = [
    "button",
    "checkbox",
    "combobox",
    "link",
    "menuitem",
    "radio",
    "searchbox",
    "slider",
    "switch",
    "tab",
    "textbox",
]
#: Marks each of Playwright's controls that has a box, and counts them.
MARK = """(controls) => controls.filter((each) => each.checkVisibility({visibilityProperty: true}))
    .map((each) => each.setAttribute("data-control", "")).length"""
COUNT_REACHED = """function (refs) {
    return refs.filter((ref) => actions.element(ref)?.hasAttribute("data-control")).length }"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def our_times(address, urls):
    still = ManualClock()  # So that on a busy machine no page misses its deadline to load.
    with (
        scratch() as home,
        ScriptedModel() as model,
        running_host(home, {**model.environment, "BOTHARNESS_CONTEXT_TOKENS": "1000000"}, clock=still) as host,
    ):
        chat = Chat(host)
        host.call("webPrivateHostsSet", hosts=[address])
        host.call("handAccessSet", slug=chat.slug, hand="browser", access=True)

        def use(name, **arguments):
            taken, (result,) = tool_seconds(chat, model, call(name, **arguments))
            assert not result.startswith('{"error"'), result
            return taken

        use("browser_tabs")
        model.play(sleep())
        card = next(each for each in chat.messages() if "card" in each)
        host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=card["id"], outcome="allowed-once")
        chat.wait_until_idle()
        for url in urls:
            use("browser_open", url=url)
            yield median(use("browser_observe") for _ in range(RUNS))


async def compare(url):
    async with async_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = await playwright.chromium.launch(executable_path=find_program(os.environ), args=[offline])
        page = await browser.new_page(viewport=VIEWPORT)
        await page.goto(url, timeout=120_000)
        times = []
        for _ in range(RUNS):
            started = time.perf_counter()
            theirs = await page.aria_snapshot(mode="ai", timeout=120_000)
            times.append(time.perf_counter() - started)
        plain = await page.aria_snapshot(timeout=120_000)
        text = await page.evaluate("document.body.innerText.length")
        controls = sum([await page.get_by_role(role).evaluate_all(MARK) for role in ROLES])

        session = await page.context.new_cdp_session(page)
        frame_id = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        tab = ManagedTab("1", page, session, frame_id, rules=None)
        ours = (await Observer(SystemClock()).observe(tab, on_screen=False)).text
        world = await tab.send("Page.createIsolatedWorld", frameId=frame_id, worldName="botharness")
        reached = await tab.send(
            "Runtime.callFunctionOn",
            functionDeclaration=COUNT_REACHED,
            executionContextId=world["executionContextId"],
            arguments=[{"value": sorted({int(ref) for ref in re.findall(r"\[(\d+) [a-z]", ours)})}],
        )
        return median(times), len(theirs), len(plain), text, len(ours), controls, reached["result"]["value"]


def rows(folder, *pages):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"127.0.0.1:{server.server_port}"
    urls = [f"http://{address}/{page}" for page in pages]
    for page, url, taken in zip(pages, urls, list(our_times(address, urls)), strict=True):
        their_seconds, theirs, plain, text, ours, controls, reached = asyncio.run(compare(url))
        times = f"{ms(taken)} ({taken / their_seconds:.2f}x)", ms(their_seconds)
        sizes = f"{ours:,} ({ours / theirs:.2f}x)", *map(figure, (theirs, plain, text))
        yield f"`{page}`", *times, *sizes, f"{reached:,} of {controls:,}"


if __name__ == "__main__":
    sizes = ["Characters", "Playwright's", "Without refs", "Bare text"]
    table(["Page", "Time", "Playwright's", *sizes, "Controls reached"], rows(*sys.argv[1:]))
