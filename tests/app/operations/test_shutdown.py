import signal

import pytest

from botharness.testing import Chat, Gate, call, send, wait_for
from tests.agent.assignments.scripts import delegate, listed, play

DONE = call("report_to_orchestrator", state="completed", summary="Done")


@pytest.fixture
def chat(host_process):
    if host_process.call("sandboxStatus")["name"] == "none":
        pytest.skip("no sandbox works here")
    return Chat(host_process)


def stop_during(chat, command, model, *then):
    """Signals the Host while an Assignment runs the command. Returns the folder that it runs in."""
    play(model, bot=[delegate()], worker=[call("bash", command=f"echo ran >> runs; {command}"), *then])
    chat.say("Go")
    [runs] = wait_for(lambda: list(chat.host.home.glob("bots/*/scratch/*/runs")))
    chat.host.process.send_signal(signal.SIGTERM)
    wait_for(lambda: "Waiting up to" in (chat.host.home / "logs" / "host.log").read_text())
    return runs.parent


def test_an_assignment_goes_on_after_stops_in_a_tool_and_in_a_request(chat, host_process, model):
    folder = stop_during(chat, "until [ -e go ]; do sleep 0.02; done; echo $((6 * 7))th", model, Gate(), DONE)
    chat.say("Sent while it stops")
    (folder / "go").touch()
    assert host_process.process.wait(15) == 0
    assert not any("Sent while it stops" in request.text for request in model.requests)

    host_process.start()
    wait_for(lambda: any("42th" in request.text for request in model.requests))
    wait_for(lambda: any("Sent while it stops" in request.text for request in model.requests))
    host_process.restart()
    wait_for(lambda: listed(chat)[0].get("latestReport"))
    assert listed(chat)[0]["latestReport"]["summary"] == "Done"
    assert (folder / "runs").read_text() == "ran\n"
    assert not any("restarted" in request.text for request in model.requests)


def test_a_second_signal_stops_the_tool_and_it_is_not_run_again(chat, host_process, model):
    folder = stop_during(chat, "sleep 600", model, send("Never"))
    host_process.stop(signal.SIGINT)
    assert host_process.process.returncode == 0
    host_process.start()
    wait_for(lambda: listed(chat)[0]["activity"] == "error")
    assert (folder / "runs").read_text() == "ran\n"
