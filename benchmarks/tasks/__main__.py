"""Gives everyday requests to BotHarness, its peers and a plain loop, all on one real model, and checks the outcomes."""

import argparse
import asyncio
import hashlib
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.tasks import results, sandbox, trial
from benchmarks.tasks.botharness import BotHarness
from benchmarks.tasks.hermes import Hermes
from benchmarks.tasks.meter import Limits, Model, ModelUnreachable
from benchmarks.tasks.nanobot import Nanobot
from benchmarks.tasks.plain import PlainLoop
from benchmarks.tasks.sets import SETS
from botharness.models.local.protocol import ModelUnavailable
from botharness.models.local.server import LocalServer

CONTESTANTS = {"botharness": BotHarness, "plain": PlainLoop, "nanobot": Nanobot, "hermes": Hermes}
#: Hermes's prompt alone nearly fills the built-in server's usual context.
LOCAL_CONTEXT_TOKENS = 32_768


def parse_options(arguments):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tasks", description=__doc__)
    add, usual, everyone = parser.add_argument, Limits(), ", ".join(CONTESTANTS)
    add("names", nargs="*", metavar="CONTESTANT", help=f"of {everyone}; by default all")
    add("--model", required=True, help="its name at --url, or local:FILE.gguf for the built-in server")
    add("--url", help="of a Chat Completions server, such as http://127.0.0.1:11434/v1; its key is $TASKS_API_KEY")
    add("--threads", type=int, help="the most that the built-in server may use")
    add("--set", choices=SETS, default="tuning", help="(%(default)s)")
    add("--only", nargs="+", metavar="TASK", help="ids or kinds, such as reminder or edit-typo")
    add("--out", type=Path, default="~/.cache/botharness-tasks", help="for results and transcripts (%(default)s)")
    add("--reuse", type=Path, metavar="OUT", help="take from an earlier run what it has for all but BotHarness")
    add("--cache", type=Path, default="~/.cache/botharness-race", help="for the peers' installs (%(default)s)")
    add("--max-calls", type=int, default=usual.calls, help="for a task (%(default)s)")
    add("--max-output", type=int, default=usual.output_tokens, help="tokens for a call (%(default)s)")
    add("--max-seconds", type=float, default=usual.seconds, help="for a task (%(default)s)")
    add("--at-least", type=int, default=0, metavar="N", help="fail unless each contestant gets this many done")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in CONTESTANTS]:
        parser.error(f"there is no contestant {unknown[0]!r}. Choose from {everyone}.")
    if options.model.startswith("local:") == bool(options.url):
        parser.error("give either --model local:FILE.gguf, or --model NAME and --url.")
    tasks = SETS[options.set]
    if unknown := [word for word in options.only or () if all(word not in (task.id, task.kind) for task in tasks)]:
        parser.error(f"this set has no task or kind {unknown[0]!r}. Kinds: {', '.join({t.kind: 0 for t in tasks})}.")
    options.tasks = [task for task in tasks if not options.only or {task.id, task.kind} & {*options.only}]
    options.limits = Limits(options.max_calls, options.max_output, options.max_seconds)
    return options


@asynccontextmanager
async def serving(options):
    if options.url:
        yield Model(options.url.rstrip("/"), options.model, os.environ.get("TASKS_API_KEY", ""))
        return
    if options.threads:
        os.environ["OMP_THREAD_LIMIT"] = str(options.threads)  # llama.cpp computes on OpenMP's threads.
    server, spec = LocalServer(lambda: None, context_tokens=LOCAL_CONTEXT_TOKENS), options.model.removeprefix("local:")
    try:
        endpoint = await server.endpoint(spec)
        yield Model(endpoint.base_url, Path(spec).name.removesuffix(".gguf"), endpoint.api_key)
    finally:
        await server.close()


def conditions_of(entrant, task, options):
    """All that a saved result must share with this run to stand in for it."""
    wording = repr((task.messages, [check.wanted for check in task.checks], task.files))
    limits = {"calls": options.max_calls, "output_tokens": options.max_output}
    return {
        "agent": entrant.name,
        "model": options.model,
        "task": hashlib.sha256(wording.encode()).hexdigest(),
    } | limits


async def run(entrants, options):
    out, found = options.out.expanduser(), {entrant.name: [] for entrant in entrants.values()}
    async with serving(options) as model:
        for name, entrant in entrants.items():
            may_reuse = options.reuse and name != "botharness"
            for task in options.tasks:
                conditions = conditions_of(entrant, task, options)
                if not (result := may_reuse and results.load(options.reuse.expanduser() / name, conditions, task)):
                    result, *records = await trial.attempt(entrant, task, model, options.limits)
                    results.save(out / name, conditions, result, *records)
                found[entrant.name].append(result)
                print(results.line(name, result), flush=True)
    heading = {"model": options.model, "set": options.set, "limits": options.limits._asdict()}
    results.report(out / f"{options.set}.json", heading, found)
    return min(sum(result.done for result in each) for each in found.values())


def main(arguments=None):
    options = parse_options(arguments)
    sandbox.require_support()
    cache, kinds = options.cache.expanduser().resolve(), {n: CONTESTANTS[n] for n in options.names or CONTESTANTS}
    entrants = {name: kind(cache / name) if kind.is_peer else kind() for name, kind in kinds.items()}
    for entrant in entrants.values():
        entrant.install()
    try:
        done = asyncio.run(run(entrants, options))
    except (ModelUnavailable, ModelUnreachable) as error:
        sys.exit(str(error))
    if done < options.at_least:
        sys.exit(f"Only {done} tasks were done, and {options.at_least} must be.")


if __name__ == "__main__":
    main()
