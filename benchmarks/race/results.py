"""The race's table."""

import os
import platform
from operator import attrgetter

from benchmarks.kit import figure, ms, table

#: A row's title, its field of `Figures`, how to print it, and whether more is better, if either is.
ROWS = (
    ("Start to ready", "ready", lambda value: figure(value, "s"), False),
    ("Start to first reply", "first_reply", lambda value: figure(value, "s"), False),
    ("Idle memory, after a restart", "memory_restarted", lambda value: figure(value, "MiB"), False),
    ("Idle memory, first run", "memory_first_run", lambda value: figure(value, "MiB"), False),
    ("Reply, fresh conversation", "fresh.until_over", ms, False),
    ("Reply, turns 201 to 220", "long.until_over", ms, False),
    ("Turns a second, 20 conversations", "turns_a_second", figure, True),
    ("First request", "first_request", lambda value: figure(value, "bytes"), False),
    ("Answer's text, fresh conversation", "fresh.until_text", ms, False),
    ("Answer's text, turns 201 to 220", "long.until_text", ms, False),
    ("A Turn with five tool calls", "five_calls", ms, False),
    ("A message in flight at `kill -9`", "after_kill", str, None),
)


def show(figures, route, *, is_short):
    """One that lacks the route has no `Figures`. The ratio is to the row's best timed peer: above 1, we lead."""
    ours = [each for contestant, each in figures.items() if not contestant.is_peer]
    peers = [each for contestant, each in figures.items() if contestant.is_peer and each]
    has_ratio = bool(ours and peers)

    def rows():
        for title, field, shown, more_is_better in ROWS:
            read = attrgetter(field)
            cells = [
                "lacks this route" if not each else "not timed" if read(each) is None else shown(read(each))
                for each in figures.values()
            ]
            ratio, theirs = "", list(filter(None, map(read, peers)))
            if has_ratio and more_is_better is not None and theirs and read(ours[0]):
                ratio = f"{read(ours[0]) / max(theirs) if more_is_better else min(theirs) / read(ours[0]):.2f}x"
            yield title, *cells, *[ratio] * has_ratio

    table(["Measure", *(each.name for each in figures), *["Against the best peer"] * has_ratio], rows())
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"\nThe {route} route. {machine}. Load average over the last five minutes: {os.getloadavg()[1]:.1f}.")
    if is_short:
        print("A short run: it took far fewer turns than the rows say, so do not quote it.")
