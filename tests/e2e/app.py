"""The parts of the page that tests use, found as a person or a screen reader finds them."""

import re

from playwright.sync_api import expect


class App:
    def __init__(self, page):
        self.page = page
        self.log = page.get_by_role("log")
        self.bodies = self.log.locator(".message-body")
        self.composer = page.get_by_role("textbox", name=re.compile("^Message "))
        self.roster = page.get_by_role("navigation", name="Bots")
        self.main = page.get_by_role("main")
        self.details = page.get_by_role("complementary", name="Details")
        self.dialog = page.get_by_role("dialog")

    def sign_in(self, host):
        self.page.goto(host.url + host.call("loginLink")["path"])

    def open(self, chat):
        """Signs in, and waits until the Chat's DM is live."""
        with self.page.expect_response(
            lambda it: it.url.endswith("/streamFollow") and chat.channel_id in (it.request.post_data or "")
        ):
            self.page.goto(f"{chat.host.url}{chat.host.call('loginLink')['path']}#/dm/{chat.slug}")
        expect(self.log).to_be_visible()

    def own_the_stream(self):
        """As in a browser without shared workers, whose requests a test cannot hold up."""
        self.page.add_init_script("delete window.SharedWorker")

    def type_folder(self, path):
        """The first listing fills the field, which would undo the selection that `fill` types over."""
        field = self.page.get_by_label("Folder path on the Host")
        expect(field).not_to_have_value("")
        field.fill(str(path))

    def say(self, body):
        self.composer.fill(body)
        self.composer.press("Enter")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def choose(self, opener, *items):
        """Opens a menu, by its button's name or with a right click, and picks an item through any submenus."""
        if isinstance(opener, str):
            self.button(opener).click()
        else:
            opener.click(button="right")
        for item in items:
            self.page.get_by_role("menu").last.get_by_text(item, exact=True).click()

    def row(self, name):
        return self.roster.get_by_role("link", name=re.compile(f"^{re.escape(name)}"))

    def section(self, title):
        """An entry of the sidebar, unfolded."""
        heading = self.details.get_by_role("heading", level=3).get_by_role("button", name=title, exact=True)
        if heading.get_attribute("aria-expanded") == "false":
            heading.click()
        return self.details.get_by_role("region", name=title, exact=True)

    def setting(self, tab, title):
        """A part of the open Bot's settings page."""
        self.details.get_by_role("link", name="Bot settings").click()
        self.page.get_by_role("navigation", name="Settings of").get_by_role("link", name=tab).click()
        return self.main.get_by_role("region", name=title, exact=True)

    def back_to_chat(self):
        self.page.get_by_role("link", name="Back to").click()

    def message(self, body):
        """The message whose own text is exactly this."""
        own_text = self.page.locator(".message-body").get_by_text(body, exact=True)
        return self.log.get_by_role("article").filter(has=own_text)

    def settle(self):
        """Waits for scrolling and measuring to reach the screen."""
        self.page.evaluate("async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame) }")

    def hold(self, method, containing=""):
        """Holds up calls to a bridge method. Returns the list that collects their routes."""
        held = []
        self.page.route(
            f"**/api/botharness/{method}",
            lambda route: held.append(route) if containing in (route.request.post_data or "") else route.fallback(),
        )
        return held

    def wait_until(self, condition):
        for _ in range(600):
            if condition():
                return
            self.settle()
        raise AssertionError("The condition never held.")
