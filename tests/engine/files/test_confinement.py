import json
import os
import threading
from contextlib import suppress

import pytest

from botharness.core.errors import Refusal
from botharness.engine.files import files
from botharness.engine.files.roots import Root, Roots


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.txt").write_text("TOP-SECRET")
    return tmp_path / "outside"


def test_no_path_leads_out_of_the_roots(chat, use, outside):
    (chat.memory / "file-link").symlink_to(outside / "secret.txt")
    (chat.memory / "folder-link").symlink_to(outside)
    (chat.memory / "dangling").symlink_to(outside / "new.txt")
    climbing = os.path.relpath(outside / "secret.txt", chat.memory)
    for path in (
        "file-link",
        "folder-link/secret.txt",
        "dangling",
        climbing,
        str(outside / "secret.txt"),
        "../../../token",
    ):
        for name, more in (("read", {}), ("write", {"content": "x"}), ("edit", {"old": "TOP", "new": "x"})):
            assert json.loads(use(name, path=path, **more))["error"] == "outside-roots"
    assert "outside-roots" in use("glob", pattern="folder-link/*")
    assert "outside-roots" in use("glob", pattern=f"{outside}/*")
    assert "No matches" in use("grep", pattern="SECRET")
    assert use("glob", pattern="**/*") == "MEMORY.md\nSOUL.md"
    assert [(file.name, file.read_text()) for file in outside.iterdir()] == [("secret.txt", "TOP-SECRET")]


def test_a_link_that_stays_inside_works(chat, use):
    (chat.memory / "link").symlink_to("MEMORY.md")
    use("write", path="link", content="through")
    assert use("read", path="link") == (chat.memory / "MEMORY.md").read_text() == "through"


def test_an_orchestrator_reads_a_read_only_grant_until_it_is_revoked_and_never_writes_it(host, chat, use, outside):
    grant, path = chat.grant(outside, read_only=True), str(outside / "secret.txt")
    assert use("read", path=path) == "TOP-SECRET"
    assert json.loads(use("write", path=path, content="x"))["error"] == "read-only"
    host.call("grantRevoke", slug=chat.slug, grantId=grant)
    assert json.loads(use("read", path=path))["error"] == "outside-roots"


def test_a_grant_that_holds_the_profile_does_not_expose_it(chat, use, home, tmp_path, outside):
    chat.grant(tmp_path)
    assert "never accessible" in use("read", path=str(home / "token"))
    assert use("glob", pattern="**/*", path=str(tmp_path)) == str(outside / "secret.txt")
    assert "No matches" in use("glob", pattern="*", path=str(home))
    assert use("write", path="note.md", content="x") == "Wrote note.md."


def test_a_folder_swapped_for_a_link_after_the_check_is_not_followed(tmp_path, outside):
    root = tmp_path / "root"
    (root / "real").mkdir(parents=True)
    (root / "link").symlink_to(outside)
    (tmp_path / "profile").mkdir()
    roots = Roots(cwd=Root(root, writable=True), profile=tmp_path / "profile")
    done = threading.Event()

    def swap():
        while not done.is_set():
            for name in ("real", "link"):
                with suppress(OSError):
                    (root / name).rename(root / "sub")
                    (root / "sub").rename(root / name)

    checked_early = roots.locate("late/secret.txt", write=True)
    (root / "late").symlink_to(outside)
    for attempt in (lambda: files.read_text(checked_early), lambda: files.write(checked_early, "x")):
        with pytest.raises(Refusal):
            attempt()

    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        for _ in range(1000):
            with suppress(Refusal):
                assert files.read_text(roots.locate("sub/secret.txt")) != "TOP-SECRET"
    finally:
        done.set()
        swapper.join()
    assert (outside / "secret.txt").read_text() == "TOP-SECRET"
