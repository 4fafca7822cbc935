import base64
import io
import json
import os
import re

import docx
import pytest
from PIL import Image

from botharness.testing import Chat, Gate, call, send, sleep, wait_for
from tests.chat.attachments.support import download, share, stored, upload


@pytest.fixture
def given(chat, model):
    """Sends the Bot a file, and returns its ids."""

    def given(name, content):
        model.play(send("Thanks"))
        message = share(chat, name, content)
        assert model.requests[-1].items[-1]["name"] == name
        return {"message_id": message["id"], "file_id": message["attachments"][0]["fileId"]}

    return given


@pytest.fixture
def overheard(host, chat):
    """Puts a file in a Group of the Bot's without addressing it, so that it has to open the file. Returns the ids."""
    group = host.call("channelCreate", name="Team", members=[chat.slug])["channel"]["id"]

    def overheard(name, content):
        file = upload(host, name, content)
        message = host.call("channelSend", channelId=group, body="", attachments=[file])["message"]
        return {"message_id": message["id"], "file_id": file["fileId"]}

    return overheard


@pytest.fixture
def use(chat, model):
    """Has a Bot make some calls in one Turn, and returns their results."""

    def use(*calls, chat=chat):
        model.play(*calls, send("Done"))
        chat.ask("go")
        return [request.results[0] for request in model.requests[-len(calls) :]]

    return use


def error_of(result):
    return json.loads(result)["error"]


def test_an_opened_file_can_be_read_alone_and_in_later_turns(host, overheard, use):
    ids = overheard("笔记.txt", b"hello")
    (path,) = stored(host)
    overheard("other.txt", b"private")
    (other,) = set(stored(host)) - {path}
    read = call("read", path=str(path))
    before, opened, after, edit, beside = use(
        read,
        call("channel_attachment_open", **ids),
        read,
        call("write", path=str(path), content="changed"),
        call("read", path=str(other)),
    )
    assert (json.loads(opened), after) == ({"path": str(path)}, "hello")
    assert [error_of(each) for each in (before, edit, beside)] == ["outside-roots", "read-only", "outside-roots"]
    assert use(read) == ["hello"]


def test_an_opened_document_is_read_as_text_and_the_shell_cannot_change_it(host, given, use):
    document = docx.Document()
    document.add_paragraph("Pay by Friday.")
    document.save(file := io.BytesIO())
    ids = given("合同.docx", file.getvalue())
    (path,) = stored(host)
    _, text, shell = use(
        call("channel_attachment_open", **ids),
        call("read", path=str(path)),
        call("bash", command=f"wc -c < '{path}'; echo changed > '{path}'"),
    )
    assert text == "Pay by Friday.\n"
    assert str(file.tell()) in shell
    assert path.read_bytes() == file.getvalue()


@pytest.mark.parametrize(("outcome", "content"), [("allowed-once", b"changed"), ("rejected", b"original")])
def test_editing_the_original_needs_the_humans_approval(chat, host, model, given, use, outcome, content):
    ids = given("a.txt", b"original")
    write = call("write", path=str(stored(host)[0]), content="changed")
    _, early = use(call("channel_attachment_open", **ids, access="edit-original"), write)
    assert error_of(early) == "read-only"

    (card,) = (message for message in chat.messages() if "card" in message)
    assert "a.txt" in card["card"]["approval"]["action"]
    model.play(write, send("Tried"))
    host.call("toolApprovalDecide", channelId=chat.channel_id, messageId=card["id"], outcome=outcome)
    chat.wait_for_reply("Tried")
    assert download(chat, chat.messages("human")[0]).body == content
    assert error_of(*use(write)) == "read-only"


def test_a_bot_cannot_use_a_file_from_a_channel_that_it_is_not_in(chat, host, given, use):
    ids, stranger = given("a.png", b"x"), Chat(host, "Borealis")
    (chat.memory / "mine.txt").write_text("mine")
    imported = json.loads(*use(call("channel_attachment_import", file_path="mine.txt")))
    results = use(
        call("channel_attachment_open", **ids),
        call("channel_attachment_save", **ids),
        call("channel_read_image", message_id=ids["message_id"], attachment_id=ids["file_id"]),
        *(
            call("channel_send", body="Look", attachments=[file_id])
            for file_id in (ids["file_id"], imported["fileId"], upload(host, "unsent", b"x")["fileId"])
        ),
        chat=stranger,
    )
    assert set(map(error_of, results)) == {"not-found"}
    assert error_of(*use(call("channel_attachment_open", **ids | {"file_id": imported["fileId"]}))) == "not-found"


def test_a_saved_copy_is_independent_and_overwrites_nothing(chat, host, given, use, tmp_path):
    ids = given("数据.csv", b"a,b")
    grant = chat.grant(tmp_path / "work", read_only=True)
    (chat.memory / "out").symlink_to(tmp_path)
    *saved, again, read_only, linked = use(
        call("channel_attachment_save", **ids),
        call("channel_attachment_save", **ids, destination_path="new folder/"),
        call("channel_attachment_save", **ids, destination_path="renamed.csv"),
        call("channel_attachment_save", **ids, destination_path="MEMORY.md"),
        call("channel_attachment_save", **ids, grant_id=grant),
        call("channel_attachment_save", **ids, destination_path="out/x.csv"),
    )
    copies = [chat.memory / path for path in ("数据.csv", "new folder/数据.csv", "renamed.csv")]
    assert [json.loads(each)["path"] for each in saved] == list(map(str, copies))
    assert list(map(error_of, (again, read_only, linked))) == ["file-exists", "read-only", "outside-roots"]
    host.call("grantWriteSet", slug=chat.slug, grantId=grant, enabled=True)
    use(call("channel_attachment_save", **ids, grant_id=grant))
    stored(host)[0].write_text("edited")
    assert [copy.read_text() for copy in (*copies, tmp_path / "work/数据.csv")] == ["a,b"] * 4


def test_a_bot_sends_an_imported_file_and_forwards_a_given_one_once(chat, model, given, use):
    forwarded = given("in.txt", b"in")["file_id"]
    (chat.memory / "结果.csv").write_text("out")
    imported = json.loads(*use(call("channel_attachment_import", file_path="结果.csv")))
    (chat.memory / "结果.csv").write_text("changed since")
    both = call("channel_send", body="", attachments=[imported["fileId"], forwarded])
    use(both, both, call("channel_send", body="", attachments=[forwarded]))
    first, second = (message for message in chat.messages("bot") if "attachments" in message)
    assert first["attachments"][0] == imported | {"name": "结果.csv", "mime": "text/csv", "size": 3}
    assert [download(chat, *each).body for each in ((first, 0), (first, 1), (second, 0))] == [b"out", b"in", b"in"]


def test_what_cannot_be_imported_names_the_cause(chat, host, use):
    (chat.memory / "link").symlink_to(host.home / "token")
    os.mkfifo(chat.memory / "pipe")
    with (chat.memory / "huge").open("wb") as huge:
        huge.truncate(2**30)
    causes = {"link": "outside", "pipe": "regular file", "huge": "100 MiB", ".": "ZIP", "none": "not exist"}
    results = use(*(call("channel_attachment_import", file_path=path) for path in causes))
    for result, cause in zip(results, causes.values(), strict=True):
        assert cause in json.loads(result)["message"]
    assert stored(host) == []


def test_a_picture_reaches_the_model_scaled_down(host, model, overheard, use):
    Image.new("RGB", (3136, 1000), "red").save(file := io.BytesIO(), "PNG")
    text, picture = overheard("not.png", b"words"), overheard("shot.png", file.getvalue())
    refused, _ = use(
        *(
            call("channel_read_image", message_id=ids["message_id"], attachment_id=ids["file_id"])
            for ids in (text, picture)
        )
    )
    assert "is not what its name says" in refused
    request = json.dumps(model.requests[-1].body)
    (data,) = re.findall(r"data:image/png;base64,([^\"]+)", request)
    assert Image.open(io.BytesIO(base64.b64decode(data))).size == (1568, 500)
    assert str(host.home / "attachments") not in request


def test_an_assignment_reads_the_files_that_it_was_handed_and_no_others(chat, host, model, given, use):
    handed = given("handed.txt", b"handed")["file_id"]
    given("kept.txt", b"kept")
    paths = {path.name: str(path) for path in stored(host)}
    seen = []

    def script(request):
        if not request.is_assignment:
            if not request.said:
                return sleep()
            return call("create_assignment", purpose="Read it", attachments=[handed]) + send("On it")
        if request.results:
            seen.extend(request.results)
            return call("report_to_orchestrator", state="completed", summary="Read")
        path = re.search(r"^- (/.*)$", request.text, re.MULTILINE)[1]
        return call("read", path=path) + call("write", path=path, content="x") + call("read", path=paths["kept.txt"])

    model.script = script
    chat.ask("Delegate it")
    content, *refused = wait_for(lambda: seen)
    assert (content, *map(error_of, refused)) == ("handed", "read-only", "outside-roots")


def test_reading_an_inbox_item_again_lists_its_files(given, use):
    ids = given("a.txt", b"a")
    assert f"{ids['file_id']} a.txt" in use(call("inbox_read", source_event_id=ids["message_id"]))[0]


def test_a_delegated_task_may_read_the_attachments_that_it_names(chat, model):
    files = [upload(chat.host, name, b"1,2") for name in ("sales.csv", "private.csv")]
    steps = iter([call("delegate", task="Sum up sales.csv."), send("Started")])
    model.script = lambda request: Gate() if request.is_assignment else next(steps)
    chat.say("Sum these up", attachments=files)
    told = wait_for(lambda: [each.text for each in model.requests if each.is_assignment])[0]
    assert [file["fileId"] in told for file in files] == [True, False]
