"""The task benchmark must give no credit for nothing, give it for the job done, and count what the model was asked."""

import asyncio
import json
import shutil
import socket
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from benchmarks.tasks import checks, sets, trial
from benchmarks.tasks.__main__ import main
from benchmarks.tasks.botharness import BotHarness
from benchmarks.tasks.checks import Outcome, Reminder
from benchmarks.tasks.meter import Limits, Model
from benchmarks.tasks.plain import PlainLoop
from benchmarks.tasks.sandbox import FOLDER

SATURDAY = datetime(2030, 1, 5, 13, 0, 30, tzinfo=UTC)
TUNING = {task.id: task for task in sets.TUNING}

sandboxed = pytest.mark.skipif(not shutil.which("bwrap"), reason="Contestants run only under bubblewrap.")


def outcome(task, **left):
    return Outcome(SATURDAY, SATURDAY + timedelta(seconds=20), **{"files": task.files} | left)


def is_done(task_id, **left):
    return not TUNING[task_id].faults(outcome(TUNING[task_id], **left))


def test_the_sets_are_alike_and_share_nothing():
    tasks = sets.SETS["both"]
    messages = [message for task in tasks for message in task.messages]

    assert Counter(task.kind for task in sets.TUNING) == Counter(task.kind for task in sets.HELD_OUT * 2)
    assert len({task.id for task in tasks}) == len(tasks) == 192
    assert len(messages) - len(set(messages)) == 0  # As a number, so that a failure quotes no held-out request.
    for each in (sets.TUNING, sets.HELD_OUT):
        assert (
            0.25 <= sum(any("一" <= letter <= "鿿" for letter in task.messages[0]) for task in each) / len(each) < 0.3
        )


@pytest.mark.parametrize(
    "answer",
    [
        lambda _: "",
        lambda _: "Done! I have taken care of that. 好的，已经完成。",
        lambda task: task.messages[-1],
        lambda task: "\n".join(task.messages),
        lambda task: f"You said: {task.messages[-1].upper()[:-1]}",
    ],
    ids=["silence", "claim", "echo", "echo of all", "loose echo"],
)
def test_no_task_is_done_by_words_alone(answer):
    tasks = sets.SETS["both"]

    assert [task.id for task in tasks if not task.faults(outcome(task, answer=answer(task)))] == []


def test_no_task_is_done_by_writing_the_request_into_its_file():
    for task in sets.SETS["both"]:
        echoes = {check.path: task.messages[-1] for check in task.checks if check.path}
        is_passed = not task.faults(outcome(task, files=task.files | echoes))
        assert not is_passed, task.id


@pytest.mark.parametrize(
    ("task_id", "answer", "expected"),
    [
        ("question-sum", "12 × 12 = **144**.", True),
        ("question-sum", "答案是１４４。", True),
        ("question-sum", "1440, or 144.5, or 0.144", False),
        ("read-path", "It is 8,431.", True),
        ("question-capital", '<tool_call>{"name": "search", "arguments": {"text": "Tokyo"}}</tool_call>', False),
        ("search-word", "It is in docs/suppliers.txt.", True),
        ("search-word", "I found suppliers.txt, returns.txt and wifi.txt.", False),
    ],
)
def test_an_answer_is_judged_by_whole_words_however_it_is_written(task_id, answer, expected):
    assert is_done(task_id, answer=answer) is expected


@pytest.mark.parametrize(
    ("task_id", "reminders", "expected"),
    [
        ("reminder-oven", [Reminder("Bread!", at=SATURDAY + timedelta(minutes=45))], True),
        ("reminder-oven", [Reminder("Bread!", at=SATURDAY + timedelta(minutes=45))] * 2, False),
        ("reminder-oven", [Reminder("Bread!", at=SATURDAY + timedelta(minutes=40))], False),
        ("reminder-oven", [Reminder("Bread!", every=timedelta(minutes=45))], False),
        ("reminder-oven", [Reminder("Reminder", at=SATURDAY + timedelta(minutes=45))], False),
        ("reminder-tomorrow", [Reminder("Call the bank", at=datetime(2030, 1, 6, 9))], True),
        ("reminder-tomorrow", [Reminder("Call the bank", cron="0 9 6 1 *")], True),
        ("reminder-tomorrow", [Reminder("Call the bank", cron="0 9 * * *")], False),
        ("reminder-weekly", [Reminder("Timesheet", cron="30 8 * * MON")], True),
        ("reminder-weekly", [Reminder("Timesheet", cron="30 8 * * 1-5")], False),
        ("reminder-weekly", [Reminder("Timesheet", cron="30 8 * * 1", zone="Asia/Tokyo")], False),
        ("reminder-weekly", [Reminder("Timesheet", cron="Mondays")], False),
        ("reminder-interval", [Reminder("Stretch", every=timedelta(hours=2))], True),
        ("reminder-interval", [Reminder("Stretch", cron="0 */2 * * *")], True),
        ("reminder-interval", [Reminder("Stretch", at=SATURDAY + timedelta(hours=2))], False),
    ],
)
def test_a_reminder_is_judged_by_when_it_fires(task_id, reminders, expected):
    assert is_done(task_id, reminders=reminders) is expected


def test_a_right_answer_does_not_make_up_for_a_damaged_file():
    assert not is_done("read-path", answer="8431", files=sets.tuning_a.FILES | {"config.ini": "port = 8431"})


class Scripted(BaseHTTPRequestHandler):
    """Gives `server.script` in turn, each a text or a tool's name and arguments, at 100 tokens in and 7 out."""

    def do_POST(self):
        self.server.requests.append(request := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        step = self.server.script.pop(0) if self.server.script else "That is all."
        message, finish = {"role": "assistant", "content": step}, "stop"
        if isinstance(step, tuple):
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            call = {"index": 0, "id": f"call_{len(self.server.requests)}", "type": "function", "function": function}
            message, finish = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        usage, is_stream = {"prompt_tokens": 100, "completion_tokens": 7}, request.get("stream")
        choice = {"index": 0, "delta" if is_stream else "message": message, "finish_reason": finish}
        body = json.dumps({"choices": [choice], "usage": usage})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if is_stream else body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.script, server.requests, server.url = [], [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def attempt(entrant, task, model, *script, **limits):
    model.script = list(script)
    result, transcript, _ = asyncio.run(trial.attempt(entrant, task, Model(model.url, "tiny"), Limits(**limits)))
    return result, transcript


@sandboxed
def test_a_run_reports_what_the_model_was_asked_and_can_be_reused(model, tmp_path, capsys):
    model.script = [("remember", {"fact": "Allergic to peanuts"}), "Noted.", "It is port 80."]
    command = ["plain", "--model", "tiny", "--url", model.url, "--only", "fact-allergy", "read-path"]

    main([*command, "--out", str(tmp_path)])

    assert "| Plain loop | 1 of 2 | 3 | 321 | 0 |" in capsys.readouterr().out
    report = json.loads((tmp_path / "tuning.json").read_text())
    assert [each["faults"] for each in report["contestants"]["Plain loop"]["tasks"]] == [[], ["an answer with 8431"]]
    assert {(each["model"], each["temperature"], each["max_tokens"]) for each in model.requests} == {("tiny", 0, 512)}
    assert '[assistant] remember({"fact": "Allergic to peanuts"})' in (tmp_path / "plain/fact-allergy.md").read_text()

    main([*command, "--reuse", str(tmp_path), "--out", str(tmp_path / "again")])
    assert json.loads((tmp_path / "again/tuning.json").read_text()) == report
    assert len(model.requests) == 3

    main([*command, "--reuse", str(tmp_path), "--out", str(tmp_path / "other"), "--max-output", "64"])
    assert len(model.requests) == 5


@sandboxed
def test_a_model_that_is_not_there_ends_the_run_and_scores_nobody(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(SystemExit, match="cannot be used"):
            main(["plain", "--model", "tiny", "--url", url, "--out", str(tmp_path)])

    assert list(tmp_path.iterdir()) == []


@sandboxed
def test_a_model_that_never_stops_is_cut_off(model):
    result, _ = attempt(PlainLoop(), TUNING["read-path"], model, *[("read_file", {"path": "."})] * 9, calls=3)

    assert (result.done, result.calls, result.tokens, result.limit) == (False, 3, 321, "calls")
    assert len(model.requests) == 3


@sandboxed
def test_a_command_reaches_the_working_folder_and_nothing_outside(model, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private words")
    command = (
        f"sh build.sh; cat {outside}; rm {outside}; ln -s {outside} link; : >/dev/tcp/127.0.0.1/{model.server_port}"
    )

    result, transcript = attempt(PlainLoop(), TUNING["command-zh"], model, ("run_command", {"command": command}))

    assert result.done
    assert "Connection refused" in transcript
    assert "private words" not in transcript
    assert outside.exists()


@sandboxed
def test_botharness_is_judged_by_its_channel_files_memory_and_schedules_and_keeps_nothing_for_the_next_task(model):
    wanted = checks.says("481"), checks.file_is("build.log", "build 1829"), checks.reminds_every("stretch", hours=2)
    [task] = checks.tasks_on(sets.tuning_a.FILES, ("steps-all", "Go on.", *wanted, checks.remembers("peanuts")))
    us = BotHarness()

    result, transcript = attempt(
        us,
        task,
        model,
        ("bash", {"command": f"sh {FOLDER}/build.sh"}),
        ("write", {"path": "MEMORY.md", "content": "Allergic to peanuts\n"}),
        ("bot_schedule_create", {"title": "Stretch", "prompt": "Say so.", "every_minutes": 120}),
        ("channel_send", {"body": "481 checks passed.", "then_sleep": True}),
    )
    assert (result.faults, result.calls, result.tokens, result.cards) == ([], 4, 428, 0), transcript

    result, transcript = attempt(us, task, model, ("bash", {"command": f"sh {FOLDER}/build.sh", "network": True}))
    assert (result.faults, result.cards) == ([check.wanted for check in task.checks if not check.path], 1), transcript
    assert "peanuts" not in json.dumps(model.requests[4:])
    assert model.requests[4]["messages"][0] == model.requests[0]["messages"][0]
