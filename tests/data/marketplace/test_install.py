from pathlib import Path

from tests.agent.memory.support import git
from tests.data.marketplace.support import SCRIBE, updated
from tests.support import code_of


def test_the_bot_is_made_from_the_commit_that_was_shown(host, github):
    scribe = github.add("ada/scribe", SCRIBE, description="Keeps notes")
    updated(host)
    shown = host.call("marketplacePreview", id=scribe.id)["commit"]
    newer = github.push(scribe, {"SOUL.md": "Takes better minutes."}, "Listen harder\n\nAt length.")
    assert code_of(host.call, "marketplaceInstall", id=scribe.id, commit=shown["sha"]) == "git-changed"
    assert host.call("list")["bots"] == []

    preview = host.call("marketplacePreview", id=scribe.id)
    assert (preview["commit"]["sha"], preview["commit"]["subject"]) == (newer, "Listen harder")
    bot = host.call("marketplaceInstall", id=scribe.id, commit=newer)["bot"]
    assert (bot["displayName"], bot["roles"], bot["description"]) == ("Scribe", ["Minutes"], "Keeps notes")
    assert (Path(bot["memoryDir"]) / "SOUL.md").read_text() == "Takes better minutes."
    assert git(bot["memoryDir"], "remote", "get-url", "origin") == preview["gitUrl"]


def test_github_has_the_last_word_on_what_is_installed(host, github):
    withdrawn, replaced, empty = github.add("ada/withdrawn", SCRIBE), github.add("ada/scribe"), github.add("ada/empty")
    updated(host)
    withdrawn.topics = []
    github.repositories.remove(replaced)
    github.add("ada/scribe", {"SOUL.md": "Someone else's."})
    for repository, code in [(withdrawn, "not-found"), (replaced, "not-found"), (empty, "empty-repository")]:
        assert code_of(host.call, "marketplaceInstall", id=repository.id, commit="0" * 40) == code
    assert code_of(host.call, "marketplaceReport", id=empty.id) == "not-shared"
