"""Where a small model loses a file's name or folder, the Human's own message settles what was meant."""

import json

import pytest

from botharness.engine.files.naming import files_named_in
from botharness.testing import call, text
from tests.support import approvals, lay_out


@pytest.fixture
def project(chat, tmp_path):
    chat.grant(tmp_path / "project")
    return lay_out(
        tmp_path / "project", {"会议记录.txt": "Hangzhou", "check.sh": "echo 481", "docs/check.sh": "echo 0"}
    )


def result_of(chat, model, request, step):
    model.play(step, text("End"))
    chat.ask(request)
    return model.requests[-1].results[0]


@pytest.mark.parametrize(
    ("request_", "names"),
    [
        ("新建一个plan.txt吧", ["plan.txt"]),
        ("看一下 会议记录.txt，好吗", ["会议记录.txt"]),
        ("Move a.txt to b.md, e.g. today. Keep a.txt.", ["a.txt", "b.md"]),
        ("Mail kim@example.com about v1.2 and docs/a.txt", []),
    ],
)
def test_the_names_in_a_request(request_, names):
    assert files_named_in(request_) == names


def test_a_translated_name_opens_the_file_that_was_named(chat, model, project):
    shown = result_of(chat, model, "看一下 会议记录.txt", call("read", path="meeting.txt"))
    assert shown == f"[{project}/会议记录.txt]\nHangzhou"
    assert (
        json.loads(result_of(chat, model, "看一下 会议记录.txt", call("read", path="AGENTS.md")))["error"]
        == "not-found"
    )


def test_a_write_to_a_folder_makes_the_named_file_and_replaces_none(chat, model, project):
    write = call("write", path=str(project), content="New")
    assert str(project / "plan.txt") in result_of(chat, model, "Create plan.txt", write)
    assert (project / "plan.txt").read_text() == "New"
    assert json.loads(result_of(chat, model, "Fix check.sh", write))["error"] == "invalid-input"
    assert (project / "check.sh").read_text() == "echo 481"


def test_a_command_runs_where_the_named_file_is(host, chat, model, project):
    if host.call("sandboxStatus")["name"] == "none":
        pytest.skip("no sandbox works here")
    run = call("bash", command="sh check.sh")
    assert result_of(chat, model, "Run check.sh", run).startswith(f"481\n[It ran in {project}.]")
    for request in ("Run my checks", "Run docs/check.sh"):
        assert "481" not in result_of(chat, model, request, run)
    refusal = result_of(chat, model, "Run check.sh", call("bash", command="sh check.sh", network=True))
    assert str(project) in json.loads(refusal)["message"]
    assert approvals(chat) == []
