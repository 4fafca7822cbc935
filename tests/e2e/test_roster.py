import re

import pytest
from playwright.sync_api import expect

from botharness.testing import Chat, send
from tests.e2e.app import App
from tests.e2e.axe import assert_accessible


@pytest.fixture
def other(browser):
    """A window of its own: a second tab would leave the first with one frame a second."""
    with browser.new_context(viewport={"width": 1280, "height": 800}, locale="en-US") as context:
        yield App(context.new_page())


def shows(app, *names):
    """The pins, headings and rows, from the top."""
    expect(app.roster.locator("li strong, .roster-heading .grow")).to_have_text(list(names))


def drag(source, target, down):
    box = target.bounding_box()
    source.drag_to(target, target_position={"x": 40, "y": box["height"] * down}, steps=3)


def test_arranging_the_roster_is_seen_from_a_second_window(app, other, host, model):
    model.script = lambda _: send("Forty-two")
    dora, _, _, atlas = (Chat(host, name) for name in ("Dora", "Cato", "Bea", "Atlas"))
    other.open(atlas)
    app.open(atlas)
    app.choose("Sort and show", "By name")
    shows(other, "Atlas", "Bea", "Cato", "Dora")

    drag(app.row("Dora"), app.row("Bea"), 0.2)
    for window in (other, app):
        shows(window, "Atlas", "Dora", "Bea", "Cato")
    app.row("Dora").focus()
    for _ in range(2):
        app.page.keyboard.press("Alt+ArrowDown")
    for window in (other, app):
        shows(window, "Atlas", "Bea", "Cato", "Dora")
    expect(app.row("Dora")).to_be_focused()

    app.page.keyboard.press("Shift+ArrowUp")
    expect(app.roster.get_by_role("status")).to_have_text("2 selected")
    app.choose("Actions", "Move to", "New section")
    app.dialog.get_by_label("Name").fill("Research")
    app.button("Save").click()
    app.choose("Actions for Research", "Sort", "By name")
    shows(app, "Research", "Cato", "Dora", "Atlas", "Bea")
    drag(app.button("Research"), app.row("Atlas"), 0.8)
    shows(app, "Atlas", "Research", "Cato", "Dora", "Bea")
    drag(app.row("Bea"), app.button("Research"), 0.6)
    for window in (other, app):
        shows(window, "Atlas", "Research", "Bea", "Cato", "Dora")

    app.choose(app.row("Cato"), "Hide")
    shows(app, "Atlas", "Research", "Bea", "Dora")
    # With no pins yet, the place to drop one covers the search field.
    app.row("Dora").drag_to(app.roster.get_by_role("searchbox"), force=True, steps=8)
    shows(app, "Dora", "Atlas", "Research", "Bea")
    drag(app.row("Atlas"), app.row("Dora"), 0.5)
    shows(other, "Atlas", "Dora", "Research", "Bea")
    app.choose("Sort and show", "Hidden (1)")
    app.button("Show Cato").click()
    shows(other, "Atlas", "Dora", "Research", "Bea", "Cato")
    app.page.keyboard.press("Escape")

    other.button("Collapse the roster").click()
    shows(other, "Atlas", "Dora", "Bea", "Cato")
    dora.ask("Well?")
    expect(other.row("Dora").get_by_label("1 unread")).to_be_visible()
    other.row("Dora").hover()
    expect(other.page.get_by_role("tooltip")).to_contain_text("Forty-two")

    app.page.set_viewport_size({"width": 390, "height": 760})
    app.button("Roster").click()
    app.choose("Actions for Dora", "Move to", "Research")
    shows(other, "Atlas", "Bea", "Cato", "Dora")
    assert_accessible(other.page)
    assert_accessible(app.page)


def test_a_long_roster_draws_what_is_near_and_a_message_reads_only_its_channel(app, host_without_model):
    host = host_without_model
    chat = Chat(host)
    groups = [host.call("channelCreate", name=f"Team {n}", members=[chat.slug])["channel"] for n in range(60)]
    host.call("rosterSort", mode="name")
    app.page.add_init_script("localStorage.setItem('botharness.setupSkipped', 'true')")
    app.open(chat)
    app.row("Atlas").focus()
    app.page.keyboard.press("End")
    expect(app.row("Team 59")).to_be_focused()
    expect(app.row("Team 59")).to_be_in_viewport(ratio=0.9)
    assert app.roster.get_by_role("listitem").count() < 30

    def say(body):
        host.call("channelSend", channelId=groups[-1]["id"], body=body)
        expect(app.row("Team 59")).to_contain_text(f"You: {body}")

    say("By now the first reads are over")
    asked = []
    app.page.on(
        "request", lambda it: re.search("/(channels|list|rosterGet)$", it.url) and asked.append(it.post_data_json)
    )
    say("Hello")
    assert asked == [{"args": {"channelIds": [groups[-1]["id"]]}}]

    # The Channel is slow to join the stream, which serves the roster meanwhile.
    held = app.hold("streamFollow")
    app.roster.get_by_role("searchbox").fill("team 59")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Team 59")
    app.wait_until(lambda: held)
    say("Before it joins")
    held[0].continue_()
    expect(app.bodies).to_have_text(["By now the first reads are over", "Hello", "Before it joins"])
    say("And after")
    assert all(each["args"].get("channelIds") for each in asked)


def test_the_sidebars_entries_can_be_reordered_and_hidden(app, chat):
    app.open(chat)
    headings = app.details.locator(".section > header h3")
    app.button("Arrange details").click()
    handles = app.details.locator(".sidebar-handle")
    expect(handles.first).to_be_visible()
    first, second, third = handles.all_inner_texts()[:3]
    app.button(f"Move {first} down").click()
    handles.filter(has_text="Memory").drag_to(handles.first)
    app.button(f"Hide {third}").click()
    app.page.reload()
    expect(headings).to_contain_text(["Memory", second, first])
    expect(headings.filter(has_text=third)).to_have_count(0)

    app.button("Arrange details").click()
    app.button("Reset").click()
    app.button("Cancel").click()
    expect(headings).to_contain_text(["Memory", second, first])
    app.button("Arrange details").click()
    app.button("Reset").click()
    app.button("Done").click()
    expect(headings).to_contain_text([first, second, third])
