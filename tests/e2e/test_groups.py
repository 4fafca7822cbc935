import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from botharness.app.host import MIGRATIONS
from botharness.chat.messaging import sending
from botharness.chat.messaging.records import BridgedAuthor
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.testing import Chat, Gate, call, send, sleep, wait_for
from tests.e2e.axe import assert_accessible

KEEP_STREAM = "EventSource = class extends EventSource { constructor(url) { super(url); window.stream = this } }"


@pytest.fixture
def team(host):
    return [Chat(host, name, persona=f"Your codeword is {name}!") for name in ("Atlas", "Bea", "小林")]


def by_bot(**scripts):
    """Each Bot gives its own answers in order, and then sleeps."""

    def script(request):
        answers = scripts.get(re.search(r"codeword is (\w+)!", request.text)[1])
        return answers.pop(0) if answers else sleep()

    return script


def open_group(app, team, members):
    host = team[0].host
    group = host.call("channelCreate", name="Launch", members=[chat.slug for chat in members])["channel"]["id"]
    app.open(team[0])
    app.row("Launch").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Launch")
    return group


def test_three_bots_in_a_group(app, host, model, team):
    atlas, _, lin = team
    thinking = Gate()
    answer = send("@小林, check `@Bea` for @Human", mention_bot_ids=[lin.slug], mention_human_ids=["human"])
    model.script = by_bot(Bea=[thinking + answer], 小林=[send("好的")])
    app.open(atlas)
    app.choose("New", "New Group")
    app.dialog.get_by_label("Name").fill("Launch")
    for name in ("Atlas", "Bea", "小林"):
        app.dialog.get_by_label(name).check()
    app.button("Create Group").dblclick()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Launch")
    assert [each["name"] for each in host.call("channels")["channels"]].count("Launch") == 1

    # The mention is picked, and then pushed along by a name in code, which is none.
    app.composer.press_sequentially("@be")
    app.composer.press("Enter")
    app.composer.press_sequentially("go")
    app.composer.press("Home")
    app.page.keyboard.insert_text("😀 not `@Atlas`: ")
    app.composer.press("Enter")
    asked = app.log.get_by_role("article").filter(has_text="😀")
    expect(asked.locator(".mention")).to_have_text(["@Bea"])
    receipts = asked.get_by_role("button", name="Receipts")
    expect(receipts).to_have_attribute("title", re.compile("Bea: Seen"))
    expect(receipts).to_have_attribute("title", re.compile("Atlas: Held for later"))
    expect(app.log).to_contain_text("Bea is thinking")
    thinking.open()
    expect(app.message("好的")).to_be_visible()
    expect(receipts).to_have_attribute("title", re.compile("Bea: Handled"))

    host.call("update", slug=lin.slug, patch={"displayName": "*Lin*"})
    app.choose("More", "Your nickname")
    app.dialog.get_by_label("Name").fill("Captain")
    app.button("Save").click()
    expect(app.log.locator(".markdown .mention")).to_have_text(["@*Lin*", "@Captain"])
    expect(asked).to_have_accessible_name("Captain")

    app.choose("Actions for member Atlas", "Attention in this Group")
    app.dialog.get_by_role("radio", name="Silent").click()
    app.button("Save").click()
    expect(app.section("Members").get_by_role("listitem").filter(has_text="Atlas")).to_contain_text("Silent")
    app.composer.press_sequentially("@")
    expect(app.page.get_by_role("option")).to_have_count(5)
    assert_accessible(app.page)

    app.row("Atlas").click()
    app.setting("General", "Attention").get_by_role("button", name="Change: Your direct messages").click()
    app.dialog.get_by_role("radio", name="After the current Turn").click()
    app.button("Save").click()
    app.button("Attention changes").click()
    changes = ["Your direct messages → After the current Turn", "Launch → SilentSet by you"]
    expect(app.dialog.get_by_role("listitem")).to_contain_text(changes)


def test_a_typed_name_is_a_mention_and_a_paused_bot_is_pointed_out(app, host, model, team):
    model.script = by_bot(Bea=[send("Here")])
    open_group(app, team, team)
    host.call("pause", slug=team[2].slug)
    app.composer.fill("@bea, 请＠小林看看")
    expect(app.page.get_by_text("小林 is paused, and will read this once resumed.")).to_be_visible()
    app.composer.press("Enter")
    expect(app.log.locator(".mention")).to_have_text(["@Bea", "@小林"])
    expect(app.message("Here")).to_be_visible()


def test_all_bots_is_sent_only_with_the_count_that_was_shown(app, host, model, team):
    model.script = by_bot()
    group = open_group(app, team, team[:2])

    # The Enter that confirms an input method's candidate neither picks nor sends.
    app.composer.press_sequentially("@")
    app.page.context.new_cdp_session(app.page).send(
        "Input.imeSetComposition", {"text": "al", "selectionStart": 2, "selectionEnd": 2}
    )
    app.composer.press("Enter")
    expect(app.composer).to_have_value(re.compile(r"^@al\n?$"))
    app.composer.fill("")
    app.composer.press_sequentially("@all")
    app.page.get_by_role("option", name="All Bots 2 Bots").click()
    app.composer.press_sequentially("stand up")

    held = app.hold("channelSend")
    app.composer.press("Enter")
    app.wait_until(lambda: held)
    host.call("channelGroupInvite", channelId=group, slug=team[2].slug)
    held[0].continue_()
    expect(app.page.get_by_role("alert")).to_contain_text("would now reach 3 Bots")
    expect(app.composer).to_have_value("@All Bots stand up")
    expect(app.page.get_by_text("@All Bots reaches 3 Bots.")).to_be_visible()
    app.page.unroute("**/api/botharness/channelSend")
    app.composer.press("Enter")
    expect(app.log.get_by_role("button", name=re.compile("Receipts( .+: Handled){3}"))).to_be_visible()


def test_managing_a_group_and_reading_what_bots_say_to_each_other(app, host, model, team):
    atlas, bea, lin = team
    group = open_group(app, team, [atlas])
    model.script = by_bot(
        Bea=[
            call("group_join_request", channel_id=group),
            call("bot_dm_send", bot_id=lin.slug, body="Psst"),
            send("Asked."),
        ]
    )
    bea.ask("Join #Launch", mentions=[{"channelId": group, "label": "Launch", "start": 5, "end": 12}])
    app.button("Let Bea in").click()
    app.button("Invite Bots").click()
    app.dialog.get_by_label("小林").check()
    app.button("Invite").click()
    app.choose("Actions for member Atlas", "Remove from Group")
    app.button("Remove").click()
    notices = ["Bea joined the Group", "小林 joined the Group", "Atlas was removed from the Group"]
    expect(app.log.get_by_role("article")).to_contain_text(notices)

    picture = app.details.locator("input[type=file]")
    picture.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"Not a picture"})
    expect(app.details.get_by_role("alert")).to_contain_text("cannot open that file")
    picture.set_input_files({"name": "wide.png", "mimeType": "image/png", "buffer": app.page.screenshot()})
    expect(app.row("Launch").locator("img")).to_have_js_property("naturalWidth", 144)
    app.choose(app.row("Launch"), "Rename Group")
    app.dialog.get_by_label("Name").fill("Orbit")
    app.button("Save").click()

    app.row("Bea").click()
    app.log.get_by_role("link", name="Bea messaged 小林").click()
    expect(app.message("Psst")).to_be_visible()
    expect(app.page.get_by_text("You can read this DM, but not write in it.")).to_be_visible()
    expect(app.composer).to_have_count(0)

    app.button("Settings").click()
    app.button("You and your team").click()
    app.dialog.get_by_label("Your name").fill("Ada")
    app.page.keyboard.press("Enter")
    app.page.keyboard.press("Escape")
    app.page.go_back()
    expect(app.log.get_by_role("article", name="Ada")).to_be_visible()
    app.log.get_by_role("link", name="#Orbit").click()
    app.choose("More", "Disband Group")
    app.button("Disband").click()
    expect(app.page.get_by_text("This Group was disbanded.")).to_be_visible()
    expect(app.row("Orbit")).to_have_count(0)
    assert_accessible(app.page)


def test_invitations_join_requests_and_members_that_are_away(app, host, model, team):
    atlas, bea, lin = team
    group = open_group(app, team, [atlas])
    host.call("teamSettingsSet", autoAcceptInvites=False)
    model.script = by_bot(小林=[call("group_join_request", channel_id=group), send("I asked")])
    host.call("channelGroupInvite", channelId=group, slug=bea.slug)
    members = app.section("Members")
    expect(members).to_contain_text("Invited, and has not answered")
    app.button("Cancel the invitation of Bea").click()
    expect(members).not_to_contain_text("Bea")

    lin.ask("Join them")
    app.page.get_by_role("link", name="Inbox").click()
    request = app.page.get_by_role("article", name="小林 asks to join Launch")
    expect(request).to_be_visible()
    assert_accessible(app.page)
    request.get_by_role("button", name="Accept").click()
    expect(request.get_by_role("status")).to_be_visible()
    request.get_by_role("link", name="Go to source").click()
    expect(app.log).to_contain_text("小林 joined")

    host.call("archive", slug=lin.slug)
    host.call("pause", slug=atlas.slug)
    expect(members.get_by_role("listitem").filter(has_text="小林").locator(".hint")).to_have_text("Archived")
    expect(members.get_by_role("listitem").filter(has_text="Atlas").locator(".hint")).to_have_text("Paused")


def test_receipts_catch_up_after_a_lost_connection_and_a_stopped_chain_is_shown(app, host, model, team):
    atlas, bea, _ = team
    thinking = Gate()
    ping, pong = send("ping", mention_bot_ids=[bea.slug]), send("pong", mention_bot_ids=[atlas.slug])
    model.script = by_bot(Atlas=[thinking + ping], Bea=[pong])
    host.call("teamSettingsSet", hopLimit=1)
    app.own_the_stream()
    app.page.add_init_script(KEEP_STREAM)
    group = open_group(app, team, [atlas, bea])
    mention = {"botSlug": atlas.slug, "label": "Atlas", "start": 0, "end": 6}
    host.call("channelSend", channelId=group, body="@Atlas go", mentions=[mention])
    receipts = app.log.locator(".receipts").first
    expect(receipts.locator("[data-state=observed]")).to_have_count(1)

    held = app.hold("stream?*")
    app.page.evaluate("stream.dispatchEvent(new Event('error'))")
    app.wait_until(lambda: held)
    thinking.open()
    wait_for(lambda: host.call("channelGet", channelId=group)["channel"]["revision"] == 4)
    held[0].continue_()
    expect(receipts.locator("[data-state=handled]")).to_have_count(2)
    expect(app.log).to_contain_text("the last woke nobody")


def test_someone_in_a_chat_app_is_told_apart_from_a_bot_of_the_same_name(app, host, clock, chat):
    group = host.call("channelCreate", name="Launch", members=[chat.slug])["channel"]["id"]
    author = BridgedAuthor(platform="slack", sender_id="U1", display_name="Atlas")

    async def receive():
        db = Database(host.home / "botharness.db", Events(), clock)
        await db.open(MIGRATIONS)
        await db.write(lambda tx: sending.send(tx, author, group, "**@Human** <b>hi</b>", admit=False))
        await db.close()

    host.stop()
    # Playwright holds this thread's event loop.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, receive()).result()
    host.start()
    app.open(chat)
    app.row("Launch").click()
    expect(app.message("@Human").locator("header")).to_contain_text("Atlasslack")
