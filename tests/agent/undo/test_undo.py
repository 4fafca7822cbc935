import subprocess

import pytest

from botharness.agent.undo import mirror
from botharness.engine.files import inotify
from botharness.testing import Chat, call, send, wait_for

LAYOUT = """mkdir -p src/deep empty; echo a > src/deep/a; echo b > b; echo KEY=tangerine > .env; chmod 600 .env
    echo .env > .gitignore; ln -s b link; mkdir -p app/node_modules; echo m > app/node_modules/m"""


@pytest.fixture
def folder(chat, tmp_path):
    chat.grant(folder := tmp_path / "work")
    subprocess.run(["sh", "-c", LAYOUT], cwd=folder, check=True)
    return folder


def state(folder):
    def content(path):
        return path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()

    return {path: (path.lstat().st_mode, content(path)) for path in folder.rglob("*")}


def run(chat, model, folder, command):
    model.play(call("bash", command=command, workdir=str(folder)), send("Done."))
    assert chat.ask("Go") == ["Done."]


def changes(chat):
    return chat.host.call("folderChanges", slug=chat.slug)["changes"]


def undo(chat):
    return chat.host.call("folderChangeUndo", slug=chat.slug)


@pytest.mark.parametrize("is_watched", [True, False])
def test_whatever_a_command_does_is_undone_and_redone(chat, model, folder, monkeypatch, is_watched):
    if not is_watched:
        monkeypatch.setattr(inotify.Notices, "watch", lambda *_: False)
    for command in (
        "rm -r src empty .env link",
        "mv src lib; mv app app2; chmod +x b; mkdir -p x/y; echo new > x/y/z",
        "rm b; mkdir b; echo x > b/c; rm -r src; ln -s /tmp src; ln -sfn .env link",
    ):
        before = state(folder)
        run(chat, model, folder, command)
        after, reverted = state(folder), undo(chat)
        assert (state(folder), reverted["left"]) == (before, [])
        chat.host.call("folderChangeRedo", slug=chat.slug, changeId=reverted["changeId"])
        assert state(folder) == after != before
        undo(chat)


def test_a_turn_has_one_row_and_a_persons_edits_stay(chat, model, folder):
    run(chat, model, folder, "ls")
    assert changes(chat) == []
    model.play(
        call("write", path=str(folder / "new/c"), content="c\n"),
        call("bash", command="echo x | tee b .env", workdir=str(folder)),
        send("Done."),
    )
    chat.ask("Go")
    assert [row["body"] for row in chat.messages("system")] == ["Atlas changed 3 files."]
    which = {"slug": chat.slug, "changeId": changes(chat)[0]["id"]}
    number = chat.host.call("folderChangeFiles", **which)["files"][1]["number"]
    assert chat.host.call("folderChangeDiff", **which, number=number)["diff"] == "@@ -1 +1 @@\n-b\n+x\n"
    (folder / "b").write_text("mine")
    assert undo(chat)["left"] == [{"path": str(folder / "b"), "reason": "changed-since"}]
    assert (folder / "b").read_text() == "mine"
    assert not (folder / "new").exists()


def test_what_is_too_large_is_said_and_never_removed(chat, model, folder, monkeypatch):
    monkeypatch.setattr(mirror, "LARGEST_FILE_BYTES", 20)
    for name in ("gone", "moved"):
        (folder / name).write_text(name * 20)
    run(chat, model, folder, "mv moved there; rm gone")
    assert changes(chat)[0]["notKept"] == 1
    assert undo(chat)["left"] == [{"path": str(folder / "gone"), "reason": "not-kept"}]
    assert (folder / "moved").read_text() == "moved" * 20


def test_the_bot_undoes_when_asked(chat, model, folder):
    run(chat, model, folder, "rm b")
    model.play(call("undo_changes"), send("It is back."))
    chat.ask("Undo that")
    assert (folder / "b").read_text() == "b\n"
    assert [each["undone"] for each in changes(chat)] == [True]


def test_old_changes_go(chat, model, folder, clock):
    run(chat, model, folder, "rm b")
    clock.advance(31 * 24 * 3600)
    wait_for(lambda: not changes(chat))


@pytest.mark.parametrize("how", ["purge", "delete"])
def test_purge_and_delete_reach_the_store(chat, model, folder, home, how):
    def is_stored():
        return b"tangerine" in subprocess.check_output(["cat", *home.glob("undo.db*")])

    run(chat, model, folder, "rm .env")
    assert is_stored()
    if how == "purge":
        token = chat.host.call("channelPurgePreview", channelId=chat.channel_id)["token"]
        chat.host.call("channelPurgeConfirm", channelId=chat.channel_id, token=token)
    else:
        chat.host.call(
            "deletionConfirm", slug=chat.slug, token=chat.host.call("deletionPreview", slug=chat.slug)["token"]
        )
    assert not is_stored()


def test_a_job_has_a_change_of_its_own(chat, model, folder):
    model.script = lambda _: (
        send("Done.") if len(model.requests) > 1 else call("job_start", command="rm b", workdir=str(folder))
    )
    chat.say("Go")
    wait_for(lambda: chat.messages("system"))
    assert changes(chat)[0]["uncertain"]
    assert undo(chat)["restored"] == [str(folder / "b")]


def test_a_command_cut_short_by_a_crash_can_be_undone(host_process, model, tmp_path):
    chat = Chat(host_process)
    chat.grant(folder := tmp_path / "work")
    (file := folder / "only").write_text("copy")
    model.play(call("bash", command="rm only; sleep 60", workdir=str(folder)), send("Back."))
    chat.say("Go")
    wait_for(lambda: not file.exists())
    host_process.kill()
    host_process.start()
    undo(chat)
    assert file.read_text() == "copy"
