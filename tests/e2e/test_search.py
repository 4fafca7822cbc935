from playwright.sync_api import expect

from botharness.testing import Chat, send
from tests.e2e.axe import assert_accessible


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
    app.dialog.get_by_role("combobox", name="Search messages").fill("桂林")
    hits = app.dialog.get_by_role("listbox").get_by_role("option")
    expect(hits).to_have_count(2)
    expect(hits.last).to_contain_text("<b>开会</b>")
    app.page.keyboard.press("ArrowDown")
    app.page.keyboard.press("Enter")
    expect(app.message("周五去桂林 <b>开会</b> (a+b")).to_be_in_viewport()


MARKED = "[...CSS.highlights.get('found') ?? []]"


def test_hits_are_paged_and_filtered_and_the_word_is_marked_deep_in_a_long_reply(app, host, chat, model):
    filler = "Nothing to see here.\n\n" * 150
    model.play(send(f"{filler}We **booked** the hotel.\n\n{filler}"))
    chat.ask("Where do we stay?")
    other = Chat(host, "Other")
    host.call("pause", slug=other.slug)
    for number in range(21):
        other.say(f"booking {number}")
    app.open(other)
    app.button("Search messages").dblclick(delay=150)
    app.page.keyboard.type("booking")
    hits = app.dialog.get_by_role("listbox").get_by_role("option")
    expect(hits).to_have_count(20)
    app.button("Show more").click()
    expect(hits).to_have_count(22)
    app.dialog.get_by_label("To", exact=True).fill("2001-01-01")
    expect(app.dialog).to_contain_text("No message within these filters")
    app.dialog.get_by_label("To", exact=True).fill("")
    app.dialog.get_by_label("Bot", exact=True).select_option(label="Atlas")
    expect(hits.locator("mark")).to_have_text(["booked"])
    assert_accessible(app.page)
    hits.click()
    expect(app.log.get_by_text("booked", exact=True)).to_be_in_viewport()
    app.wait_until(lambda: app.page.evaluate(f"{MARKED}.map(String)") == ["booked"])


def test_find_a_bot_finds_a_hidden_one_which_can_be_shown_again(app, host, chat):
    host.call("hiddenSet", hidden=[Chat(host, "Other").channel_id])
    app.open(chat)
    expect(app.row("Other")).to_be_hidden()
    app.roster.get_by_role("searchbox").fill("oth")
    expect(app.row("Other")).to_contain_text("Hidden")
    app.choose(app.row("Other"), "Show")
    app.roster.get_by_role("searchbox").fill("")
    expect(app.row("Other")).to_be_visible()
