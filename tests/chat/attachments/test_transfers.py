import json
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import unquote

import pytest

from botharness.chat.attachments import intake
from botharness.testing import Chat, send, wait_for
from tests.chat.attachments.support import address, download, request, share, stored, upload
from tests.support import code_of


@pytest.fixture(autouse=True)
def polite(model):
    model.script = lambda _: send("Thanks")


@contextmanager
def half_an_upload(host, size):
    with socket.create_connection(("127.0.0.1", host.port), timeout=15) as link:
        head = f"Host: localhost\r\nAuthorization: Bearer {host.token}\r\nContent-Length: {size}"
        link.sendall(f"POST /api/botharness/attachment/upload?name=a.bin HTTP/1.1\r\n{head}\r\n\r\nhalf".encode())
        yield link


def test_any_bytes_under_any_name_come_back_after_a_restart(chat, host):
    names = ["季度 报告 (终).xlsx", "تقرير.pdf", "a+b&c=d#e%20;\"'.txt", "👩‍💻.md", "-rf", ".env", "字" * 200 + ".csv"]
    chance = random.Random(4)
    files = {name: chance.randbytes(chance.choice([0, 1, 70_000, 600_000])) for name in names}
    message = chat.say("", attachments=[upload(host, name, content) for name, content in files.items()])
    host.restart()
    assert chat.messages("human") == [message]
    for position, (name, content) in enumerate(files.items()):
        response = download(chat, message, position)
        assert response.body == content
        assert unquote(response.headers["Content-Disposition"].partition("UTF-8''")[2]) == name
        assert (message["attachments"][position]["name"], message["attachments"][position]["size"]) == (
            name,
            len(content),
        )


def test_a_name_cannot_lead_elsewhere_or_disguise_itself(host):
    given = {"../../token": "token", "C:\\Users\\me\\a.txt": "a.txt", "a\r\nb": "a__b", "a\u202efdp.exe": "a_fdp.exe"}
    assert [upload(host, name, b"x")["name"] for name in given] == list(given.values())
    assert sorted(path.name for path in stored(host)) == sorted(given.values())
    for name in ("", "..", "folder/", "x" * 256):
        assert code_of(upload, host, name, b"x") == "invalid-input"


def test_an_upload_id_stores_once_and_never_undoes_an_edit(host):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: upload(host, "a.txt", b"one", uploadId="u"), range(4))
    assert others == [first] * 3
    (file,) = stored(host)
    file.write_bytes(b"edited")
    assert upload(host, "a.txt", b"one", uploadId="u") == first
    assert code_of(upload, host, "a.txt", b"two", uploadId="u") == "duplicate"
    assert [path.read_bytes() for path in stored(host)] == [b"edited"]
    assert upload(host, "a.txt", b"one")["fileId"] != first["fileId"]


def test_a_file_over_the_limit_is_refused_before_it_is_sent_or_as_it_passes_the_limit(host, monkeypatch):
    with half_an_upload(host, intake.MAX_BYTES + 1) as link:
        assert b" 413 " in link.recv(4096)
    monkeypatch.setattr(intake, "MAX_BYTES", 1000)
    response = request(host, "POST", "attachment/upload", iter([b"x" * 600] * 2), name="no-length.bin")
    assert (response.status, json.loads(response.body)["error"]["code"]) == (413, "too-large")
    assert stored(host) == []


def test_an_upload_that_is_cut_off_leaves_nothing(host, caplog):
    with half_an_upload(host, 1000):
        wait_for(lambda: stored(host))
    wait_for(lambda: not list((host.home / "attachments/.incoming").iterdir()))
    assert (stored(host), host.query("SELECT * FROM attachments"), caplog.text) == ([], [], "")


def test_a_crash_keeps_whole_uploads_and_clears_partial_ones(host_process):
    upload(host_process, "whole.txt", b"whole")
    with half_an_upload(host_process, 1000):
        wait_for(lambda: len(stored(host_process)) == 2)
        host_process.kill()
    host_process.start()
    assert [path.read_bytes() for path in stored(host_process)] == [b"whole"]


def test_a_download_needs_a_login_and_the_right_channel_message_and_file(chat, host):
    mine, other = share(chat, "a.txt", b"a"), share(chat, "b.txt", b"b")
    right = address(chat, mine)
    wrongs = {"channelId": Chat(host, "Borealis").channel_id, "messageId": other["id"], "fileId": "../token"}
    for key, wrong in wrongs.items():
        assert request(host, "GET", "attachment", **right | {key: wrong}).status == 404
    assert request(host, "GET", "attachment", fileId=right["fileId"]).status == 404
    assert host.http("GET", "/api/botharness/attachment").status == 401
    assert host.http("POST", "/api/botharness/attachment/upload?name=a", b"a").status == 401


@pytest.mark.parametrize(
    ("name", "kind", "disposition"),
    [
        ("page.html", "application/octet-stream", "attachment"),
        ("logo.svg", "application/octet-stream", "attachment"),
        ("app.js", "application/octet-stream", "attachment"),
        ("PHOTO.JPG", "image/jpeg", "inline"),
    ],
)
def test_only_plain_pictures_are_served_as_what_they_are(chat, name, kind, disposition):
    headers = download(chat, share(chat, name, b"<script>alert(1)</script>")).headers
    assert (headers["Content-Type"], headers["Content-Disposition"].partition(";")[0]) == (kind, disposition)
    assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == ("nosniff", "no-store")
    assert "sandbox" in headers["Content-Security-Policy"]


def test_an_edit_on_the_host_shows_in_every_message_with_that_file_and_wakes_nobody(chat, host, model):
    first = share(chat, "a.txt", b"one")
    (file,) = stored(host)
    again = chat.say("again", attachments=[first["attachments"][0]["fileId"]])
    twin = share(chat, "a.txt", b"one")
    asked = len(model.requests)
    file.write_bytes(b"longer")
    assert [download(chat, message).body for message in (first, again, twin)] == [b"longer", b"longer", b"one"]
    assert [message["attachments"][0]["size"] for message in chat.messages("human")] == [6, 6, 3]
    assert len(model.requests) == asked

    file.unlink()
    file.symlink_to(host.home / "token")
    assert download(chat, first).status == 404
    assert chat.messages("human")[0]["attachments"][0]["missing"]


def test_a_retried_send_must_carry_the_same_files(chat, host):
    a, b = upload(host, "a", b"a"), upload(host, "b", b"b")
    first = chat.say(" ", messageId="m", attachments=[a, b])
    assert chat.say(" ", messageId="m", attachments=[a["fileId"], b["fileId"]]) == first
    for files in ([a], [b, a]):
        assert code_of(chat.say, " ", messageId="m", attachments=files) == "duplicate"
    assert chat.say("These?", replyTo="m")["replyToPreview"]["body"] == "a, b"


def test_a_message_takes_up_to_ten_known_files(chat, host):
    files = [upload(host, f"{number}.txt", b"x") for number in range(11)]
    assert code_of(chat.say, "", attachments=files) == "invalid-input"
    assert code_of(chat.say, "", attachments=files[:1] * 2) == "invalid-input"
    assert code_of(chat.say, "", attachments=[]) == "invalid-input"
    assert code_of(chat.say, "hi", attachments=["unknown"]) == "not-found"
    assert chat.messages() == []
    assert chat.say("", attachments=files[:10])["attachments"] == files[:10]


def test_only_a_file_that_was_never_sent_can_be_discarded(chat, host):
    sent, unsent = share(chat, "sent", b"x")["attachments"][0], upload(host, "unsent", b"x")
    for file_id in (sent["fileId"], unsent["fileId"], "..", ""):
        host.call("attachmentDiscard", fileId=file_id)
    assert [path.name for path in stored(host)] == ["sent"]
