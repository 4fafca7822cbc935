import sys

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, send
from tests.chat.attachments.support import address, share, stored
from tests.hosts import HostThread

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="would open windows on a real desktop")


@pytest.fixture
def shown(tmp_path):
    """Lists what the stand-in for the desktop was asked to open."""
    (opener := tmp_path / "xdg-open").write_text('#!/bin/sh\necho "$1" >> "$0.log"\n')
    opener.chmod(0o755)
    (log := tmp_path / "xdg-open.log").touch()
    return lambda: log.read_text().splitlines()


@pytest.fixture
def desktop_chat(home, model, tmp_path, shown):
    model.script = lambda _: send("Thanks")
    with HostThread(home, {**model.environment, "DISPLAY": "stand-in", "PATH": str(tmp_path)}) as host:
        yield Chat(host)


def attached(chat, name, content):
    return {"kind": "attachment", **address(chat, share(chat, name, content))}


def test_a_document_opens_and_folders_are_revealed(desktop_chat, shown, tmp_path):
    chat, host = desktop_chat, desktop_chat.host
    target = attached(chat, "-报告 $(x).pdf", b"%PDF-1.7")
    (path,) = stored(host)
    assert host.call("fileTarget", target=target) == {"path": str(path), "canReveal": True, "canOpen": True}
    host.call("fileOpen", target=target, action="open")
    grant = {"kind": "grant", "slug": chat.slug, "grantId": chat.grant(tmp_path / "work")}
    for each in (target, {"kind": "memory", "slug": chat.slug}, grant):
        host.call("fileOpen", target=each, action="reveal")
    assert shown() == [str(each) for each in (path, path.parent, chat.memory, tmp_path / "work")]

    (tmp_path / "work").rmdir()
    with pytest.raises(Refusal, match="moved or deleted"):
        host.call("fileOpen", target=grant, action="reveal")
    host.call("grantRevoke", slug=chat.slug, grantId=grant["grantId"])
    with pytest.raises(Refusal, match="revoked"):
        host.call("fileTarget", target=grant)


def test_nothing_that_a_desktop_might_run_is_opened(desktop_chat, shown):
    chat, host = desktop_chat, desktop_chat.host
    marked = attached(chat, "notes.txt", b"plain")
    assert host.call("fileTarget", target=marked)["canOpen"]
    stored(host)[0].chmod(0o755)
    files = {
        "run.sh": b"true",
        "app.desktop": b"[Desktop Entry]",
        "page.html": b"hello",
        "report.pdf.exe": b"%PDF-",
        "README": b"hello",
        "program.pdf": b"MZ",
        "script.txt": b"#!/bin/sh",
        "launcher.txt": b"# note\n[Desktop Entry]",
        "java.docx": b"PK\x03\x04..META-INF/MANIFEST.MF",
    }
    for target in (marked, *(attached(chat, name, content) for name, content in files.items())):
        assert not host.call("fileTarget", target=target)["canOpen"]
        with pytest.raises(Refusal, match="safe to open"):
            host.call("fileOpen", target=target, action="open")
    assert shown() == []


def test_a_path_in_memory_cannot_lead_out_of_it(chat, host):
    (chat.memory / "link").symlink_to(host.home)
    target = {"kind": "memory", "slug": chat.slug}
    assert host.call("fileTarget", target=target | {"path": "SOUL.md"})["path"] == str(chat.memory / "SOUL.md")
    for path in ("..", str(host.home), ".git/config", "link", "link/token", "none", "\0"):
        with pytest.raises(Refusal, match=r"inside the Memory|moved or deleted"):
            host.call("fileTarget", target=target | {"path": path})


def test_without_a_desktop_there_is_only_the_path(chat, host):
    target = {"kind": "memory", "slug": chat.slug}
    assert host.call("fileTarget", target=target) == {"path": str(chat.memory), "canReveal": False, "canOpen": False}
    with pytest.raises(Refusal, match="no desktop"):
        host.call("fileOpen", target=target, action="reveal")
