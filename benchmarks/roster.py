"""Times a long roster, on the Host and in Chromium: `uv run python -m benchmarks.roster [BOTS]`."""

import random
import shutil
import sys
import threading
import time

from playwright.sync_api import sync_playwright

from benchmarks.kit import (
    ms,
    scratch,
    table,
    timed,
)
from botharness.testing import Chat, running_host

MESSAGES_A_SECOND, SECONDS = 100, 5


def milliseconds(action, times):
    return ms(timed(action, times).median)


def bridge(host, chats):
    def some(count):
        return [chat.channel_id for chat in random.sample(chats, count)]

    for name in ("rosterGet", "list", "channels"):
        yield f"`{name}`", milliseconds(lambda name=name: host.call(name), 30)
    yield "`channels`, 20 touched", milliseconds(lambda: host.call("channels", channelIds=some(20)), 30)
    yield (
        "`rosterBatch`, 20 moved",
        milliseconds(lambda: host.call("rosterBatch", action="move", channelIds=some(20)), 30),
    )


def pour(chats):
    started = time.perf_counter()
    for sent in range(MESSAGES_A_SECOND * SECONDS):
        time.sleep(max(0, started + sent / MESSAGES_A_SECOND - time.perf_counter()))
        random.choice(chats).say(f"Message {sent}")


def window(host, chats, page):
    rows = page.get_by_role("navigation", name="Bots").get_by_role("listitem")
    page.add_init_script("localStorage.setItem('botharness.setupSkipped', 'true')")
    # The most recent, so that the list stays at its top, where each message changes the rows.
    page.goto(f"{host.login_url()}#/dm/{chats[-1].slug}")
    yield "Reload, until the rows show", milliseconds(lambda: (page.reload(), rows.first.wait_for()), 5)

    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        return next(m["value"] for m in meter.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration")

    page.wait_for_timeout(1000)
    pouring = threading.Thread(target=pour, args=(chats[:-1],))
    before, started = busy(), time.perf_counter()
    pouring.start()
    pouring.join()
    rows.get_by_text(f"Message {MESSAGES_A_SECOND * SECONDS - 1}").wait_for()
    share = (busy() - before) / (time.perf_counter() - started)
    yield f"The page's main thread, at {MESSAGES_A_SECOND} messages a second", f"{share:.0%} busy"


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    with scratch() as home, running_host(home, {}) as host, sync_playwright() as tools:
        chats = [Chat(host, f"Bot {number}") for number in range(count)]
        for chat in chats:
            # Paused, so that the figures hold no Turns.
            host.call("pause", slug=chat.slug)
            chat.say("A message of the usual length, for the row's preview to show. " * 3)
        page = tools.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        table(["Measure", f"{count:,} Bots"], [*bridge(host, chats), *window(host, chats, page)])
