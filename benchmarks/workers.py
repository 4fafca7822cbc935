"""Times tools on a worker against the Host's own, and one worker against four: `uv run python -m benchmarks.workers`.

It needs `temporal` on PATH. The server, the workers and the Host all run on this machine, so no network is in it.
"""

import time
from contextlib import ExitStack

from benchmarks.kit import Times, ms, scratch, table, tool_seconds
from botharness.testing import Chat, ScriptedModel, call, running_host, send, sleep, wait_for
from tests.tools.workers.cluster import WorkerProcess, connect, temporal_server

CALLS, ROUNDS = 10, 5
ASSIGNMENTS, CAPACITY, SECONDS = 32, 2, 5
TOOLS = {
    "`read`, 1 kB": (CALLS, lambda there, n: call("read", path=f"{there}/small.txt", limit=100 + n)),
    "`write`, 1 kB": (CALLS, lambda there, n: call("write", path=f"{there}/{n}.txt", content="x" * 1000)),
    '`bash("true")`': (CALLS, lambda there, n: call("bash", command=f"true {n}", workdir=there)),
    "`read`, a page of 10 MB": (1, lambda there, n: call("read", path=f"{there}/large.txt", limit=100)),
    "Attaching 10 MB": (1, lambda there, n: call("channel_attachment_import", file_path=f"{there}/large.txt")),
}


def grant(chat, path):
    return chat.host.call("grantCreate", slug=chat.slug, path=path)["grant"]["id"]


def seconds_a_call(host, model, there, count, make):
    """What one call adds to a Turn."""
    grant(chat := Chat(host, f"Timer {time.monotonic_ns()}"), there)
    first, *others = (make(there, number) for number in range(count))
    gaps = Times()
    for _ in range(ROUNDS):
        taken, results = tool_seconds(chat, model, sum(others, first))
        assert not any('"error"' in result for result in results), results
        gaps.append(taken / count)
    return gaps.median


def rows(host, model, folder):
    for name, tool in TOOLS.items():
        here, there = (seconds_a_call(host, model, each, *tool) for each in (str(folder), f"w1:{folder}"))
        yield name, ms(here), ms(there), ms(there - here)


def seconds_for_all(host, model, pool):
    grant_id, reported = grant(chat := Chat(host, f"Boss {time.monotonic_ns()}"), pool), []

    def script(request):
        if request.is_assignment and request.results:
            reported.append(request.results)
            return call("report_to_orchestrator", state="completed", summary="Done")
        if request.is_assignment:
            return call("bash", command=f"sleep {SECONDS}")
        if any(message["role"] == "tool" for message in request.messages):
            return sleep()
        starts = [call("create_assignment", purpose=f"Wait {n}", grant_id=grant_id) for n in range(ASSIGNMENTS)]
        return sum(starts[1:], starts[0]) + send("Started")

    model.script, began = script, time.perf_counter()
    chat.say("go")
    wait_for(lambda: time.sleep(0.05) or len(reported) == ASSIGNMENTS, seconds=240)
    took = time.perf_counter() - began
    assert reported == [["[Exit code 0.]"]] * ASSIGNMENTS, reported
    chat.wait_until_idle()
    return took


def main():
    with ExitStack() as stack:
        top = stack.enter_context(scratch())
        (folder := top / "work").mkdir()
        (folder / "small.txt").write_text("A line of nineteen.\n" * 50)
        (folder / "large.txt").write_text("".join(f"{hash(str(n)):019}\n" for n in range(500_000)))
        address, names = stack.enter_context(temporal_server(top)), ["w1", "w2", "w3", "w4"]
        for name in names:
            options = [
                "--root",
                folder,
                "--capacity",
                str(CAPACITY),
                "--pool",
                "four",
                *["--pool", "one"] * (name == "w1"),
            ]
            stack.enter_context(WorkerProcess(address, name, top / name, *options)).wait_until_ready()
        model = stack.enter_context(ScriptedModel())
        host = stack.enter_context(running_host(top / "profile", model.environment))
        connect(host, address, *names)
        host.call("assignmentLimitSet", limit=ASSIGNMENTS)

        table(["Call", "On the Host", "On a worker", "Added"], rows(host, model, folder))
        one, four = (seconds_for_all(host, model, f"@{pool}:{folder}") for pool in ("one", "four"))
        print(f"\n{ASSIGNMENTS} Assignments: {one:.1f} s on one worker, {four:.1f} s on four ({one / four:.1f} times)")


if __name__ == "__main__":
    main()
