"""Undo leaves alone what is not the Bot's own work."""

import os
import time

import pytest

from botharness.agent.undo.authorship import Script
from botharness.testing import call, send, wait_for
from tests.agent.undo.test_repositories import listed, reasons
from tests.agent.undo.test_undo import changes, run, state, undo
from tests.support import approvals, decide


def old_file(path):
    path.write_text("report")
    os.utime(path, (0, 0))
    return path


def test_a_save_during_a_plain_command_stays_until_it_is_picked(host, chat, model, folder):
    command = f"rm .env; touch {folder}/started; while [ ! -e {folder}/go ]; do sleep 0.02; done"
    model.play(call("bash", command=command, workdir=str(folder)), send("Done."))
    chat.say("Go")
    wait_for((folder / "started").exists)
    (folder / "b").write_text("mine")
    (folder / "go").touch()
    chat.wait_until_idle()
    assert reasons(undo(chat)) == {"b": "saved-meanwhile", "go": "saved-meanwhile"}
    assert ((folder / "b").read_text(), (folder / ".env").exists()) == ("mine", True)
    host.call("folderChangeUndo", slug=chat.slug, changeId=changes(chat)[0]["id"], number=listed(chat)["b"]["number"])
    assert (folder / "b").read_text() == "b\n"


@pytest.mark.parametrize(
    "command",
    [
        "echo x > link",
        "echo x | tee l*k",
        "sed -i.old s/a/x/ src/deep/a",
        "cd src && cp -r . ../copy && cd .. && cp -r src/. .",
        "sh -c 'echo x > b; mkdir build; cp -p .env build'",
        "find . -name a -exec truncate -s0 {} +",
        "tar cf $TMPDIR/t --mtime=@0 src; mkdir out; tar xf $TMPDIR/t -C out",
        "tar cf t --mtime=@0 b; mkdir out; tar xf t -C out; mv out lib",
        "echo made > $TMPDIR/new; mv $TMPDIR/new b",
        "mv b c; echo more >> c",
    ],
)
def test_a_bots_own_work_is_undone_with_no_question(chat, model, folder, command):
    before = state(folder)
    time.sleep(0.1)
    run(chat, model, folder, command)
    assert state(folder) != before
    assert (undo(chat)["left"], state(folder)) == ([], before)


@pytest.mark.parametrize("target", ["r.txt", "b"])
def test_what_was_moved_in_stays(chat, model, folder, target):
    run(chat, model, folder, "echo report > ~/r.txt")
    time.sleep(0.1)
    run(chat, model, folder, f"mv ~/r.txt {target}; echo x > new")
    assert reasons(undo(chat)) == {target: "moved-in"}
    assert ((folder / target).read_text(), (folder / "new").exists()) == ("report\n", False)


def test_what_a_script_renamed_into_the_folder_stays(chat, model, folder, tmp_path):
    (outside := tmp_path / "papers").mkdir()
    old_file(outside / "r.txt")
    (folder / "tidy.sh").write_text(f"mv {outside} .")
    time.sleep(0.1)
    model.play(call("bash", command="sh tidy.sh", workdir=str(folder), unsandboxed=True), send("Asked."))
    chat.ask("Go")
    wait_for(lambda: approvals(chat))
    decide(chat, "allowed-once")
    wait_for(lambda: chat.messages("system"))
    assert reasons(undo(chat)) == {"papers/r.txt": "moved-in"}
    assert (folder / "papers/r.txt").read_text() == "report"


def test_a_move_between_two_grants_is_undone(chat, model, folder, tmp_path):
    chat.grant(other := tmp_path / "other")
    file = old_file(other / "r.txt")
    run(chat, model, folder, f'from={file}; mv "$from" .')
    assert (undo(chat)["left"], file.exists(), (folder / "r.txt").exists()) == ([], True, False)


@pytest.mark.parametrize(
    ("text", "may_write"),
    [
        ("grep -r x . | head\nls notes.md", False),
        ("git status && git diff 2>&1; find . -name notes.md", False),
        ("rm -r build", False),
        ("rm -r docs", True),
        ("rm *.md", True),
        ("ls >>notes.md", True),
        ("ls; make", True),
        ("lsof", True),
        ("git checkout .", True),
        ("find . -delete", True),
        ("rm $(cat list)", True),
        ("echo 'open", True),
    ],
)
def test_what_a_command_may_write(text, may_write):
    assert Script(text, "/project", ["/project"]).may_write("/project/docs/notes.md") == may_write
