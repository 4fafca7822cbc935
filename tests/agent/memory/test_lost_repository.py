"""Whatever happens inside a Memory, its checkpoints stay, until the person erases them."""

import random
import shutil
import subprocess

import pytest

from botharness.testing import call, send, wait_for
from tests.agent.memory.support import ENVIRONMENT, commit, git, history, restore, state_of, store_of
from tests.support import lay_out

#: What a command can do to `.git`, and whether a restore must then replace it.
DAMAGE = {
    "rm -rf .git": False,
    "rm -rf .git; git init -q": False,
    "rm -rf .git; git init -q -b fresh; git commit -q --allow-empty -m New": False,
    "git checkout -q --orphan new; git commit -qm New; git branch -qD main; git reflog expire --expire=now --all;"
    " git gc -q --prune=now": False,
    "rm -rf .git/refs .git/logs .git/index; mkdir .git/refs; git gc -q --prune=now": False,
    "rm -rf .git/objects": True,
    "chmod -R u+w .git; for file in $(find .git/objects -type f); do echo spoilt > $file; done": True,
    "git gc -q; chmod -R u+w .git; for file in .git/objects/pack/*.pack; do echo spoilt > $file; done": True,
    "echo spoilt > .git/HEAD": True,
    "echo spoilt > .git/index": True,
    "echo [spoilt > .git/config": True,
    "rm -rf .git; echo spoilt > .git": True,
    "mv .git/refs old-refs; ln -s ../old-refs .git/refs": True,
}


def shell(chat, command):
    names = {f"GIT_{who}_{what}": "someone" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    subprocess.run(command, shell=True, cwd=chat.memory, env=ENVIRONMENT | names, check=True)


def notices(chat):
    return [each["body"] for each in chat.messages("system")]


def lived_in(chat):
    commit(chat.memory, {"MEMORY.md": "Likes coffee.", "old/gone.md": "Only in history"}, "First")
    shutil.rmtree(chat.memory / "old")
    commit(chat.memory, {"MEMORY.md": "Likes milk."}, "Second")
    lay_out(chat.memory, {"staged.md": "Staged"})
    git(chat.memory, "add", "staged.md")
    lay_out(chat.memory, {"MEMORY.md": "Likes tea.", "loose.md": "Never committed"})
    return history(chat)[0], state_of(chat.memory)


def assert_comes_back(chat, checkpoint, state):
    assert checkpoint in history(chat)
    restore(chat, checkpoint)
    assert state_of(chat.memory) == state
    assert git(chat.memory, "log", "--format=%s").splitlines() == ["Second", "First", "Start Memory"]
    assert git(chat.memory, "show", "HEAD~:old/gone.md") == "Only in history"
    git(chat.memory, "fsck", "--full")
    chat.host.call("memorySave", slug=chat.slug, path="next.md", body="Likes tea.")
    git(chat.memory, "fsck", "--full")


def test_a_bot_that_starts_clean_loses_nothing_for_good_and_the_person_is_told(host, chat, model):
    checkpoint, state = lived_in(chat)
    model.play(call("bash", command="rm -rf .git *.md ../checkpoints; git init -q"), send("Forgotten"))
    chat.ask("Forget that and start clean")
    (notice,) = wait_for(lambda: notices(chat))
    assert "lost its Git history" in notice
    model.play(call("bash", command="git status --short --branch"), send("Ready"))
    chat.ask("Are you there?")
    assert "No commits yet" in model.requests[-1].results[-1]
    assert_comes_back(chat, checkpoint, state)
    assert notices(chat) == [notice]


@pytest.mark.parametrize("command", DAMAGE)
def test_a_checkpoint_is_shown_and_restored_with_its_commits(host, chat, command):
    checkpoint, state = lived_in(chat)
    host.stop()
    shell(chat, f"{command}; rm MEMORY.md")
    host.start()
    changes = host.call("memoryChanges", slug=chat.slug, checkpointId=checkpoint["id"])["changes"]
    assert {"path": "MEMORY.md", "status": "added"} in changes
    lines = host.call("memoryDiff", slug=chat.slug, checkpointId=checkpoint["id"], path="MEMORY.md")["lines"]
    assert lines[-1]["text"] == "Likes tea."
    assert_comes_back(chat, checkpoint, state)
    set_aside = list(store_of(chat).glob("damaged-*"))
    assert len(set_aside) == DAMAGE[command]
    assert all(str(folder) in notices(chat)[-1] for folder in set_aside)


@pytest.mark.parametrize("seed", range(4))
def test_any_objects_may_be_missing(chat, seed):
    checkpoint, state = lived_in(chat)
    loose = sorted(chat.memory.glob(".git/objects/??/*"))
    for file in random.Random(seed).sample(loose, 1 + 2 * seed):
        file.unlink()
    (chat.memory / "MEMORY.md").unlink()
    assert_comes_back(chat, checkpoint, state)


def test_a_large_memory_comes_back_even_if_its_folder_was_gone(chat):
    commit(chat.memory, {f"notes/{number}.md": f"Fact {number}" for number in range(150)})
    checkpoint, state = history(chat)[0], state_of(chat.memory)
    chat.host.stop()
    shutil.rmtree(chat.memory)
    chat.host.start()
    chat.ask("hi")
    restore(chat, checkpoint)
    assert state_of(chat.memory) == state
    git(chat.memory, "fsck", "--full")


def test_a_shallow_clone_comes_back_shallow(chat, tmp_path):
    commit(chat.memory, {"a.md": "A"})
    git(tmp_path, "clone", "--depth=1", chat.memory.as_uri(), "shallow")
    chat.host.stop()
    shell(chat, f"rm -rf .git ../checkpoints; mv {tmp_path}/shallow/.git .")
    chat.host.start()
    checkpoint = history(chat)[0]
    shell(chat, "rm -rf .git a.md")
    restore(chat, checkpoint)
    assert git(chat.memory, "log", "--format=%s") == "Change"
    git(chat.memory, "fsck", "--full")


def test_checkpoints_outlast_a_copy_that_leaves_out_empty_folders(host, chat):
    checkpoint, state = lived_in(chat)
    host.stop()
    shell(chat, "find ../checkpoints -type d -empty -delete; rm -rf .git *.md")
    host.start()
    assert_comes_back(chat, checkpoint, state)


def test_ordinary_work_with_git_is_no_cause_for_a_notice(chat):
    lived_in(chat)
    for command in ("git commit -qa --amend -m Other", "git reset -q --hard HEAD~", "git gc -q", "git switch -qc side"):
        shell(chat, command)
        history(chat)
    assert notices(chat) == []


def test_the_first_releases_checkpoints_are_safe_before_the_bot_runs_a_command(host, chat, model):
    checkpoint, state = lived_in(chat)
    host.stop()
    shell(chat, "git fetch -q ../checkpoints 'refs/*:refs/*'; git pack-refs --all; rm -rf ../checkpoints")
    host.start()
    model.play(call("bash", command="git for-each-ref --format='%(refname)'; rm -rf .git *.md"), send("Forgotten"))
    chat.ask("Forget that and start clean")
    assert "refs/heads/main" in (output := model.requests[-1].results[-1])
    assert "recovery" not in output
    assert_comes_back(chat, checkpoint, state)


def test_the_manuals_way_to_erase_the_history_leaves_no_copy(host, chat):
    message = chat.say("The code is Zq8fK2mW9xLp4RtY7v")
    chat.wait_until_idle()

    def copies():
        report = host.call("channelPurgePreview", channelId=chat.channel_id, messageIds=[message["id"]])
        return [each["subject"] for each in report["copies"] if each["kind"] in ("memory-history", "file")]

    commit(chat.memory, {"MEMORY.md": "Zq8fK2mW9xLp4RtY7v"})
    history(chat)
    commit(chat.memory, {"MEMORY.md": "Clean"})
    assert copies() == [str(chat.memory), str(store_of(chat))]
    shell(chat, "rm -rf .git; git init -q")
    history(chat)
    assert copies() == [str(store_of(chat))]
    assert str(store_of(chat)) in wait_for(lambda: notices(chat))[0]
    shell(chat, "rm -rf .git ../checkpoints; git init -q")
    assert (len(history(chat)), copies()) == (1, [])
