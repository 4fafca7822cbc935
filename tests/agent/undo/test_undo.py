import subprocess

import pytest

from botharness.agent.undo import calls, links, mirror, reverting
from botharness.core.errors import Refusal
from botharness.engine.files import inotify
from botharness.testing import Chat, call, send, text, wait_for
from tests.agent.assignments.scripts import delegate, play, report
from tests.data.lived_in import purge
from tests.support import approvals, decide


def state(folder):
    def content(path):
        return path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()

    return {path: (path.lstat().st_mode, content(path)) for path in folder.rglob("*")}


def run(chat, model, folder, command):
    model.play(call("bash", command=command, workdir=str(folder)), send("Done."))
    assert chat.ask("Go") == ["Done."]


def changes(chat):
    return chat.host.call("folderChanges", slug=chat.slug)["changes"]


def undo(chat, change=None):
    return chat.host.call("folderChangeUndo", slug=chat.slug, changeId=change and change["id"])


def rows(chat):
    return [each["body"] for each in chat.messages("system") if each.get("notice", {}).get("kind") == "folder-change"]


@pytest.mark.parametrize("is_watched", [True, False])
def test_whatever_a_command_does_is_undone_and_redone(chat, model, folder, monkeypatch, is_watched):
    if not is_watched:
        monkeypatch.setattr(inotify.Inotify, "watch", lambda *_: False)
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
    monkeypatch.setattr(links.Links, "add", lambda *_: None)  # As on another file system.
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
        assert [each["folderChanges"] for each in purge(chat.host, chat.channel_id)["logs"]] == [1]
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
    with pytest.raises(Refusal, match="may include a person's own edits"):
        undo(chat)
    assert undo(chat, changes(chat)[0])["restored"] == [str(folder / "b")]


def test_a_persons_edit_during_a_long_command_can_be_kept(host, chat, model, folder, monkeypatch):
    monkeypatch.setattr(calls, "_LONG_COMMAND_SECONDS", 0)
    run(chat, model, folder, "rm link")
    assert undo(chat)["restored"] == [str(folder / "link")]

    command = "sh -c 'rm .env; until grep -q mine b; do sleep 0.02; done'"
    model.play(call("bash", command=command, workdir=str(folder)), send("Done."))
    chat.say("Go")
    wait_for(lambda: not (folder / ".env").exists())
    (folder / "b").write_text("mine")
    chat.wait_until_idle()
    with pytest.raises(Refusal, match="may include a person's own edits"):
        undo(chat)
    which = {"slug": chat.slug, "changeId": changes(chat)[0]["id"]}
    bots, mine = (each["number"] for each in host.call("folderChangeFiles", **which)["files"])
    assert host.call("folderChangeUndo", **which, number=bots)["restored"] == [str(folder / ".env")]
    assert ((folder / "b").read_text(), changes(chat)[0]["undone"]) == ("mine", False)
    host.call("folderChangeUndo", **which)
    assert (folder / "b").read_text() == "b\n"
    host.call("folderChangeRedo", **which, number=mine)
    assert ((folder / "b").read_text(), (folder / ".env").exists()) == ("mine", True)


def test_what_a_command_writes_after_an_undo_can_be_undone_too(chat, model, folder):
    before, go = state(folder), chat.memory / "go"
    command = f"touch {chat.memory}/waiting; until [ -e {go} ]; do sleep .05; done; echo late > late"
    first = call("write", path=str(folder / "early"), content="early")
    model.play(first, call("bash", command=command, workdir=str(folder)), send("Done."))
    chat.say("Go")
    wait_for((chat.memory / "waiting").exists)
    undo(chat, changes(chat)[0])
    go.touch()
    chat.wait_until_idle()
    assert not changes(chat)[0]["undone"]
    undo(chat, changes(chat)[0])
    assert state(folder) == before


def test_a_command_cut_short_by_a_crash_can_be_undone(host_process, model, tmp_path):
    chat = Chat(host_process)
    chat.grant(folder := tmp_path / "work")
    (file := folder / "only").write_text("copy")
    model.play(call("bash", command="rm only; sleep 60", workdir=str(folder)), send("Back."))
    chat.say("Go")
    wait_for(lambda: not file.exists())
    host_process.kill()
    host_process.start()
    undo(chat, changes(chat)[0])
    assert file.read_text() == "copy"


@pytest.mark.parametrize(
    ("command", "copies"),
    [("mv b b.old", ["b.old"]), ("cp b b.old; echo new > b", ["b.old"]), ("mv .env c; mv b .env", [".env", "c"])],
)
def test_the_only_copy_of_what_cannot_go_back_stays(chat, model, folder, command, copies):
    run(chat, model, folder, command)
    (folder / "b").write_text("mine")
    before = state(folder)
    assert [each["path"] for each in undo(chat)["left"] if each["reason"] == "only-copy"] == [
        str(folder / name) for name in copies
    ]
    assert state(folder) == before


def test_what_a_person_saves_during_an_undo_stays(chat, model, folder, monkeypatch):
    names, revert = ("added", "b", "src/deep/a"), reverting.revert

    def after_saving(*arguments):
        for name in names:
            (folder / name).write_text("mine")
        return revert(*arguments)

    run(chat, model, folder, "echo x > added; echo y > b; rm src/deep/a")
    monkeypatch.setattr(reverting, "revert", after_saving)
    assert [each["reason"] for each in undo(chat)["left"]] == ["changed-since"] * 3
    assert [(folder / name).read_text() for name in names] == ["mine"] * 3


def test_a_folder_that_became_a_link_is_not_followed(chat, model, folder, tmp_path):
    run(chat, model, folder, "rm src/deep/a .env")
    (folder / "src").rename(tmp_path / "elsewhere")
    (folder / "src").symlink_to(tmp_path / "elsewhere")
    assert undo(chat)["restored"] == [str(folder / ".env")]
    assert not (tmp_path / "elsewhere/deep/a").exists()


def test_an_assignments_change_has_a_row(chat, model, folder):
    before = state(folder)
    play(
        model,
        bot=[delegate(grant_id=str(folder))],
        worker=[call("bash", command="rm b .env", workdir=str(folder)), report()],
    )
    chat.say("Go")
    assert wait_for(lambda: rows(chat)) == ["Atlas changed 2 files."]
    undo(chat)
    assert state(folder) == before


def test_a_call_that_is_approved_later_has_a_row_without_the_edits_made_while_it_waited(chat, model, folder):
    model.play(call("bash", command="rm b", workdir=str(folder), network=True), send("Asked."))
    chat.ask("Go")
    wait_for(lambda: approvals(chat))
    (folder / ".env").write_text("mine")
    decide(chat, "allowed-once")
    assert wait_for(lambda: rows(chat)) == ["Atlas changed 1 file."]
    assert undo(chat)["restored"] == [str(folder / "b")]
    assert (folder / ".env").read_text() == "mine"


def test_two_sessions_in_one_folder_each_have_their_own_change(host, chat, model, folder):
    (other := Chat(host, "Other")).grant(folder)
    command = "rm b; until [ -e go ]; do sleep 0.05; done"
    model.play(call("bash", command=command, workdir=str(folder)), call("write", path=str(folder / "go"), content="x"))
    chat.say("Go")
    wait_for(lambda: not (folder / "b").exists())
    other.say("Go")
    wait_for(lambda: rows(chat) and rows(other))
    assert undo(chat)["restored"] == [str(folder / "b")]
    assert (folder / "go").exists()
    assert undo(other)["restored"] == [str(folder / "go")]


def test_a_name_that_is_too_long_fails_alone_and_raises_no_alarm_about_undo(chat, model, folder):
    model.play(call("write", path=str(folder / ("n" * 300)), content="x"), text("It failed"))
    assert chat.ask("go") == ["It failed"]
    assert "error" in model.requests[-1].results[0]
    assert chat.messages("system") == []
