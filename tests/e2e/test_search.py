from playwright.sync_api import expect

from botharness.testing import Chat


def test_the_palette_jumps_to_an_old_message_in_another_conversation(app, host, chat):
    other = Chat(host, "Other")
    host.call("pause", slug=other.slug)
    other.say("周五去桂林 <b>开会</b> (a+b")
    other.say("桂林 again")
    for number in range(120):
        other.say(f"filler {number}")
    app.open(chat)
    app.page.keyboard.press("Control+k")
    app.page.keyboard.type("zebra (")
    expect(app.dialog).to_contain_text("No message has")
    app.dialog.get_by_role("combobox").fill("桂林")
    expect(app.dialog.get_by_role("option")).to_have_count(2)
    expect(app.dialog.get_by_role("option").last).to_contain_text("<b>开会</b>")
    app.page.keyboard.press("ArrowDown")
    app.page.keyboard.press("Enter")
    expect(app.message("周五去桂林 <b>开会</b> (a+b")).to_be_in_viewport()
