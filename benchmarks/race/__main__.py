"""Races BotHarness against its peers, each installed from its package, on one scripted model that answers at once."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import uvloop

from benchmarks.kit import scratch
from benchmarks.race import course, isolation, results
from benchmarks.race.botharness import PlainInstall
from benchmarks.race.deepseek import DeepSeek
from benchmarks.race.hermes import Hermes
from benchmarks.race.nanobot import Nanobot
from benchmarks.race.openclaw import OpenClaw
from benchmarks.race.wires import WIRES

CONTESTANTS = {
    "botharness": PlainInstall,
    "nanobot": Nanobot,
    "hermes": Hermes,
    "deepseek": DeepSeek,
    "openclaw": OpenClaw,
}


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.race", description=__doc__)
    everyone, usual = ", ".join(CONTESTANTS), [name for name in CONTESTANTS if name != "openclaw"]
    parser.add_argument("names", nargs="*", metavar="CONTESTANT", help=f"of {everyone}; by default all but openclaw")
    parser.add_argument("--openclaw", action="store_true", help="add OpenClaw, whose install needs micromamba")
    parser.add_argument("--cache", type=Path, default="~/.cache/botharness-race", help="for the installs (%(default)s)")
    parser.add_argument(
        "--route", choices=WIRES, default="compatible", help="for all: compatible is Chat Completions, openai Responses"
    )
    parser.add_argument("--short", action="store_true", help="a few turns of each kind and no kill, to try it out")
    parser.add_argument(
        "--skip",
        nargs="+",
        default=[],
        metavar="PART",
        choices=[*course.PARTS, *(f"{name}:{part}" for name in CONTESTANTS for part in course.PARTS)],
        help=f"of {', '.join(course.PARTS)}; for one contestant alone, as in hermes:long",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in CONTESTANTS]:
        parser.error(f"there is no contestant {unknown[0]!r}. Choose from {everyone}.")
    options.names = list(dict.fromkeys((options.names or usual) + ["openclaw"] * options.openclaw))
    return options


def plan_for(name, options):
    plan = course.SHORT if options.short else course.FULL
    return replace(plan, skipped=plan.skipped | {part.removeprefix(f"{name}:") for part in options.skip})


def main():
    options = parse_options()
    cache = options.cache.expanduser().resolve()
    kinds = {name: CONTESTANTS[name] for name in options.names}
    entered = {kind(cache / name): plan_for(name, options) for name, kind in kinds.items()}
    contestants = {each: plan for each, plan in entered.items() if options.route in each.routes}
    has_peers = any(contestant.is_peer for contestant in contestants)
    if has_peers:
        isolation.require_support()
    for contestant in contestants:
        contestant.take_route(options.route)
        contestant.install()
    if has_peers and not isolation.is_offline():
        isolation.replace_with_offline([sys.executable, "-m", __package__, *sys.argv[1:]])
    with scratch() as folder:
        figures = uvloop.run(course.race(contestants, folder))
    results.show(dict.fromkeys(entered) | figures, options.route, is_short=options.short)


if __name__ == "__main__":
    main()
