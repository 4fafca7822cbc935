"""Scrolls back through a DM of 100,000 messages in Chromium: `uv run python -m benchmarks.scrolling`.

The reader flings upwards at a steady speed, from the end and then from deeper and deeper in the history. With
`--all`, they instead page up through every message.
"""

import argparse
import random
import shutil

from playwright.sync_api import sync_playwright

from benchmarks.kit import MIB, Times, figure, ms, scratch, table, write_offline
from botharness.chat.messaging import sending
from botharness.chat.messaging.records import HUMAN, BotAuthor
from botharness.testing import Chat, ScriptedModel
from tests.hosts import HostProcess

PIXELS_A_FRAME = 100
SAMPLE = "the report figures refund week till order supplier Monday checked again because totals 报告 数字"

# A frame is held up if it wants to go on, and the page before has not arrived.
SCROLL = """async ([count, pixels]) => {
    const log = document.querySelector("[role=log]");
    const top = () => Number(/№(\\d+)/.exec(log.textContent)[1]);
    const goal = Math.max(1, top() - count), frames = [];
    let last = await new Promise(requestAnimationFrame), held = 0, nodes = 0;
    while (frames.length % 10 || top() > goal) {
        held += log.scrollTop === 0;
        log.scrollTop -= pixels;
        const now = await new Promise(requestAnimationFrame);
        frames.push((now - last) / 1000);
        last = now;
        if (frames.length % 50 === 0) nodes = Math.max(nodes, document.getElementsByTagName("*").length);
    }
    return { frames, held, nodes, top: top() };
}"""


def seed(home, chat, count):
    """A third are the Human's. One in five of the Bot's has a list, code or a table. Returns their ids."""
    rng, ids = random.Random(1), []

    def words(most):
        return " ".join(rng.choices(SAMPLE.split(), k=rng.randint(2, most)))

    def extra():
        return rng.choice(
            [
                "".join(f"\n- **{words(2)}** {words(10)}" for _ in range(4)),
                "\n```python\n" + "total = sum(row.amount for row in rows if row.paid)\n" * 6 + "```",
                "\n\n| Day | Note |\n|---|---|" + "".join(f"\n| {day} | {words(5)} |" for day in range(5)),
            ]
        )

    def talk(tx):
        for number in range(1, count + 1):
            author = HUMAN if number % 3 == 1 else BotAuthor(chat.slug)
            body = f"№{number} {words(50)}" + (extra() if author != HUMAN and rng.random() < 0.2 else "")
            ids.append(sending.send(tx, author, chat.channel_id, body).message.id)
            tx.events.clear()
        tx.execute("UPDATE admissions SET state = 'handled'")

    write_offline(home, [talk])
    return ids


def stretch(page, debugger, count, pixels):
    def metrics():
        return {each["name"]: each["value"] for each in debugger.send("Performance.getMetrics")["metrics"]}

    before = metrics()
    seen = page.evaluate(SCROLL, [count, pixels])
    frames = Times(seen["frames"])
    work = (metrics()["TaskDuration"] - before["TaskDuration"]) / len(frames)
    debugger.send("HeapProfiler.collectGarbage")
    times = [ms(each) for each in (work, frames.median, frames.p95, max(frames))]
    heap = figure(metrics()["JSHeapUsedSize"] / MIB, "MiB")
    return [figure(seen["top"]), *times, f"{seen['held'] / len(frames):.1%}", figure(seen["nodes"]), heap]


def rows(page, chat, ids, *, through_all):
    debugger = page.context.new_cdp_session(page)
    debugger.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.goto(f"{chat.host.login_url()}#/dm/{chat.slug}")
    page.get_by_role("log").locator(".markdown").first.wait_for()
    for fifth in range(5, 0, -1):
        if through_all:
            yield stretch(page, debugger, len(ids) // 5, 2000)
            continue
        number = len(ids) * fifth // 5
        page.goto(f"{chat.host.url}/#/dm/{chat.slug}?message={ids[number - 1]}")
        page.get_by_role("log").get_by_text(f"№{number} ").wait_for()
        page.wait_for_timeout(1000)
        yield stretch(page, debugger, 1000, PIXELS_A_FRAME)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    with scratch() as folder, ScriptedModel() as model:
        with HostProcess(folder / "profile", model.environment) as host:
            chat = Chat(host)
        ids = seed(host.home, chat, options.messages)
        with host, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 800}, locale="en-US")
            header = [
                "Back to message",
                "Work a frame",
                "Median frame",
                "p95",
                "Slowest",
                "Held up",
                "Elements",
                "Heap",
            ]
            table(header, rows(page, chat, ids, through_all=options.all))


if __name__ == "__main__":
    main()
