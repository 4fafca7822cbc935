"""Times `bash("true")` in a real Host, under each sandbox: `uv run python -m benchmarks.shell`.

The figure is what one more call adds to a Turn, so it holds the sandbox, the checks of Git's settings and both commits.
"""

import subprocess

from benchmarks.kit import (
    Times,
    ms,
    scratch,
    table,
    tool_seconds,
)
from botharness.testing import Chat, ScriptedModel, call, running_host

CALLS, ROUNDS = 20, 7


def milliseconds(chat, model):
    first, *others = (call("bash", command=f"true {number}") for number in range(CALLS))
    gaps = Times()
    for _ in range(ROUNDS):
        taken, results = tool_seconds(chat, model, sum(others, first))
        assert results == ["[Exit code 0.]"] * CALLS, results
        gaps.append(taken / CALLS)
    return ms(gaps.median)


def make_repository(folder):
    for number in range(5000):
        (inner := folder / f"package{number // 100}" / f"module{number}").mkdir(parents=True)
        for file in range(10):
            (inner / f"{file}.py").touch()
    subprocess.run(["sh", "-c", "git init -q && git add ."], cwd=folder, check=True)


def measure(folder, model):
    make_repository(repository := folder / "repository")
    for name in ("bubblewrap", "landlock", "seatbelt"):
        with running_host(folder / name, {**model.environment, "BOTHARNESS_SANDBOX": name}) as host:
            if host.call("sandboxStatus")["name"] != name:
                continue
            chat = Chat(host)
            small = milliseconds(chat, model)
            chat.grant(repository)
            yield name, small, milliseconds(chat, model), "25 ms"


if __name__ == "__main__":
    with scratch() as folder, ScriptedModel() as model:
        table(["Sandbox", "In Memory", "With a writable repository of 50,000 files", "Target"], measure(folder, model))
