"""A running command swaps a link into `.git` just after the Host has looked. Nothing outside may change."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from botharness.agent.memory import checkpoints, remote
from botharness.bots.soul import places, repository, writing
from botharness.core.errors import Refusal
from tests.agent.memory.support import commit, git
from tests.support import lay_out

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def save(memory):
    with repository.opened(memory) as opened:
        repository.save(opened, places.locate(memory, "notes.md"), b"saved", "Edit")


def capture(memory):
    checkpoints.capture(memory, "host-observation", NOW, print)


def restore(memory):
    newest, *_, oldest = checkpoints.every(memory)
    checkpoints.restore(memory, oldest.id, newest.id, NOW, print)


def mend(memory):
    with suppress(OSError):
        repository.complete(memory)


def track(memory):
    with repository.opened(memory) as opened:
        tip = repository.head_id(opened)
    remote.track(memory, memory.parent / "stand-in", {"refs/remotes/origin/main": tip})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def memory(tmp_path):
    repository.init(memory := tmp_path / "bot/memory", {"notes.md": "first"})
    capture(memory)
    git(memory, "update-ref", "refs/remotes/origin/gone", commit(memory, {"notes.md": "second"}))
    capture(memory)
    return memory


@pytest.mark.parametrize("change", [save, capture, restore, mend, track])
def test_no_change_follows_a_link(memory, tmp_path, monkeypatch, change):
    git(memory, "pack-refs", "--all", "--no-prune")
    lay_out(memory, {"new.md": "for a checkpoint to hold"} if change is capture else {})
    shutil.copytree(memory.parent, pristine := tmp_path / "pristine")
    monkeypatch.setattr(repository, "_require_self_contained", lambda _: None)
    for name in ("", "objects", "index", "HEAD", "packed-refs", "refs", "refs/heads/main", "logs", "logs/HEAD"):
        shutil.rmtree(memory.parent)
        shutil.copytree(pristine, memory.parent)
        (outside := tmp_path / f"outside {name.replace('/', ' ')}").mkdir()
        (memory / ".git" / name).rename(outside / "target")
        (memory / ".git" / name).symlink_to(outside / "target")
        before = contents(outside)
        with suppress(Refusal):
            change(memory)
        assert contents(outside) == before, name


@pytest.fixture(params=["the same disk", "another disk"])
def drafts(request, memory, monkeypatch):
    """For a Memory that is a mount, as in a container, no draft can be renamed into it."""
    if request.param == "the same disk":
        yield memory.parent
        return
    if not os.access("/dev/shm", os.W_OK) or Path("/dev/shm").stat().st_dev == memory.stat().st_dev:
        pytest.skip("There is no second file system.")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        monkeypatch.setattr(writing, "draft_folder", lambda _: Path(folder, "memory.draft"))
        yield Path(folder)


def test_git_agrees_with_what_the_host_wrote(memory, drafts):
    git(memory, "pack-refs", "--all")
    save(memory)
    track(memory)
    capture(memory)
    restore(memory)
    assert git(memory, "fsck", "--strict", "--no-dangling") == git(memory, "status", "--porcelain") == ""
    assert git(memory, "reflog", "-2", "--format=%gs") == "restore: a checkpoint\ncommit: Edit"
    assert git(memory, "for-each-ref", "--format=%(refname)", "refs/remotes") == "refs/remotes/origin/main"
    assert not [*memory.rglob("*.lock"), *memory.rglob("tmp_*"), *drafts.glob("*.draft")]


def test_a_repository_that_is_linked_in_as_a_memory_is_left_as_it_is(memory, tmp_path):
    memory.symlink_to(own := memory.rename(tmp_path / "notes"))
    lay_out(own, {"new.md": "for a checkpoint to hold"})
    before = contents(own)
    with pytest.raises(Refusal, match="is a link"):
        capture(memory)
    assert contents(own) == before


def test_a_memory_is_read_but_not_changed_on_a_disk_with_no_room_for_a_folder(memory, monkeypatch):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    lay_out(memory, {"new.md": "for a checkpoint to hold"})
    before = contents(memory)
    monkeypatch.setattr(Path, "mkdir", no_room)  # A full tmpfs still makes folders, and a full ext4 does not.
    with repository.opened(memory) as opened:
        assert (repository.head(opened).message, len(checkpoints.every(memory))) == ("Change\n", 2)
    with pytest.raises(Refusal, match="No space left"):
        save(memory)
    with pytest.raises(Refusal, match="could not be saved"):
        capture(memory)
    assert contents(memory) == before


def test_a_ref_is_left_to_git_while_git_is_changing_it(memory):
    (memory / ".git/refs/heads/main.lock").touch()
    with pytest.raises(Refusal, match=r"main\.lock"):
        save(memory)
    with repository.opened(memory) as opened:
        tip = repository.head(opened)
        with pytest.raises(Refusal, match="another commit"):
            writing.set_ref(opened, "refs/remotes/origin/gone", tip.parent_ids[0], expected="")
        with pytest.raises(Refusal, match="cannot be the name"):
            writing.set_ref(opened, "refs/heads/../../config", tip.id)
