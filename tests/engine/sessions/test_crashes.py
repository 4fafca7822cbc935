"""`kill -9` at chosen moments. `tests/faults/test_chaos.py` kills at random ones."""

import re
import time

import pytest

from botharness.testing import Chat, Gate, call, send, wait_for
from tests.hosts import HostProcess


@pytest.mark.parametrize("ending", ["kill", "stop"])
def test_messages_sent_during_a_turn_reach_the_model_once_and_in_order(host_process, model, ending):
    chat = Chat(host_process)
    model.play(Gate())
    chat.say("start")
    wait_for(lambda: model.requests)
    for number in range(10):
        chat.say(f"line-{number}")
    getattr(host_process, ending)()
    model.play(send("All here"))
    host_process.start()
    chat.wait_for_reply("All here")
    assert re.findall(r"line-(\d)", model.requests[-1].text) == list("0123456789")


def test_a_turn_that_takes_the_host_down_three_times_waits_for_a_person(host_process, model):
    chat = Chat(host_process)
    model.script = lambda _: Gate()
    chat.say("poison")
    for attempt in range(1, 4):
        wait_for(lambda attempt=attempt: len(model.requests) == attempt)
        host_process.kill()
        host_process.start()
    chat.wait_until_idle()
    assert [row["card"]["code"] for row in chat.messages("system")] == ["needs-repair"]
    assert len(model.requests) == 3

    model.play(send("Fixed"))
    host_process.call("turnRetry", slug=chat.slug)
    chat.wait_for_reply("Fixed")


def test_clean_restarts_are_not_held_against_a_turn(host, chat, model):
    gate = Gate()
    model.script = lambda _: gate + send("Answer")
    chat.say("question")
    for attempt in range(1, 5):
        wait_for(lambda attempt=attempt: len(model.requests) == attempt)
        host.restart()
    gate.open()
    chat.wait_until_idle()
    assert [message["body"] for message in chat.messages()] == ["question", "Answer"]


def test_a_call_with_an_outside_effect_is_never_run_again_after_a_crash(host, chat, model, monkeypatch):
    from botharness.engine.files import files

    writes = []

    def slow_write():
        writes.append(1)
        time.sleep(0.3)

    monkeypatch.setattr(files, "write", lambda place, _: place.path.name == "a.md" and slow_write())
    model.play(call("write", path="a.md", content="x") + send("Next", then_sleep=False), send("End"))
    chat.say("go")
    wait_for(lambda: writes)
    host.restart()
    chat.wait_until_idle()
    assert len(writes) == 1
    assert "outcome-unknown" in model.requests[1].results[0]
    assert chat.replies() == ["Next", "End"]


def test_mail_that_was_claimed_before_the_first_request_is_answered_after_a_kill(home, model):
    with HostProcess(home, {}) as host:
        chat = Chat(host)
        chat.say("question")
        wait_for(lambda: host.query("SELECT state FROM admissions") == [("observed",)])
        host.kill()
        model.play(send("Answer"))
        host.environment = model.environment
        host.start()
        chat.wait_until_idle()
        assert (chat.replies(), [request.said for request in model.requests]) == (["Answer"], [["question"]])


def test_a_kill_in_a_command_leaves_a_history_that_providers_take_through_later_restarts(host_process, model):
    if host_process.call("sandboxStatus")["name"] == "none":
        pytest.skip("no sandbox works here")
    chat, command = Chat(host_process), call("bash", command="echo ran >> runs; sleep 600")
    model.play(command, send("Not sure"), send("Here"))
    chat.say("go")
    wait_for(lambda: (chat.memory / "runs").exists() and (chat.memory / "runs").read_text())
    host_process.kill()
    host_process.start()
    chat.wait_for_reply("Not sure")
    host_process.restart()
    assert chat.ask("there?") == ["Here"]
    assert "Interrupted: outcome unknown" in model.requests[1].results[0]
    assert (chat.memory / "runs").read_text() == "ran\n"
