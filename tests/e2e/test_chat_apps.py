"""A newcomer puts a Bot in Slack, and later settles a send whose outcome nobody knows."""

from playwright.sync_api import expect

from botharness.testing import send, wait_for
from tests.e2e.axe import assert_accessible
from tests.im.fake import ADA, BOB
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack


def test_the_guide_ticks_only_what_has_happened_and_survives_a_reload(app, page, chat, model):
    def step(title):
        return app.dialog.get_by_role("listitem", name=title, exact=True)

    def is_done(title):
        return expect(step(title).get_by_role("img", name="Done"))

    with FakeSlack() as slack:
        app.open(chat)
        app.setting("Connections", "Chat apps").get_by_role("button", name="Connect a chat app").click()
        assert "manifest_json=" in app.dialog.get_by_role("link", name="Open Slack").get_attribute("href")
        app.dialog.get_by_label("Bot User OAuth Token").fill(slack.credentials["app_token"])
        app.dialog.get_by_label("App-Level Token", exact=True).fill(slack.credentials["app_token"])
        app.dialog.get_by_text("Advanced").click()
        app.dialog.get_by_label("API address").fill(slack.credentials["base_url"])
        app.button("Connect").click()
        expect(app.dialog.get_by_role("alert")).to_contain_text("Starts with xoxb-")
        app.dialog.get_by_label("Bot User OAuth Token").fill(slack.credentials["bot_token"])
        app.button("Connect").click()
        is_done("Connect").to_be_visible()
        code = step("Tell it who you are").locator("code").inner_text()

        page.reload()
        app.setting("Connections", "Chat apps").get_by_role("button", name="Finish setting up").click()
        expect(app.dialog).to_contain_text(code)
        is_done("Tell it who you are").to_have_count(0)
        slack.say(code, chat=slack.direct(ADA))
        expect(app.dialog).to_contain_text("Paired with Ada.")
        step("general").get_by_role("button", name="Authorise").click()
        is_done("Let it into group chats (optional)").to_be_visible()
        is_done("Try it").to_have_count(0)
        model.play(send("Hello, Bob."))
        slack.say("Hello", sender=BOB)
        is_done("Try it").to_be_visible()

        app.dialog.get_by_role("radio", name="Chats").click()
        app.button("Settings of general").click()
        app.dialog.get_by_label("Collect").select_option("nothing")
        grant_id = chat.host.call("imOverview")["identities"][0]["chats"][-1]["id"]
        chat.host.call("imGrantSet", grantId=grant_id, access="trusted", choices={"wake": "silent"})
        expect(app.button("Save")).to_be_disabled()
        app.button("Load them").click()
        expect(app.dialog.get_by_role("radio", name="Trusted")).to_be_checked()
        app.dialog.get_by_text("History").click()
        expect(app.dialog).to_contain_text("Trusted · Wake: Never")
        app.dialog.get_by_role("radio", name="Only me").click()
        app.dialog.get_by_label("Collect").select_option("all")
        app.button("Save").click()
        expect(step("general")).to_contain_text("Only me · All messages")
        assert_accessible(page)


def test_a_bridged_message_shows_its_source_and_an_unknown_send_is_settled(app, page, chat, host, model):
    with FakeSlack() as slack:
        office = Office(host, slack, chat=chat)
        group = host.call("channelCreate", name="Ops", members=[chat.slug])["channel"]["id"]
        office.configure(group=group)
        model.play(send("It shipped."))
        slack.next_send("drop")
        said = office.hear("Did <b>it</b> *ship*?", sender=BOB)
        office.settle()

        app.open(chat)
        app.row("Ops").click()
        expect(app.log).to_contain_text("Did <b>it</b> ship?")
        expect(app.bodies.locator("strong")).to_have_text("ship")
        expect(app.section("Linked chats")).to_contain_text("Slack · general")
        app.log.get_by_role("article").last.hover()
        app.button("Source details").click()
        expect(app.dialog).to_contain_text(said.id)
        page.keyboard.press("Escape")

        page.goto(f"{host.url}/#/inbox")
        expect(page.get_by_role("main")).to_contain_text("May not have arrived")
        app.button("It arrived").click()
        wait_for(lambda: office.sends[0]["state"] == "accepted")
        assert len(slack.sent) == 1

        host.call("imUnbind", identityId=office.identity_id)
        app.row("Atlas").click()
        expect(app.section("Bot Inbox")).to_contain_text("Bob · slack · general")
        app.setting("Connections", "Chat apps").get_by_role("button", name="Earlier sends").click()
        app.dialog.get_by_role("button", name="It shipped.").click()
        expect(app.dialog.get_by_role("button", name="It shipped.")).to_have_attribute("aria-expanded", "true")
        assert_accessible(page)
