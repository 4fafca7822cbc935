import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from botharness.agent.memory import remote as syncing
from botharness.bots.soul import transport
from botharness.core.errors import Refusal
from botharness.testing import call, send, wait_for
from tests.agent.memory.support import Remote, commit, git
from tests.hosts import HostThread


@pytest.fixture
def remote(tmp_path):
    return Remote(tmp_path)


@pytest.fixture
def host(home, model, clock, remote):
    with HostThread(home, model.environment | remote.environment, clock) as host:
        yield host


def clone(host, url):
    return host.call("createFromGit", displayName="Twin", gitUrl=url)["bot"]


def leftovers(host):
    return [*host.call("list")["bots"], *host.home.glob("bots/*"), *host.home.glob("tmp/staging-*")]


def sync(chat, model, outcome="allowed-once"):
    """Returns the approval, and what the Bot was told after it."""
    model.play(call("memory_sync"), send("Asked"), send("Heard"))
    chat.ask("sync")
    card = [message for message in chat.messages() if "card" in message][-1]
    heard = chat.replies().count("Heard")
    chat.host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=card["id"], outcome=outcome)
    wait_for(lambda: chat.replies().count("Heard") > heard)
    return card["body"], model.requests[-1].input


@pytest.mark.parametrize("branch", ["main", "not-the-default"])
def test_a_clone_becomes_the_memory(host, model, remote, branch):
    remote.publish({"PERSONA.md": "Loves maps.", "notes/a.md": "x"}, branch)
    bot = clone(host, f"  {remote.url}\n")
    assert git(Path(bot["memoryDir"]), "status", "-sb") == f"## {branch}...origin/{branch}"
    host.call("channelSend", channelId=host.call("channelDm", slug=bot["slug"])["channel"]["id"], body="hi")
    wait_for(lambda: model.requests)
    assert "Loves maps." in model.requests[0].text
    assert "memory-change" not in model.requests[0].input


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_clone_over_https_checks_the_certificate(host, remote, tmp_path):
    remote.publish({"SOUL.md": "Loves maps."})
    with remote.over_https(certificate := tmp_path / "certificate.pem") as url:
        with pytest.raises(Refusal, match="certificate"):
            clone(host, url)
        host.environment["GIT_SSL_CAINFO"] = str(certificate)
        host.restart()
        assert host.call("persona", slug=clone(host, url)["slug"]) == {"persona": "Loves maps."}


def test_an_empty_repository_is_a_memory_too(host, remote):
    slug = clone(host, remote.url)["slug"]
    assert host.call("memoryGitGraph", slug=slug)["commits"] == []
    (empty,) = host.call("memoryRecoveryHistory", slug=slug)["checkpoints"]
    host.call("update", slug=slug, patch={"persona": "New"})
    now = host.call("memoryRecoveryHistory", slug=slug)["checkpoints"][0]
    assert host.call("memoryRestore", slug=slug, checkpointId=empty["id"], expectedCurrentId=now["id"])["keptBranch"]


def test_a_failed_clone_leaves_nothing(host, remote):
    with pytest.raises(Refusal, match="does not appear to be a git repository") as refused:
        clone(host, f"{remote.url}-missing")
    assert (refused.value.code, leftovers(host)) == ("git-clone-failed", [])


def test_a_clone_that_hangs_is_ended(host, remote, clock):
    remote.ssh.write_text(f"#!/bin/sh\ntouch {remote.calls}\nsleep 100\n")
    with ThreadPoolExecutor() as pool:
        cloning = pool.submit(clone, host, remote.url)
        wait_for(lambda: remote.calls.exists() and transport.TIMEOUT_SECONDS in clock.sleeps)
        clock.advance(transport.TIMEOUT_SECONDS)
    assert (cloning.exception().code, leftovers(host)) == ("git-clone-timeout", [])


@pytest.mark.parametrize(
    "url",
    [
        *("", "--upload-pack=true", "/tmp/repo", "file:///tmp/repo", "ext::true", "fd::0", "git@host::x"),
        *("http://a.invalid/x", "git://a.invalid/x", "ssh://-oProxyCommand=true/x", "ssh://%2doX/x", "git@-o:x"),
        *("git@a.invalid:-x", "https://me:secret@a.invalid/x", "https://a.invalid/x\n--bare"),
    ],
)
def test_a_url_passes_no_option_and_picks_no_other_transport(url):
    with pytest.raises(Refusal) as refused:
        transport.checked_url(url)
    assert refused.value.code == "invalid-git-url"
    assert "secret" not in refused.value.message


@pytest.mark.parametrize(
    "url", ["https://a.invalid:8443/me/记忆.git", "ssh://git@[::1]:22/~me/x", "git@work-alias:me/x"]
)
def test_the_usual_addresses_pass(url):
    assert transport.checked_url(url) == url


def test_a_sync_needs_approval_and_uses_none_of_the_repositorys_settings(chat, model, remote, tmp_path):
    commit(chat.memory, {"a.md": "x"}, "Remember the trip")
    git(chat.memory, "remote", "add", "origin", remote.url)
    script = chat.memory / ".git/hooks/pre-push"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o755)
    for name in ("core.sshCommand", "remote.origin.uploadpack", "remote.origin.receivepack", "credential.helper"):
        git(chat.memory, "config", name, script)

    approval, _ = sync(chat, model, "rejected")
    assert remote.url in approval
    assert "Remember the trip" in approval
    assert not remote.calls.exists()

    assert "Pushed main" in sync(chat, model)[1]
    assert git(remote.bare, "for-each-ref", "--format=%(refname) %(subject)") == "refs/heads/main Remember the trip"
    assert not (tmp_path / "ran").exists()


def test_the_bot_commits_branches_and_merges_what_a_sync_brings(chat, model, remote):
    git(chat.memory, "remote", "add", "origin", remote.url)
    sync(chat, model)
    remote.publish({"theirs.md": "x"})
    work = (
        "git switch -c idea && echo x > ours.md && git add . && git commit -m Idea && git switch main && git merge idea"
    )
    model.play(call("bash", command=work), send("Done"))
    chat.ask("go")
    assert "Fast-forward" in model.requests[-1].results[0]
    assert git(chat.memory, "log", "-1", "--format=%an: %s") == "Atlas: Idea"

    assert "git merge origin/main" in sync(chat, model)[1]
    model.play(call("bash", command="git merge origin/main"), send("Merged"))
    chat.ask("merge")
    assert "Pushed main" in sync(chat, model)[1]
    assert "memory-change" not in model.requests[-1].text
    assert {"ours.md", "theirs.md"} <= set(git(remote.bare, "ls-tree", "--name-only", "main").split())
    git(chat.memory, "fsck")


def test_what_a_crash_leaves_of_a_sync_is_gone_after_the_next_start(host, chat, model, remote, monkeypatch):
    git(chat.memory, "remote", "add", "origin", remote.url)
    used, track = [], syncing.track
    monkeypatch.setattr(
        syncing, "track", lambda memory, folder, tips: used.append(folder) or track(memory, folder, tips)
    )
    sync(chat, model)
    host.stop()
    (used[0] / "objects").mkdir(parents=True)
    host.start()
    wait_for(lambda: not used[0].exists())
