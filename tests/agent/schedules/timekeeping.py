"""Moving the clock, and reading what came of it."""

import json
from datetime import datetime

from botharness.testing import ManualClock, call, send, wait_for

DAY = 24 * 3600


def clock_at(time):
    return ManualClock(datetime.fromisoformat(time))


def create(chat, cadence, **fields):
    fields = {"title": "Stretch", "prompt": "TIME-TO-STRETCH"} | fields
    return chat.host.call("scheduleCreate", slug=chat.slug, cadence=cadence, **fields)["schedule"]


def on(chat, method, schedule, **args):
    return chat.host.call(method, slug=chat.slug, scheduleId=schedule["id"], **args)


def listed(chat):
    return chat.host.call("schedules", slug=chat.slug)["schedules"]


def history(chat, schedule):
    return on(chat, "scheduleHistory", schedule)["firings"]


def outcomes(chat, schedule):
    """Oldest first, with each repeat."""
    firings = reversed(history(chat, schedule))
    return [firing["outcome"] for firing in firings for _ in range(firing.get("repeats", 0) + 1)]


def settle(chat):
    """Waits until nothing is due, no check runs and the Bot is idle."""
    now = chat.host.clock.now()
    wait_for(lambda: all(datetime.fromisoformat(each["nextAt"]) > now for each in listed(chat) if "nextAt" in each))
    wait_for(lambda: not any(on(chat, "scheduleHistory", each)["checking"] for each in listed(chat)))
    # A commit can be read a moment before it wakes the Bot. A write is answered only after the earlier ones have.
    chat.host.call("channelDm", slug=chat.slug)
    chat.wait_until_idle()


def pass_time(chat, seconds, *, times=1):
    for _ in range(times):
        chat.host.clock.advance(seconds)
        settle(chat)


def use(chat, model, tool, /, **arguments):
    """Has the Bot call one tool, and returns the result."""
    model.play(call(tool, **arguments), send(f"Done {len(model.requests)}"))
    chat.ask("Please do")
    (result,) = model.requests[-1].results
    return json.loads(result) if result.startswith(("{", "[{", "[]")) else result


def pending(host):
    return [kind for (kind,) in host.query("SELECT source_class FROM admissions WHERE state = 'pending' AND wakes")]
