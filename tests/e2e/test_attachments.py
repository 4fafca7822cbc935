import io
import re
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from botharness.testing import call, send, sleep
from tests.chat.attachments.support import share, stored

UPLOAD = "**/attachment/upload?*"
TRANSFER = """([name, types]) => {
    const data = new DataTransfer();
    data.items.add(new File(["content"], name));
    for (const type of types) data.setData(type, "text");
    return data;
}"""


@pytest.fixture(autouse=True)
def polite(model):
    model.script = lambda _: send("Thanks")


def pick(app, files):
    with app.page.expect_file_chooser() as chooser:
        app.button("Attach files").click()
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()])


def send_when_uploaded(app):
    expect(app.button("Send")).to_be_enabled()
    expect(app.page.get_by_role("progressbar")).to_have_count(0)
    app.composer.press("Enter")


def names_sent(app, chat):
    app.wait_until(lambda: chat.messages("human"))
    return [each["name"] for message in chat.messages("human") for each in message["attachments"]]


def test_an_assignment_sums_a_zipped_csv_in_the_real_shell_and_the_result_is_downloaded(app, chat, model):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packing:
        packing.writestr("sales.csv", "city,amount\n上海,12\nLyon,30\n上海,5\n")
    program = """awk -F, 'NR > 1 { sum[$1] += $2 } END { for (city in sum) print city "," sum[city] }'"""

    def assignment(request):
        if request.results:
            return call("report_to_orchestrator", state="completed", summary=request.results[0])
        path = re.search(r"^- (/.*\.zip)$", request.text, re.MULTILINE)[1]
        unpack = f"python3 -m zipfile -e '{path}' ."
        return call("bash", command=f"{unpack} && {program} sales.csv | sort > 合计.csv && realpath 合计.csv")

    def orchestrator(request):
        if request.said:
            return call("channel_read")
        if given := re.search(r"file_id=(\w+)", "".join(request.results)):
            return call("create_assignment", purpose="Sum by city", attachments=[given[1]]) + send("On it")
        if made := re.search(r"/\S+合计\.csv", request.input):
            return send("Here are the totals", attachments=[made[0]])
        return sleep()

    model.script = lambda request: (assignment if request.is_assignment else orchestrator)(request)
    app.open(chat)
    pick(app, {"销售 2026.zip": archive.getvalue()})
    app.composer.fill("Total these by city")
    send_when_uploaded(app)
    with app.page.expect_download() as downloading:
        app.message("Here are the totals").get_by_role("link", name="合计.csv").click()
    assert downloading.value.suggested_filename == "合计.csv"
    assert downloading.value.path().read_text() == "Lyon,30\n上海,17\n"


def test_files_are_dropped_pasted_removed_and_kept_through_a_reload(app, chat, host):
    def paste(name, *types):
        event = (
            "(field, data) => field.dispatchEvent(new ClipboardEvent('paste', { clipboardData: data, bubbles: true }))"
        )
        app.composer.evaluate(event, app.page.evaluate_handle(TRANSFER, [name, types]))

    app.open(chat)
    dragged = {"dataTransfer": app.page.evaluate_handle(TRANSFER, ["dropped.txt", []])}
    app.log.dispatch_event("dragenter", dragged)
    expect(app.page.get_by_text("Drop files to attach them")).to_be_visible()
    app.log.dispatch_event("drop", dragged)
    paste("pasted.txt")
    paste("picture of copied cells.png", "text/plain", "text/html")
    pick(app, {"mistake.txt": b"x"})
    expect(app.button("Send")).to_be_enabled()
    expect(app.page.get_by_role("progressbar")).to_have_count(0)
    app.button("Remove mistake.txt").click()
    app.wait_until(lambda: len(stored(host)) == 2)

    app.page.reload()
    send_when_uploaded(app)
    assert names_sent(app, chat) == ["dropped.txt", "pasted.txt"]


def test_a_message_waits_for_its_upload_and_a_retry_stores_the_file_once(app, chat, host):
    app.open(chat)
    held = []
    app.page.route(UPLOAD, lambda route: held.append(route))
    pick(app, {"a.txt": b"a"})
    app.say("With a file")
    expect(app.page.get_by_role("progressbar", name="Uploading a.txt")).to_be_visible()
    app.wait_until(lambda: held)
    host.http("POST", held[0].request.url.removeprefix(host.url), b"a", Authorization=f"Bearer {host.token}")
    held[0].abort()
    app.page.unroute(UPLOAD)
    app.button("Upload a.txt again").click()
    send_when_uploaded(app)
    assert names_sent(app, chat) == ["a.txt"]
    assert len(stored(host)) == 1


@pytest.mark.parametrize("words", ["With a file", "/tmp has this file"])
def test_enter_during_an_upload_sends_when_it_ends(app, chat, words):
    app.open(chat)
    held = []
    app.page.route(UPLOAD, lambda route: held.append(route))
    pick(app, {"a.txt": b"a"})
    app.say(words)
    expect(app.page.get_by_text("will be sent when its files have uploaded")).to_be_visible()
    app.wait_until(lambda: held)
    held[0].continue_()
    assert names_sent(app, chat) == ["a.txt"]
    assert chat.messages()[0]["body"] == words
    expect(app.composer).to_have_value("")


def test_too_large_and_too_many_are_said_before_anything_is_sent(app, chat, tmp_path):
    with (tmp_path / "huge.bin").open("wb") as huge:
        huge.truncate(100 * 2**20 + 1)
    app.open(chat)
    app.page.locator("input[type=file]").set_input_files(tmp_path / "huge.bin")
    expect(app.page.get_by_role("alert")).to_have_text("Over the limit of 100 MiB")
    app.button("Remove huge.bin").click()
    pick(app, {f"{number}.txt": b"" for number in range(12)})
    expect(app.page.get_by_role("alert")).to_contain_text("2 were left out")
    send_when_uploaded(app)
    assert names_sent(app, chat) == [f"{number}.txt" for number in range(10)]


def test_a_picture_is_previewed_and_its_menu_gives_the_host_path(app, chat, host):
    Image.new("RGB", (300, 200), "teal").save(picture := io.BytesIO(), "PNG")
    share(chat, "<b>shot.png", picture.getvalue())
    app.open(chat)
    expect(app.log.get_by_role("img", name="<b>shot.png")).to_have_js_property("naturalWidth", 300)

    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.button("Actions for <b>shot.png").press("Enter")
    app.page.keyboard.press("Tab")
    expect(app.page.get_by_role("link", name="Download")).to_be_focused()
    app.button("Copy Host path").click()
    assert app.page.evaluate("navigator.clipboard.readText()") == str(stored(host)[0])

    stored(host)[0].unlink()
    app.page.reload()
    expect(app.log.get_by_text("Moved or deleted on the Host")).to_be_visible()


def test_a_picture_that_the_browser_cannot_decode_is_previewed_through_the_host(app, chat):
    Image.new("RGB", (300, 200), "teal").save(picture := io.BytesIO(), "TIFF")
    for name in ("scan.tiff", "misnamed.jpg"):
        share(chat, name, picture.getvalue())
    app.open(chat)
    for name in ("scan.tiff", "misnamed.jpg"):
        expect(app.log.get_by_role("img", name=name)).to_have_js_property("naturalWidth", 300)


def test_uploaded_html_and_svg_never_run_in_our_origin(app, chat):
    script = "<script>localStorage.ran = 1</script>"
    share(chat, "page.html", script.encode())
    share(chat, "logo.svg", f'<svg xmlns="http://www.w3.org/2000/svg">{script}</svg>'.encode())
    app.open(chat)
    for name in ("page.html", "logo.svg"):
        address = app.log.get_by_role("link", name=name).get_attribute("href")
        with app.page.expect_download() as downloading:
            app.page.evaluate("address => { location.href = address }", address)
        assert downloading.value.suggested_filename == name
    assert app.page.evaluate("localStorage.ran") is None
