import asyncio
import os

import psutil
import pytest
import uvloop

from botharness.core.child_program import ChildFailed, ChildProgram, Progress

PROGRAM = """
import os, time
from botharness.core.child_program import Progress, serve

def answer(word, report):
    print("noise", flush=True)
    report(Progress(1, 2))
    if word == "hang":
        time.sleep(600)
    return os.getpid() if word == "pid" else int(os.environ[word])

serve(str, answer)
"""


def test_a_child_serves_until_it_fails_hangs_or_idles(tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text(PROGRAM)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("OPENAI_API_KEY", "1")

    async def run():
        child, seen = ChildProgram("helper", int, idle_seconds=0.01), []
        first = await child.ask("pid", seconds=60, on_progress=seen.append)
        assert (child.is_warm, seen, await child.ask("pid", seconds=60)) == (True, [Progress(1, 2)], first)
        with pytest.raises(ChildFailed, match="OPENAI_API_KEY"):
            await child.ask("OPENAI_API_KEY", seconds=60)
        with pytest.raises(ChildFailed, match="Timeout"):
            await child.ask("hang", seconds=0.05)
        last = await child.ask("pid", seconds=60)
        while psutil.pid_exists(first) or psutil.pid_exists(last):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        assert not child.is_warm
        await child.close()

    uvloop.run(run())
