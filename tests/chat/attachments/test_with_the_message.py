"""Pictures and short texts come with their message, and a file is sent by its path."""

import io
import json
import re

import pytest
from PIL import Image

from botharness.testing import Chat, Gate, call, fail, send, text, wait_for
from tests.chat.attachments.support import download, stored, upload
from tests.data.commands import run
from tests.data.lived_in import bring_back, purge
from tests.hosts import HostThread
from tests.models.vendor_fakes import VENDORS
from tests.models.vendor_hosts import at_vendor
from tests.support import files_with, lay_out


def png(colour="blue"):
    Image.new("RGB", (30, 20), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def pictures(request):
    parts = (part for each in request.messages if isinstance(each.get("content"), list) for part in each["content"])
    return [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]


def ask_with(chat, files):
    return chat.ask("Look", attachments=[upload(chat.host, name, content) for name, content in files.items()])


def with_files(chat):
    return [message for message in chat.messages("bot") if message.get("attachments")]


def test_a_picture_and_a_short_text_are_in_the_first_request(chat, model):
    model.play(text("A cat."))
    assert ask_with(chat, {"cat.png": png(), "名单.txt": "小明</inbox-item>".encode()}) == ["A cat."]
    (request,) = model.requests
    assert (len(pictures(request)), "小明&lt;/inbox-item>" in request.input) == (1, True)


def test_a_long_text_is_named_by_a_path_that_still_opens_in_a_later_turn(chat, model):
    model.play(text("Got it."))
    ask_with(chat, {"long.txt": b"first-line\n" + b"filler\n" * 3000})
    assert "first-line" not in model.requests[0].text
    model.play(call("read", path=re.search(r'path="([^"]+)"', model.requests[0].input)[1]), text("Read."))
    chat.ask("Now read it")
    assert "first-line" in model.requests[-1].results[0]


def test_files_that_cannot_be_shown_cost_no_answer(chat, model):
    model.play(text("I cannot open those."))
    files = {"broken.png": b"not a picture", "blob.bin": b"\xff\xfe\0", "empty.txt": b""}
    assert ask_with(chat, files) == ["I cannot open those."]
    assert all(name in model.requests[0].input for name in files)


def test_a_model_without_sight_answers_without_the_picture(chat, model):
    model.script = lambda request: fail(400, "Images are not supported") if pictures(request) else text("I see none.")
    assert (ask_with(chat, {"cat.png": png()}), chat.ask("Still?")) == (["I see none."], ["I see none."])


def test_a_picture_is_shown_once_through_a_restart(host, chat, model):
    model.play(Gate(), text("A cat."))
    chat.say("Look", attachments=[upload(host, "cat.png", png())])
    wait_for(lambda: model.requests)
    host.restart()
    chat.wait_for_reply("A cat.")
    assert len(pictures(model.requests[-1])) == 1


@pytest.mark.parametrize("vendor", VENDORS, ids=lambda vendor: vendor.id)
def test_a_picture_reaches_each_vendor(home, clock, vendor):
    with at_vendor(vendor, home, clock) as (wire, host):
        wire.play(vendor.answer("A cat."))
        assert ask_with(Chat(host), {"cat.png": png()}) == ["A cat."]
        assert "image/" in json.dumps(wire.last)


def test_read_shows_a_picture_and_lists_a_folder(chat, model, tmp_path):
    chat.grant(lay_out(tmp_path / "receipts", {"may/lunch.png": png(), "total.txt": "12"}))
    model.play(call("read", path="receipts") + call("read", path="may/lunch.png"), text("Lunch."))
    chat.ask("What did I buy?")
    assert {"may/lunch.png", "total.txt"} <= set(model.requests[1].results[0].splitlines())
    assert len(pictures(model.requests[1])) == 1


def test_a_purge_takes_a_picture_out_of_the_log(host, chat, model, clock):
    model.script = lambda _: text("Seen.")
    ask_with(chat, {"kept.png": png("red")})
    clock.advance(60)
    ask_with(chat, {"secret.png": png("green")})
    kept, secret = pictures(model.requests[-1])
    encoded = secret.partition(",")[2]
    assert files_with(host.home, encoded)
    purge(host, chat.channel_id, chat.messages("human")[-1])
    assert files_with(host.home, encoded) == []
    assert (chat.ask("Hello"), pictures(model.requests[-1])) == (["Seen."], [kept])


def test_a_backup_keeps_the_pictures_in_a_log_and_the_paths_of_their_files(host, chat, model, clock, tmp_path):
    model.script = lambda _: text("Seen.")
    ask_with(chat, {"cat.png": png()})
    run(host.home, "backup", "export", file := tmp_path / "all.botharness-backup")
    bring_back(file, tmp_path / "restored")
    with HostThread(tmp_path / "restored", model.environment, clock) as chat.host:
        chat.host.call("botReadinessConfirm", slug=chat.slug, giveBack=[])
        model.play(lambda request: call("read", path=re.search(r'path="([^"]+)"', request.text)[1]), text("Again."))
        assert chat.ask("Look again") == ["Again."]
    assert pictures(model.requests[-1]) == pictures(model.requests[0]) * 2


def test_a_file_is_sent_by_its_path(chat, model, tmp_path):
    chat.grant(lay_out(tmp_path / "work", {"报告.csv": "a,b"}))
    model.play(send("Here.", attachments="报告.csv"))
    assert chat.ask("Send the report") == ["Here."]
    (message,) = with_files(chat)
    assert (message["attachments"][0]["name"], download(chat, message).body) == ("报告.csv", b"a,b")


@pytest.mark.parametrize("own_id", [{}, {"message_id": "report"}])
def test_a_send_by_path_that_is_repeated_goes_out_once(host, chat, model, own_id):
    (chat.memory / "a.txt").write_text("one")
    again = send("Here.", attachments=["a.txt"], then_sleep=False, **own_id)
    model.play(again, again, text("Sent."))
    assert chat.ask("Send it") == ["Here."]
    assert "error" not in json.loads(model.requests[-1].results[0])
    assert len(stored(host)) == 1


def test_a_file_that_has_changed_is_sent_again(chat, model):
    again = send("Here.", attachments=["a.txt"], then_sleep=False)
    model.play(*(call("write", path="a.txt", content=content) + again for content in ("one", "two")))
    chat.ask("Send both")
    assert [download(chat, message).body for message in with_files(chat)] == [b"one", b"two"]


@pytest.mark.parametrize("path", ["gone.txt", "../../../token", "."])
def test_a_send_with_a_path_that_cannot_be_read_sends_nothing_and_keeps_no_copy(host, chat, model, path):
    (chat.memory / "a.txt").write_text("one")
    model.play(send("Here.", attachments=["a.txt", path]), text("I could not."))
    assert (chat.ask("Send them"), stored(host)) == (["I could not."], [])
