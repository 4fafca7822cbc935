"""`uv run python -m benchmarks.chaos --kills 1000 --seed 1`. Exits with 1 if the audit finds anything."""

import argparse
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.chaos.audit import findings, totals
from benchmarks.chaos.run import APPS, run
from benchmarks.kit import figure, table


def one_profile(home, kills, seed, apps):
    try:
        progress = partial(print, f"{home.name}:", file=sys.stderr, flush=True)
        evidence = run(home, kills, seed, apps=apps, progress=progress)
    except Exception:  # Such as a request to the model that is not well formed, or a call that is refused.
        return {}, [f"{home.name}: {traceback.format_exc()}"]
    return totals(evidence), [f"{home.name}: {each}" for each in findings(evidence)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--profiles", type=int, default=2, help="share the kills among this many Hosts, run at once")
    parser.add_argument("--apps", nargs="+", choices=APPS, default=list(APPS), help="the chat apps to connect")
    options = parser.parse_args()

    folder, started, numbers = Path(tempfile.mkdtemp(prefix="chaos-")), time.monotonic(), range(options.profiles)
    homes = [folder / f"profile-{number}" for number in numbers]
    shares = [len(range(number, options.kills, options.profiles)) for number in numbers]
    counts, found = Counter(), []
    with ProcessPoolExecutor(options.profiles) as pool:
        seeds = [f"{options.seed}/{number}" for number in numbers]
        for total, more in pool.map(partial(one_profile, apps=options.apps), homes, shares, seeds):
            counts.update(total)
            found += more
    table(("What", "Count"), [*((name, figure(count)) for name, count in counts.items()), ("Findings", len(found))])
    print(f"\nSeed {options.seed}, {time.monotonic() - started:.0f} s.", *found, sep="\n")
    if found:
        sys.exit(f"The Profiles are kept in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
