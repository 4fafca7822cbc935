import pytest

from botharness.core.errors import Refusal
from tests.agent.memory.support import commit, git
from tests.chat.attachments.support import request
from tests.support import lay_out


@pytest.fixture
def memory(host, chat):
    return lambda method, **args: host.call(f"memory{method}", slug=chat.slug, **args)


def edit(memory, path, body, opened=None):
    opened = opened or memory("File", path=path)
    return memory("Save", path=path, body=body, expectedHead=opened["head"], expectedVersion=opened["version"])


def test_any_file_is_downloaded_whole_and_nothing_outside_the_working_tree(host, chat):
    lay_out(chat.memory, {"图/page.html": (content := b"<script>\0" * 2**18)})
    (chat.memory / "key").symlink_to(host.home / "token")
    (chat.memory / "settings").symlink_to(".git/config")

    def get(path, slug=chat.slug):
        return request(host, "GET", "memory/file", slug=slug, path=path)

    found = get("图/page.html")
    assert (found.body, found.headers["Content-Type"]) == (content, "application/octet-stream")
    refused = ("key", "settings", ".git/HEAD", "../../../token", str(host.home / "token"), "图", "", "gone", "a\0")
    assert {get(path).status for path in refused} | {get("SOUL.md", "..").status} == {404}


def test_the_tree_and_the_reader_show_the_working_tree(chat, memory):
    lay_out(
        chat.memory, {"b/笔记.md": "茶", "a.png": b"\x89PNG\0", "cut.txt": ("茶" * 9).encode()[:-1], "~": "x" * 2**21}
    )
    listed = memory("Folder", limit=3)
    assert ([entry["name"] for entry in listed["entries"]], listed["total"]) == (["b", "a.png", "cut.txt"], 6)
    assert memory("File", path="b/笔记.md")["text"] == "茶"
    assert [memory("File", path=path)["problem"] for path in ("a.png", "cut.txt", "~")] == [
        "binary",
        "not-utf8",
        "too-large",
    ]


@pytest.mark.parametrize("path", [".git/config", ".GIT/config", "../x", "out/x", "control/config", "b/../.git/HEAD"])
def test_git_and_what_lies_outside_are_refused(chat, memory, tmp_path, path):
    lay_out(tmp_path, {"outside/x": "private"})
    (chat.memory / "out").symlink_to(tmp_path / "outside")
    (chat.memory / "control").symlink_to(".git")
    for method, args in (("File", {}), ("Folder", {}), ("Save", {"body": "x"})):
        with pytest.raises(Refusal) as refused:
            memory(method, path=path, **args)
        assert refused.value.code == "outside-memory"
    assert (tmp_path / "outside/x").read_text() == "private"


def test_a_save_commits_that_file_alone_and_keeps_its_line_endings(chat, memory):
    commit(chat.memory, {"notes/a.md": "one\r\ntwo\r\n".encode("utf-8-sig")})
    lay_out(chat.memory, {"staged.md": "x", "loose.md": "x"})
    git(chat.memory, "add", "staged.md")
    opened = memory("File", path="notes/a.md")
    saved = edit(memory, "notes/a.md", "one\n2\n", opened)
    assert (chat.memory / "notes/a.md").read_bytes() == "one\r\n2\r\n".encode("utf-8-sig")
    assert git(chat.memory, "show", "--name-only", "--format=%s") == "Edit notes/a.md\n\nnotes/a.md"
    assert git(chat.memory, "status", "--porcelain") == "A  staged.md\n?? loose.md"
    assert edit(memory, "notes/a.md", "one\n2\n", opened) == saved


@pytest.mark.parametrize("meanwhile", [lambda m: lay_out(m, {"MEMORY.md": "Theirs"}), lambda m: commit(m, {"x": "x"})])
def test_a_save_overwrites_nothing_unseen(chat, memory, meanwhile):
    opened = memory("File", path="MEMORY.md")
    meanwhile(chat.memory)
    with pytest.raises(Refusal, match="Nothing was saved"):
        edit(memory, "MEMORY.md", "Mine", opened)
    with pytest.raises(Refusal, match="exists"):
        memory("Save", path="MEMORY.md", body="Mine")
    assert "Mine" not in (chat.memory / "MEMORY.md").read_text()


def test_uncommitted_changes_and_commits_have_diffs(chat, memory):
    first = commit(chat.memory, {"a.md": "one\ntwo\n", ".gitignore": "*.log\n"})
    lay_out(chat.memory, {"a.md": "one\n2\n", "new/b.bin": b"\0", "x.log": "x"})
    (chat.memory / "SOUL.md").unlink()
    assert {change["path"]: change["status"] for change in memory("Changes")["changes"]} == {
        "SOUL.md": "deleted",
        "a.md": "modified",
        "new/b.bin": "added",
    }
    lines = [(line["kind"], line["text"]) for line in memory("Diff", path="a.md")["lines"][1:]]
    assert lines == [("same", "one"), ("removed", "two"), ("added", "2")]
    assert memory("Diff", path="new/b.bin")["problem"] == "binary"
    assert memory("Changes", commit=first)["total"] == 2
    assert [line["text"] for line in memory("Diff", path="a.md", commit=first)["lines"][1:]] == ["one", "two"]
    with pytest.raises(Refusal, match="no commit"):
        memory("Changes", commit="1" * 40)


def test_the_graph_has_every_branch_and_no_checkpoint(chat, memory):
    git(chat.memory, "switch", "-c", "side")
    side = commit(chat.memory, {"a": "a"}, "Side")
    git(chat.memory, "switch", "main")
    main = commit(chat.memory, {"b": "b"}, "Main")
    memory("RecoveryHistory")
    graph = memory("GitGraph")
    assert {each["id"]: each["branches"] for each in graph["commits"][:2]} == {side: ["side"], main: ["main"]}
    assert [each["subject"] for each in graph["commits"][2:]] == ["Start Memory"]
    assert (graph["head"], graph["branch"], memory("GitGraph", limit=2)["hasMore"]) == (main, "main", True)


def test_a_save_waits_for_a_merge_to_be_settled(chat, memory):
    git(chat.memory, "switch", "-c", "side")
    commit(chat.memory, {"MEMORY.md": "a"})
    git(chat.memory, "switch", "main")
    commit(chat.memory, {"MEMORY.md": "b"})
    git(chat.memory, "merge", "side", check=False)
    assert memory("Changes")["changes"] == [{"path": "MEMORY.md", "status": "modified"}]
    assert memory("RecoveryHistory")["checkpoints"]
    with pytest.raises(Refusal, match="merge"):
        edit(memory, "MEMORY.md", "c")
    assert git(chat.memory, "status", "--porcelain") == "UU MEMORY.md"


def test_a_rename_and_a_deletion_commit_nothing_else_and_lose_nothing(chat, memory):
    commit(chat.memory, {"old/a.md": "Committed", "b.md": "B"})
    lay_out(chat.memory, {"old/a.md": "Edited", "staged.md": "S", "loose.md": "Never committed"})
    git(chat.memory, "add", "staged.md")
    memory("Rename", path="old/a.md", newPath="新/a.md")
    memory("Delete", path="b.md")
    memory("Delete", path="loose.md")
    assert git(chat.memory, "log", "-2", "--format=%s").splitlines() == ["Delete b.md", "Rename old/a.md to 新/a.md"]
    assert (git(chat.memory, "show", "HEAD:新/a.md"), (chat.memory / "新/a.md").read_text()) == ("Committed", "Edited")
    assert git(chat.memory, "diff", "--cached", "--name-only").split() == ["staged.md"]
    assert not (chat.memory / "old").exists()

    now, before, *_ = memory("RecoveryHistory")["checkpoints"]
    memory("Restore", checkpointId=before["id"], expectedCurrentId=now["id"])
    assert (chat.memory / "loose.md").read_text() == "Never committed"


def test_a_rename_or_deletion_stays_in_the_working_tree_and_overwrites_nothing(chat, memory, tmp_path):
    lay_out(tmp_path, {"outside/mine.md": "Mine"})
    commit(chat.memory, {"a.md": "A", "notes/b.md": "B"})
    (chat.memory / "link").symlink_to(tmp_path / "outside")
    for target in ("notes/b.md", "notes", "notes/", "", "../a.md", "/a.md", ".git/hooks/a", "link/a.md", "a.md/c"):
        with pytest.raises(Refusal):
            memory("Rename", path="a.md", newPath=target)
    for path in ("notes", "", "gone.md", ".git/HEAD", "link/mine.md"):
        with pytest.raises(Refusal):
            memory("Delete", path=path)
    memory("Delete", path="link")
    assert git(chat.memory, "status", "--short") == ""
    assert [each.name for each in (tmp_path / "outside").iterdir()] == ["mine.md"]
