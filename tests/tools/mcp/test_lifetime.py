import os
import re
import signal
import subprocess
import sys

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, wait_for
from botharness.tools.mcp.connection import IDLE_SECONDS
from botharness.tools.mcp.servers import CALL_SECONDS
from botharness.tools.mcp.source import HELP_SECONDS
from tests.support import decide
from tests.tools.mcp.support import KITCHEN, allow, install, wait_until_gone
from tests.tools.web.calling import run, start


def make_it_hang(chat, model, note):
    """Returns the ids of the server and of its child."""
    run(chat, model, "mcp__kitchen__hang", note=str(note))
    decide(chat, "allowed-once")
    return wait_for(lambda: note.exists() and note.read_text().split())


def test_no_heavy_library_is_imported_at_start():
    code = "import sys, botharness.app.host; print({'mcp', 'httpx2', 'json5', 'turbohtml', 'w3lib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_server_runs_only_while_it_is_used(chat, model, clock, host):
    install(chat, kitchen=KITCHEN)
    allow(chat, model, "mcp__kitchen__pid")
    first = run(chat, model, "mcp__kitchen__pid")
    clock.advance(IDLE_SECONDS - 1)
    assert run(chat, model, "mcp__kitchen__pid") == first
    clock.advance(IDLE_SECONDS)
    wait_until_gone(first)

    assert "mcp__kitchen__add" in run(chat, model, "tool_help", query="numbers")
    assert IDLE_SECONDS not in clock.sleeps, "describing its tools started it"
    second = run(chat, model, "mcp__kitchen__pid")
    host.call("mcpServerRemove", name="kitchen")
    wait_until_gone(second)


def test_a_death_fails_only_the_call_that_it_interrupts(chat, model):
    install(chat, kitchen=KITCHEN)
    mail = allow(chat, model, "mcp__kitchen__crash")
    assert "outcome-unknown" in mail
    assert "Out of flour" in mail
    allow(chat, model, "mcp__kitchen__pid")
    first = int(run(chat, model, "mcp__kitchen__pid"))
    os.kill(first, signal.SIGKILL)
    wait_until_gone(first)
    assert int(run(chat, model, "mcp__kitchen__pid")) != first


def test_a_hanging_server_holds_up_no_other_and_is_replaced(chat, model, clock, tmp_path):
    install(chat, kitchen=KITCHEN, bakery=KITCHEN)
    allow(chat, model, "mcp__bakery__add", a=0, b=0)
    pids = make_it_hang(chat, model, tmp_path / "pids")
    results = start(chat, model, "mcp__bakery__add", a=1, b=1)
    assert wait_for(lambda: results) == ["2"]
    clock.advance(CALL_SECONDS)
    wait_for(lambda: "No answer in 300 seconds" in model.requests[-1].input)
    chat.wait_until_idle()
    assert "The result:\n4" in allow(chat, model, "mcp__kitchen__add", a=2, b=2)
    wait_until_gone(*pids)


def test_even_a_deaf_server_and_its_child_die_with_a_killed_host(host_process, model, tmp_path):
    chat = Chat(host_process)
    install(chat, kitchen=KITCHEN)
    pids = make_it_hang(chat, model, tmp_path / "pids")
    host_process.kill()
    wait_until_gone(*pids)


def test_a_server_that_cannot_start_says_why(chat, host):
    failing = {"command": "sh", "args": ["-c", 'echo "Bad key $KEY" >&2'], "env": {"KEY": "key-0123456789"}}
    install(chat, absent={"command": "no-such-program"}, failing=failing, lost=KITCHEN | {"cwd": "/no/such/folder"})
    causes = {"absent": "Cannot run 'no-such-program'", "failing": r"Bad key \[redacted\]", "lost": "is not a folder"}
    for name, cause in causes.items():
        with pytest.raises(Refusal, match=cause):
            host.call("mcpServerTest", name=name)
    assert all(server["problem"] for server in host.call("mcpServers")["servers"])


def test_tool_help_outlasts_servers_that_are_down_or_silent(chat, model, clock):
    install(chat, absent={"command": "no-such-program"}, silent={"command": "sleep 60"})
    assert "web_fetch" in run(chat, model, "tool_help", query="web_fetch schedules")  # The clock has not moved.
    results = start(chat, model, "tool_help", query="web_fetch mcp__silent mcp__absent")
    wait_for(lambda: chat.host.call("mcpServers")["servers"][0].get("problem"))
    wait_for(lambda: clock.sleeps.count(HELP_SECONDS) == 1)
    clock.advance(HELP_SECONDS)
    found = wait_for(lambda: results)[0]
    assert "web_fetch" in found
    assert re.search("silent .*still starting", found)
    assert re.search("absent .*Cannot run", found, re.DOTALL)
    chat.wait_until_idle()
    assert "still starting" in run(chat, model, "tool_help", query="mcp__silent")
