"""Undo brings a destroyed repository back whole, and leaves ordinary work in one alone."""

import errno
import os
import random
import shutil

import pytest

from botharness.agent.undo import mirror
from botharness.agent.undo.links import OBJECT_PATH
from botharness.testing import call, send, wait_for
from tests.agent.shell.conftest import git
from tests.agent.undo.test_undo import changes, run, undo
from tests.hosts import HostThread

HOOK = "#!/bin/sh\ntrue\n"


@pytest.fixture(params=["bubblewrap", "landlock"])
def environment(model, request):
    return {**model.environment, "BOTHARNESS_SANDBOX": request.param}


@pytest.fixture
def host(home, environment, clock):
    with HostThread(home, environment, clock) as host:
        yield host


@pytest.fixture
def project(chat, environment, tmp_path):
    """With a linked pack, loose objects, packed and loose refs, a stash, a staged file, a hook and a setting."""
    if (status := chat.host.call("sandboxStatus"))["name"] != environment["BOTHARNESS_SANDBOX"]:
        pytest.skip(f"That sandbox does not work here: {status['problems']}")
    chat.grant(tmp_path / "work")
    (folder := tmp_path / "work/proj").mkdir()
    git(folder, "init", "-q")
    (folder / "data").write_bytes(random.Random(1).randbytes(400_000))
    commit(folder, "first")
    git(folder, "tag", "v1")
    git(folder, "gc", "-q")
    commit(folder, "unpushed")
    (folder / "first").write_text("stashed")
    git(folder, "stash", "-q")
    (folder / "staged").write_text("staged")
    git(folder, "add", "staged")
    git(folder, "config", "core.editor", "vi")
    (folder / ".git/hooks/pre-commit").write_text(HOOK)
    (folder / ".git/hooks/pre-commit").chmod(0o755)
    return folder


def commit(folder, name):
    (folder / name).write_text(name)
    git(folder, "add", ".")
    git(folder, "commit", "-qm", name)


def history(folder):
    git(folder, "fsck", "--full")
    views = (["for-each-ref"], ["log", "--all"], ["status", "-sb"], ["stash", "list"], ["config", "-l", "--local"])
    return [git(folder, *view) for view in views], (folder / ".git/hooks/pre-commit").read_text()


def listed(chat):
    found = chat.host.call("folderChangeFiles", slug=chat.slug, changeId=changes(chat)[0]["id"])
    return {each["path"].rpartition("/work/")[2]: each for each in found["files"]}


def reasons(reverted):
    return {each["path"].rpartition("/work/")[2]: each["reason"] for each in reverted["left"]}


def without_links(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)


def test_a_destroyed_repository_comes_back(chat, model, project):
    before = history(project)
    for command in (
        "rm -rf proj",
        "cd proj; rm -rf .git; git init -q; git add .; git commit -qm new; git gc -q",
        "find proj -name '*.pack' -delete",
        "rm proj/.git/index proj/.git/packed-refs",
        "git -C proj hash-object -w data; rm -rf proj",  # This renews the time of the pack.
        "cd proj; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now; rm -r .git/refs",
        "mv proj other",
    ):
        run(chat, model, project.parent, command)
        assert [path for path in listed(chat) if ".git/" in path] == []
        reverted = undo(chat)
        assert (reverted["left"], history(project), [*project.parent.iterdir()]) == ([], before, [project]), command
        assert chat.host.call("folderChangeRedo", slug=chat.slug, changeId=reverted["changeId"])["left"] == []
        assert (undo(chat)["left"], history(project)) == ([], before), command


def test_it_comes_back_from_copies_after_a_restart_and_a_tidy_up(host, chat, model, project, monkeypatch):
    without_links(monkeypatch)
    before = history(project)
    run(chat, model, project.parent, "rm -rf proj")
    shutil.rmtree(project, ignore_errors=True)
    host.restart()
    assert (undo(chat)["left"], history(project)) == ([], before)


def test_a_commit_comes_back_though_its_objects_were_not_watched(chat, model, project, monkeypatch):
    monkeypatch.setattr(mirror, "_MOST_WATCHES_FOR_OBJECTS", 0)
    for number in range(256):
        (project / f".git/objects/{number:02x}").mkdir(exist_ok=True)
    run(chat, model, project, "ls")
    commit(project, "later")
    before = history(project)
    run(chat, model, project.parent, "rm -rf proj")
    assert (undo(chat)["left"], history(project)) == ([], before)


def test_ordinary_git_commands_are_no_change(chat, model, project):
    run(chat, model, project, "git commit -qm mine; git branch b; git gc -q")
    run(chat, model, project, "git status; git gc -q; git branch -D b; git repack -adq")
    assert changes(chat) == []
    run(chat, model, project, "echo x > new; git add new; git commit -qm new; git gc -q")
    assert list(listed(chat)) == ["proj/new"]
    undo(chat)
    assert git(project, "log", "-1", "--format=%s") == "new\n"


def test_a_persons_later_commits_stay(chat, model, project):
    before = history(project)
    run(chat, model, project, "rm -rf .git; git init -q; git init -q ../new")
    for folder in (project, project.parent / "new"):
        git(folder, "init", "-q")  # Under bubblewrap the command could not, since the old config is read-only.
        commit(folder, "mine")
    assert reasons(undo(chat)) == {"proj/.git": "changed-since", "new/.git": "changed-since"}
    assert [git(project.parent / name, "log", "--format=%s") for name in ("proj", "new")] == ["mine\n"] * 2
    (project / ".git").rename(project.parent / "mine.git")
    (project / "mine").unlink()
    undo(chat, changes(chat)[0])
    assert history(project) == before


def test_a_commit_that_a_person_makes_during_a_job_stays(chat, model, project):
    command = "rm -rf .git; touch gone; until [ -e go ]; do sleep 0.02; done"
    model.script = lambda _: (
        send("Done.") if len(model.requests) > 1 else call("job_start", command=command, workdir=str(project))
    )
    chat.say("Go")
    wait_for((project / "gone").exists)
    git(project, "init", "-q")
    commit(project, "mine")
    (project / "go").touch()
    wait_for(lambda: chat.messages("system"))
    assert reasons(undo(chat, changes(chat)[0]))["proj/.git"] == "saved-meanwhile"
    assert git(project, "log", "--format=%s") == "mine\n"


def test_the_calls_of_a_turn_add_up(chat, model, project):
    before = history(project)
    commands = (
        "git clone -q . ../clone; git clone -q . ../gone",
        "rm -rf .git ../gone",
        "git init -q; git add .",
        "git commit -qm new; git -C ../clone commit -q --allow-empty -m new",
    )
    model.play(*(call("bash", command=each, workdir=str(project)) for each in commands), send("Done."))
    chat.ask("Go")
    git(project.parent / "clone", "status")
    assert (undo(chat)["left"], history(project), [*project.parent.iterdir()]) == ([], before, [project])


def test_whatever_is_deleted_in_a_git_folder_no_history_is_lost(chat, model, project):
    chance, before = random.Random(7), history(project)
    for _ in range(6):
        files = sorted(str(path.relative_to(project)) for path in project.glob(".git/**/*") if path.is_file())
        chosen = [chance.choice([path for path in files if OBJECT_PATH.search(path)])]
        run(chat, model, project, f"rm -f {' '.join(chosen + chance.sample(files, 8))}")
        assert (undo(chat)["left"], history(project)) == ([], before)


def test_a_pack_that_was_written_to_is_not_put_back(chat, model, project):
    spoil = "chmod u+w $pack; printf XXXX | dd of=$pack bs=1 seek=200000 conv=notrunc"
    run(chat, model, project, f"pack=$(ls .git/objects/pack/*.pack); {spoil}; rm -rf .git")
    assert reasons(undo(chat)) == {"proj/.git": "not-kept"}
    assert not (project / ".git/HEAD").exists()


def test_a_hook_that_the_store_saw_during_a_command_is_not_put_back(chat, model, project):
    work = project.parent
    plant = "git init -q new; printf '#!/bin/sh\\n' > new/.git/hooks/post-commit; touch planted"
    job = call("job_start", command=f"{plant}; while [ -e new/.git/HEAD ]; do sleep 0.02; done", workdir=str(work))
    model.play(job, send("Started."))
    chat.ask("Go")
    wait_for((work / "planted").exists)
    steps = [call("bash", command="rm -rf new", workdir=str(work))]
    model.script = lambda _: steps.pop() if steps else send("Done.")
    chat.say("Go")
    wait_for(lambda: len(chat.messages("system")) >= 2)
    chat.wait_until_idle()
    shutil.rmtree(work / "new", ignore_errors=True)
    left = [reasons(undo(chat, changes(chat)[place])) for place in (0, 1)]
    assert {"new/.git/hooks/post-commit": "git-setting"} in left
    assert not (work / "new/.git/hooks/post-commit").exists()


def test_a_restored_setting_makes_no_hook_of_a_bots_file(chat, model, project):
    git(project, "config", "core.hooksPath", "scripts")
    (project / "scripts").mkdir()
    (project / "scripts/pre-push").write_text("mine")
    run(chat, model, project, "rm -rf .git")
    shutil.rmtree(project / ".git", ignore_errors=True)
    run(chat, model, project, "echo planted > scripts/pre-commit")
    assert reasons(undo(chat, changes(chat)[1])) == {"proj/scripts/pre-commit": "git-setting"}
    assert [each.name for each in (project / "scripts").iterdir() if not each.suffix] == ["pre-push"]
    assert git(project, "config", "core.hooksPath") == "scripts\n"


def test_staging_in_a_call_of_its_own_is_the_bots_work(chat, model, project):
    commands = ("git init -q; echo a > a", "git add .", "git commit -qm new")
    (new := project.parent / "new").mkdir()
    model.play(*(call("bash", command=each, workdir=str(new)) for each in commands), send("Done."))
    chat.ask("Go")
    assert (undo(chat)["left"], [*new.iterdir()]) == ([], [])


def test_renewing_the_time_of_a_pack_that_is_not_kept_is_no_change(chat, model, project, monkeypatch):
    without_links(monkeypatch)
    monkeypatch.setattr(mirror, "LARGEST_FILE_BYTES", 100_000)
    run(chat, model, project, "git hash-object -w data")
    assert changes(chat) == []
