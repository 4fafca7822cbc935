"""Large files are kept as hard links."""

import pytest

from botharness.agent.undo import mirror, pruning, recorder, store
from botharness.testing import call, send, wait_for
from tests.agent.undo.test_repositories import reasons, without_links
from tests.agent.undo.test_undo import changes, rows, run, undo
from tests.data.lived_in import purge

FILM = b"frame " * 50_000


@pytest.fixture
def video(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "LARGEST_FILE_BYTES", 1000)
    chat.grant(folder := tmp_path / "work")
    (folder / "video").write_bytes(FILM)
    return folder / "video"


def links(home):
    return list(home.glob("undo-links/*"))


def result(model):
    return model.requests[-1].results[0]


@pytest.mark.parametrize(
    "command", ["rm video", "tr f F < video > new; mv new video", "mkdir old; mv video old", "gzip -f video"]
)
def test_it_comes_back_and_goes_again(host, chat, model, video, command):
    run(chat, model, video.parent, command)
    after = sorted(video.parent.rglob("*"))
    assert (changes(chat)[0]["notKept"], result(model)) == (0, "[Exit code 0.]")
    for method in ("folderChangeUndo", "folderChangeRedo", "folderChangeUndo"):
        host.restart()
        assert host.call(method, slug=chat.slug, changeId=changes(chat)[0]["id"])["left"] == []
        assert sorted(video.parent.rglob("*")) == ([video] if "Undo" in method else after)
    assert video.read_bytes() == FILM


@pytest.mark.parametrize(
    "command",
    [
        "echo more >> video",
        "echo more >> video; rm video",
        "touch -r video $TMPDIR/t; printf X | dd of=video conv=notrunc; touch -r $TMPDIR/t video; rm video",
        "mv video other; echo more >> other",
    ],
)
def test_a_write_in_place_is_said_at_once_and_not_restored(chat, model, video, command):
    run(chat, model, video.parent, command)
    assert f"[No copy was kept of {video}, so that cannot be undone.]" in result(model)
    assert rows(chat)[0].endswith("1 cannot be undone, because no copy was kept.")
    after = {path: path.read_bytes() for path in video.parent.iterdir()}
    assert reasons(undo(chat))["video"] == "not-kept"
    assert {path: path.read_bytes() for path in video.parent.iterdir()} == after


def test_the_write_tool_says_what_was_not_kept(chat, model, video, monkeypatch):
    without_links(monkeypatch)
    model.play(call("write", path=str(video), content="x"), send("Done."))
    chat.ask("Go")
    assert "cannot be undone" in result(model)


def test_a_file_has_no_second_link_once_the_bot_is_idle(chat, model, video, home, clock):
    run(chat, model, video.parent, "ls")
    assert video.stat().st_nlink == 2
    clock.advance(301)
    wait_for(lambda: not links(home))
    run(chat, model, video.parent, "rm video")
    clock.advance(301)
    undo(chat)
    assert video.read_bytes() == FILM


def test_the_bot_is_told_what_a_link_does(chat, model, video, monkeypatch):
    monkeypatch.setattr(recorder, "_NOTABLE_BYTES", 1000)
    run(chat, model, video.parent, "gzip video")
    assert "Add -f" in result(model)
    run(chat, model, video.parent, "mv video film")
    assert "stay on the disk" not in result(model)
    run(chat, model, video.parent, "rm film")
    assert "stay on the disk" in result(model)


def test_a_file_that_was_not_kept_when_it_was_made_is_not_removed(host, chat, model, video, monkeypatch):
    with monkeypatch.context() as patched:
        without_links(patched)
        run(chat, model, video.parent, "cp video copy")
    assert reasons(undo(chat)) == {"copy": "not-kept"}


def test_no_command_reaches_the_links(chat, model, video, home):
    run(chat, model, video.parent, f"ls {home}/undo-links")
    assert links(home)[0].name not in result(model)


def test_what_is_over_the_limit_stays_for_a_day_and_other_changes_stay(chat, model, video, home, clock, monkeypatch):
    monkeypatch.setattr(pruning, "MOST_BYTES", len(FILM))
    run(chat, model, video.parent, "echo x > small")
    run(chat, model, video.parent, "rm video")
    assert len(links(home)) == 1
    clock.advance(25 * 3600)
    wait_for(lambda: [each["notKept"] for each in changes(chat)] == [1, 0])
    assert links(home) == []


def test_deleting_frees_a_disk_that_is_nearly_full(chat, model, video, home, monkeypatch):
    monkeypatch.setattr(store.Store, "disk_room", lambda _: -1)
    run(chat, model, video.parent, "rm video")
    assert (links(home), "cannot be undone" in result(model)) == ([], True)


def test_on_a_disk_that_is_nearly_full_undo_moves_a_file_back_but_removes_none(chat, model, video, monkeypatch):
    monkeypatch.setattr(store.Store, "disk_room", lambda _: -1)
    run(chat, model, video.parent, "cp video copy; mv video film")
    assert reasons(undo(chat)) == {"copy": "not-kept"}
    assert {path.name: path.read_bytes() for path in video.parent.iterdir()} == {"copy": FILM, "video": FILM}


@pytest.mark.parametrize("how", ["purge", "text", "delete"])
def test_purge_and_delete_reach_the_links(host, chat, model, video, home, clock, how):
    video.write_bytes(FILM + b"hunter2hunter2")
    run(chat, model, video.parent, "rm video")
    assert links(home)
    if how == "purge":
        purge(host, chat.channel_id)
    elif how == "text":
        clock.advance(1)
        model.play(send("Noted."))
        chat.ask("It is hunter2hunter2")
        purge(host, chat.channel_id, chat.messages("human")[-1])
        assert changes(chat)[0]["notKept"] == 1
    else:
        host.call("deletionConfirm", slug=chat.slug, token=host.call("deletionPreview", slug=chat.slug)["token"])
    assert links(home) == []
