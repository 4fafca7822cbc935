import json
import os
import random
import re

import openpyxl
import pytest

from botharness.engine.files import files
from botharness.testing import Chat, Gate, call, send, wait_for


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\r\n")])
def test_a_file_reads_the_same_however_it_was_saved_and_an_edit_keeps_its_form(chat, use, encoding, newline):
    file = chat.memory / "笔记.md"
    file.write_text("one\n二\nthree\n", encoding, newline=newline)
    file.chmod(0o750)
    assert use("read", path="笔记.md") == "one\n二\nthree\n"
    assert use("grep", pattern="^(one|二)$") == "笔记.md:1:one\n笔记.md:2:二"
    use("edit", path="笔记.md", old="one\n二", new="1\n\\2")
    assert file.read_bytes() == "1\n\\2\nthree\n".replace("\n", newline).encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o750


def test_an_edit_must_be_unambiguous(chat, use):
    use("write", path="a.txt", content="x x")
    assert json.loads(use("edit", path="a.txt", old="x", new="y"))["error"] == "ambiguous-match"
    assert json.loads(use("edit", path="a.txt", old="z", new="y"))["error"] == "no-match"
    use("edit", path="a.txt", old="x", new="y", replace_all=True)
    assert (chat.memory / "a.txt").read_text() == "y y"


def test_a_long_file_is_read_in_pages_that_cover_it(chat, use):
    lines = [f"line {number} " + "." * (number % 50) for number in range(3000)]
    (chat.memory / "long.txt").write_text("\n".join(lines))
    seen, offset = [], 1
    while more := re.search(r"\n\[Lines .* offset=(\d+)\.\]$", page := use("read", path="long.txt", offset=offset)):
        seen += page[: more.start()].split("\n")
        offset = int(more[1])
    assert seen + page.split("\n") == lines
    assert offset > 1


def test_a_line_longer_than_a_page_is_read_to_its_end(chat, use, model):
    line = "".join(f"{number}," for number in range(12_000))
    (chat.memory / "one.json").write_text(f"{line}\nnext")
    seen, column = "", 1
    while more := re.search(r"\n\[Line 1 .* column=(\d+)\.\]$", page := use("read", path="one.json", column=column)):
        seen, column = seen + page[: more.start()], int(more[1])
    assert seen + page == f"{line}\nnext"
    assert column > 1


def test_writing_back_what_was_read_loses_nothing(chat, use, model):
    (table := chat.memory / "a.csv").write_bytes(b"\xef\xbb\xbfa,b\r\n")
    use("write", path="a.csv", content=use("read", path="a.csv") + "1,2\n")
    assert table.read_bytes() == b"\xef\xbb\xbfa,b\r\n1,2\r\n"

    (settings := chat.memory / ".env").write_text(f"KEY={model.API_KEY}\nA=1\n")
    result = use("write", path=".env", content=use("read", path=".env") + "B=2\n")
    assert json.loads(result)["error"] == "would-lose-secret"
    use("edit", path=".env", old="A=1", new="A=2")
    assert settings.read_text() == f"KEY={model.API_KEY}\nA=2\n"


def test_a_read_only_file_is_left_alone(chat, use):
    (file := chat.memory / "keep.txt").write_text("keep")
    file.chmod(0o444)
    assert json.loads(use("write", path="keep.txt", content="gone"))["error"] == "read-only"
    assert file.read_text() == "keep"


def test_sessions_that_edit_one_file_at_once_lose_no_edit(host, model, tmp_path):
    chats, gate = [Chat(host, f"Bot {number}") for number in range(4)], Gate()
    for chat in chats:
        chat.grant(tmp_path / "shared")
    (file := tmp_path / "shared/a.txt").write_text("<0><1><2><3>")
    model.play(*(gate + call("edit", path=str(file), old=f"<{n}>", new=str(n)) + send("Done") for n in range(4)))
    for chat in chats:
        chat.say("go")
    wait_for(lambda: len(model.requests) == 4)
    gate.open()
    for chat in chats:
        chat.wait_until_idle()
    assert file.read_text() == "0123"


def test_a_workbook_is_read_as_text(chat, use):
    workbook = openpyxl.Workbook()
    workbook.active.append(["苹果", 42])
    workbook.save(chat.memory / "a.xlsx")
    assert re.search("苹果.+42", use("read", path="a.xlsx"))


def test_what_cannot_be_read_names_the_cause(chat, use):
    (chat.memory / "voice").write_bytes(b"OggS\0\2" + bytes(40))
    with (chat.memory / "film").open("wb") as film:
        film.write(b"\0\0\0\x18ftypmp42")
        film.truncate(2**30)
    os.mkfifo(chat.memory / "pipe")
    with (chat.memory / "huge").open("wb") as huge:
        huge.truncate(2**30)
    causes = {
        "voice": "is an audio recording",
        "film": "is a video",
        "pipe": "regular file",
        "huge": "16 MiB",
        "none": "not exist",
        "\0": "NUL",
    }
    for path, cause in causes.items():
        assert cause in json.loads(use("read", path=path))["message"]


def test_pages_of_any_size_add_up_to_the_text():
    rng = random.Random(4)
    for _ in range(500):
        text = "".join(rng.choices("ab中\n", k=rng.randint(1, 60)))
        room, seen, at = rng.randint(1, 12), "", (1, 1)
        pattern = r"\n\[Line.* offset=(\d+)(?:, column=(\d+))?\.\]$"
        while more := re.search(pattern, page := files.page(text, *at, None, room)):
            seen += page[: more.start()] + ("" if more[2] else "\n")
            at = int(more[1]), int(more[2] or 1)
        assert seen + page == text


@pytest.mark.parametrize(
    ("before", "content", "after"),
    [
        (b"milk\n", "eggs", b"milk\neggs\n"),
        (b"milk", "eggs", b"milk\neggs"),
        (b"milk", "\neggs\n", b"milk\neggs\n"),
        (b"milk\r\n", "eggs\nrice\n", b"milk\r\neggs\r\nrice\r\n"),
        (b"milk", "\r\neggs", b"milk\neggs"),
        (b"milk\n", "", b"milk\n"),
        (b"", "eggs", b"eggs"),
        (None, "eggs", b"eggs"),
    ],
)
def test_appending_adds_lines_in_the_files_own_form(chat, use, before, content, after):
    if before is not None:
        (chat.memory / "list.txt").write_bytes(before)
    assert use("write", path="list.txt", content=content, append=True) == "Added to list.txt."
    assert (chat.memory / "list.txt").read_bytes() == after


def test_appending_finds_a_granted_folder_by_its_name_and_a_file_in_it(chat, use, tmp_path):
    chat.grant(tmp_path / "project")
    use("write", path="project/list.txt", content="milk", append=True)
    use("write", path="list.txt", content="eggs", append=True)
    assert (tmp_path / "project/list.txt").read_text() == "milk\neggs"


def test_appending_leaves_a_file_that_is_not_text_as_it_is(chat, use):
    (chat.memory / "data.bin").write_bytes(content := bytes(range(256)))
    assert "not-text" in str(use("write", path="data.bin", content="eggs", append=True))
    assert (chat.memory / "data.bin").read_bytes() == content
