"""Times every bridge method, tool, command and page on a small Profile and a large one.

uv run python -m benchmarks.width [--cache FOLDER] [--only PATTERN ...] [--all] [--slow]
"""

import argparse
import subprocess
import sys
import threading
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median

from benchmarks import kit
from benchmarks.kit import figure, ms
from benchmarks.width import cases, clients, load, pages, seed
from benchmarks.width.samples import Samples
from benchmarks.width.stage import PATIENCE, Cost, staged
from botharness.core.errors import Refusal
from botharness.testing import wait_for

ROUNDS = {"method": 3, "tool": 3, "route": 3, "page": 2, "command": 1}
SHOWN = 15


def make_busy(samples):
    """One Bot in 20 waits for an approval, one in 50 thinks, and a tab is open."""
    stage, others = samples.stage, samples.slugs[5:]
    asking, thinking = others[::20], others[1::50]
    for slug in (*asking, *thinking):
        samples.call("channelSend", channelId=f"dm-{slug}", body="Ask." if slug in asking else "Think.")
    wait_for(lambda: len(samples.call("approvals")["approvals"]) == len(asking), seconds=PATIENCE)
    stage.thinkers = len(thinking)
    events = stage.closing.enter_context(samples.host.stream(channelId=stage.dm, scope="activity"))
    threading.Thread(target=lambda: all(events), daemon=True).start()


def measure(samples, chosen, not_timed):
    """The median of each figure, but the worst of the stalls: a first call, which may import something, counts."""
    costs = {}
    for kind, name, take in chosen:
        if sys.stderr.isatty():
            print(f"{kind} {name}\x1b[K", end="\r", file=sys.stderr)
        try:
            runs = [take(samples) for _ in range(1 if name in cases.ONCE else ROUNDS[kind])]
        except (Refusal, AttributeError) as error:
            not_timed[f"Its case failed: {' '.join(str(error).split())[:200]}"].append(name)
        else:
            seconds, cpu, steps, stall, stall_cpu = zip(*runs, strict=True)
            costs[kind, name] = Cost(median(seconds), median(cpu), median(steps), max(stall), max(stall_cpu))
    return costs


def report(small, large, show_all):
    def show(title, keys, by):
        print(f"\n## {title}\n")
        header = ("Call", "Small", "Large", "Host CPU, small", "large", "SQLite steps", "Longest stall", "its CPU")
        kit.table(header, (row(key) for key in sorted(keys, key=by, reverse=True)[: None if show_all else SHOWN]))

    def row(key):
        few, many = small[key], large[key]
        times = map(ms, (few.seconds, many.seconds, few.cpu, many.cpu))
        return " ".join(key), *times, figure(int(many.steps)), ms(many.stall), ms(many.stall_cpu)

    both = [key for key in large if key in small]
    for kind in ROUNDS:
        if keys := [key for key in both if key[0] == kind]:
            middle = ms(median(large[key].seconds for key in keys))
            show(f"The slowest of {len(keys)} {kind} cases (median {middle})", keys, lambda key: large[key].seconds)
    if both and not show_all:
        show("The worst growth in CPU time", both, lambda key: large[key].cpu / small[key].cpu)
        show("The longest stalls", both, lambda key: large[key].stall)


def main(cache, only, show_all, slow):
    def is_chosen(*names):
        return any(fnmatchcase(name, pattern) for name in names for pattern in only)

    not_timed, chosen = defaultdict(list), []
    for kind, name, take in (*pages.declared(), *clients.declared()):
        if name in cases.SLOW and not slow:
            take = "Reads the whole database; `--slow` adds it"
        if is_chosen(kind, name):
            if isinstance(take, str):
                not_timed[take].append(name)
            else:
                chosen.append((kind, name, take))
    chosen.sort(key=lambda case: cases.ONCE.index(case[1]) if case[1] in cases.ONCE else -1)

    costs, whole = {}, defaultdict(list)
    for size in ("small", "large"):
        original, rows = seed.seeded(cache, size), []
        with kit.scratch() as folder:
            subprocess.run(["cp", "-Rp", original, home := folder / "profile"], check=True)
            if is_chosen("load"):
                rows += (*load.at_rest(home), *load.slow_disk(home))
            with staged(home) as stage:
                make_busy(samples := Samples(stage, folder))
                if is_chosen("load"):
                    rows += (*load.readers(stage), *load.replies(stage), *load.searches(samples))
                costs[size] = measure(samples, chosen, not_timed)
        for name, value, unit in rows:
            whole[name].append(figure(value, unit))

    if whole:
        kit.table(("The Host", "Small", "Large"), ((name, *figures) for name, figures in whole.items()))
    report(costs["small"], costs["large"], show_all)
    print("\n## Not timed\n")
    kit.table(("Why", "What"), ((why, ", ".join(dict.fromkeys(names))) for why, names in not_timed.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="keep the seeded Profiles here")
    parser.add_argument(
        "--only", nargs="+", default=["*"], help=f"names such as 'channel*', or {', '.join(ROUNDS)}, load"
    )
    parser.add_argument("--all", action="store_true", help=f"print every case, and not the worst {SHOWN}")
    parser.add_argument("--slow", action="store_true", help="add backups, purges and deletions, which take minutes")
    options = parser.parse_args()
    with kit.scratch() as temporary:
        main(options.cache or temporary, options.only, options.all, options.slow)
