"""Results on disk, and their table. A contestant's folder has, for each task, a result, a transcript and requests."""

import json
from dataclasses import asdict

from benchmarks.kit import table
from benchmarks.tasks.trial import Result

_SUMS = ("done", "calls", "tokens", "cards")


def save(folder, conditions, result, transcript, requests):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{result.task}.md").write_text(transcript, encoding="utf-8")
    _write(folder / f"{result.task}.requests.json", requests)
    _write(folder / f"{result.task}.json", {"conditions": conditions, "result": asdict(result)})


def load(folder, conditions, task):
    """A saved result, if it was got under the same conditions."""
    if not (file := folder / f"{task.id}.json").exists():
        return None
    saved = json.loads(file.read_text(encoding="utf-8"))
    return Result(**saved["result"]) if saved["conditions"] == conditions else None


def line(name, result):
    cost = f"{result.calls:2} calls {result.tokens:7,} tokens {result.cards} cards {result.seconds:4.0f} s"
    notes = [f"ran out of {result.limit}"] * bool(result.limit) + [f"wanted {fault}" for fault in result.faults]
    return f"{'done' if result.done else 'FAIL'} {name} {result.task:20} {cost}  {'; '.join(notes)[:100]}".rstrip()


def report(file, heading, results):
    """`results` has a list for each contestant's name."""
    totals = {name: {key: sum(getattr(one, key) for one in each) for key in _SUMS} for name, each in results.items()}
    contestants = {name: totals[name] | {"tasks": list(map(asdict, each))} for name, each in results.items()}
    _write(file, heading | {"contestants": contestants})
    rows = (
        (name, f"{total['done']} of {len(results[name])}", total["calls"], f"{total['tokens']:,}", total["cards"])
        for name, total in totals.items()
    )
    print()
    table(["Agent", "Done", "Calls", "Tokens", "Cards"], rows)
    print(f"\nAs JSON: {file}. The transcripts are in the folders beside it.")


def _write(file, value):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value, ensure_ascii=False, indent=1), encoding="utf-8")
