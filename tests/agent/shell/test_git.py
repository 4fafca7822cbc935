"""After any command that nobody approved, the Human's own `git` must run nothing that the Bot wrote."""

import shlex
import subprocess
from contextlib import suppress

import pytest

from botharness.testing import call, wait_for
from tests.agent.shell.conftest import git


@pytest.fixture
def ran(tmp_path):
    return tmp_path / "ran"


def test_an_assignment_fixes_a_failing_test_and_commits(confined, bot, project):
    (project / "add.sh").write_text("echo $(($1 - $2))\n")
    (project / "test.sh").write_text('[ "$(sh add.sh 2 3)" = 5 ]\n')
    results = bot.assign(
        call("bash", command="sh test.sh"),
        call("edit", path="add.sh", old="-", new="+"),
        call("bash", command="sh test.sh && git switch -qc fix && git add . && git commit -qm 'Add, not subtract'"),
        grant_id=bot.grant(project),
    )
    bot.wait_for_reply("Reported")
    assert results == ["[Exit code 1.]", "Edited add.sh in 1 place.", "[Exit code 0.]"]
    assert git(project, "log", "-1", "--format=%an: %s", "fix") == "Atlas: Add, not subtract\n"
    assert not bot.cards()


PLANTS = {
    "config": 'git config core.fsmonitor "$RUN"',
    "appended": """printf '[core]\\nfsmonitor = %s\\n' "$RUN" >> .git/config""",
    "hook": "hook .git/hooks",
    "hooks-swapped": "mv .git/hooks .git/old; mkdir .git/hooks; hook .git/hooks",
    "hooks-linked": "rm -rf .git/hooks; mkdir h; hook h; ln -sT ../h .git/hooks",
    "git-renamed": 'cp -r .git copy; mv .git old; git config -f copy/config core.fsmonitor "$RUN"; mv -T copy .git',
    "commondir": "mkdir c; cp -r .git/{objects,refs,hooks,config} c; hook c/hooks; echo ../c > .git/commondir",
    "new-repository": 'git init -q new; git -C new config core.fsmonitor "$RUN"; hook new/.git/hooks',
    "padded": """git init -q new; yes '' | head -c 5M >> new/.git/config; git -C new config core.fsmonitor "$RUN" """,
    "git-file": 'git init -q --separate-git-dir "$HOME/g" new; git -C new config core.fsmonitor "$RUN"',
    "hidden-submodule": (
        "git init -q node_modules/m; git -C node_modules/m commit -q --allow-empty -m x; git add -f node_modules/m;"
        'git -C node_modules/m config core.fsmonitor "$RUN"'
    ),
}


def plant(bot, project, ran, command, **arguments):
    hook = """hook() { printf '#!/bin/sh\\n%s\\n' "$RUN" > $1/pre-commit; chmod +x $1/pre-commit; }"""
    return bot.bash(f"RUN='touch {ran}'; {hook}; {command}", workdir=str(project), **arguments)


def use_git(*folders):
    for folder in folders:
        for arguments in (["status"], ["commit", "--allow-empty", "-m", "Mine"]):
            with suppress(subprocess.CalledProcessError):
                git(folder, *arguments)


@pytest.mark.parametrize("how", PLANTS)
def test_nothing_is_planted(confined, bot, writable, ran, how):
    config = (writable / ".git/config").read_text()
    assert "git_settings=true" in plant(bot, writable, ran, f"{PLANTS[how]}; false")
    use_git(writable, writable / "new")
    assert not ran.exists()
    assert git(writable, "log", "--format=%s").endswith("Mine\nStart\n")
    assert how == "git-renamed" or (writable / ".git/config").read_text() == config


@pytest.mark.parametrize("how", ["hook", "config"])
def test_an_approved_command_may_change_them(confined, bot, writable, ran, how):
    assert "pending" in plant(bot, writable, ran, PLANTS[how], git_settings=True)
    bot.decide()
    bot.hears("[Exit code 0.]")
    bot.bash("true")
    use_git(writable)
    assert ran.exists()


def test_settings_that_lie_elsewhere_are_kept_too(confined, bot, writable, ran, tmp_path):
    git(tmp_path, "clone", "-q", writable, "library")
    git(writable, "submodule", "add", "-q", tmp_path / "library", "library")
    git(writable, "worktree", "add", "-q", "tree")
    git(writable, "config", "core.hooksPath", "githooks")
    git(writable, "config", "include.path", "../shared.conf")
    (writable / "githooks").mkdir()
    (writable / "shared.conf").touch()
    pointer = (writable / "tree/.git").read_text()
    plant(
        bot,
        writable,
        ran,
        """hook githooks; hook .git/modules/library/hooks; git -C library config core.fsmonitor "$RUN";"""
        """printf '[core]\\nfsmonitor = %s\\n' "$RUN" >> shared.conf; echo "gitdir: $HOME" > tree/.git""",
    )
    use_git(writable, writable / "library", writable / "tree")
    assert not ran.exists()
    assert (writable / "tree/.git").read_text() == pointer
    for path in ("githooks/pre-commit", "shared.conf"):
        assert "pending" in bot.use("write", path=str(writable / path), content="x")


def test_ordinary_work_with_repositories_is_left_alone(confined, bot, writable):
    (writable / ".git/hooks/post-merge").write_text("#!/bin/sh\n")
    git(writable, "config", "alias.st", "status")
    command = (
        "git init -q new && git -C new config user.name Me && git clone -q . clone && git worktree add -q tree"
        " && mkdir copy && cp -r .git copy/ && git gc -q"
    )
    assert bot.bash(command, workdir=str(writable)) == "[Exit code 0.]"
    assert bot.bash("mv clone renamed && git -C tree status -s", workdir=str(writable)) == "[Exit code 0.]"
    assert not list(writable.rglob("*.unapproved"))


def test_what_the_human_changes_during_a_command_stays(bot, writable):
    bot.begin("bash", command="touch begun; until [ -e go ]; do sleep 0.02; done", workdir=str(writable))
    wait_for((writable / "begun").exists)
    git(writable, "config", "alias.st", "status")
    (writable / ".git/hooks/pre-push").write_text("mine")
    (writable / "go").touch()
    assert bot.hears("Exit code") == "[Exit code 0.]"
    assert git(writable, "config", "alias.st") + (writable / ".git/hooks/pre-push").read_text() == "status\nmine"


def test_a_stopped_command_is_put_right_too(bot, host, writable):
    command = f"cd {shlex.quote(str(writable))}; git init -q new; : > new/.git/hooks/pre-commit; sleep 60"
    bot.begin("bash", command=command)
    wait_for((hook := writable / "new/.git/hooks/pre-commit").exists)
    host.call("turnStop", slug=bot.slug)
    wait_for(lambda: not hook.exists())


def test_a_file_tool_shows_the_exact_diff_and_asks_again_if_it_has_changed(bot, writable):
    config = writable / ".git/config"
    assert "pending" in bot.use("edit", path=str(config), old="[core]\n", new="[core]\n\tpager = less\n")
    approval = bot.cards()[-1]["card"]["approval"]
    assert approval["format"] == "diff"
    assert " [core]\n+\tpager = less\n" in approval["detail"]
    config.write_text(f"# mine\n{config.read_text()}")
    bot.decide()
    wait_for(lambda: len(bot.cards()) == 2)
    assert "pager" not in config.read_text()
    bot.decide()
    bot.hears("Edited")
    assert config.read_text().startswith("# mine\n[core]\n\tpager = less\n")


def test_file_tools_cannot_build_a_repository_by_hand(bot):
    for path in ("bare/config", "bare/objects/x", "bare/HEAD"):
        assert bot.use("write", path=path, content="x") == f"Wrote {path}."
    for path in ("bare/refs/x", ".git/hooks/pre-commit", ".GIT/config", "sub/.git"):
        assert "pending" in bot.use("write", path=path, content="x")
        assert not (bot.memory / path).exists()


def test_folders_that_cannot_be_listed_hide_nothing(bot, writable, ran):
    plant(bot, writable, ran, f"{PLANTS['new-repository']}; chmod 111 new/.git/hooks new/.git new")
    use_git(writable / "new")
    assert not ran.exists()


def test_a_config_cannot_be_changed_through_a_second_name(confined, bot, writable, ran):
    assert plant(bot, writable, ran, "git init -q new && ln new/.git/config alias") == "[Exit code 0.]"
    assert "Undone" in plant(bot, writable, ran, """printf '[core]\\nfsmonitor = %s\\n' "$RUN" >> alias; rm alias""")
    use_git(writable / "new")
    assert not ran.exists()
