"""The real extension, as Settings hands it out, in a Chromium that stands for the Human's own."""

import asyncio
import io
import shutil
import zipfile

import aiohttp
import pytest
from playwright.sync_api import expect, sync_playwright

from botharness.core.background import in_background
from botharness.testing import wait_for
from botharness.tools.browser.daily import CODE_LIFE, PATH
from tests.tools.browser.site import ORDER, Shop
from tests.tools.browser.surfer import ref


class Human:
    def __init__(self, host, context):
        self.host, self.context = host, context
        worker = context.service_workers[0] if context.service_workers else context.wait_for_event("serviceworker")
        self.popup = context.new_page()
        self.popup.goto(worker.url.replace("worker.js", "popup.html"))

    def visit(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def paste(self, code, page=None):
        (page or self.popup).bring_to_front()
        self.popup.get_by_label("Pairing code").fill(f" {self.host.url}#{code} ")
        self.press("Continue")

    def press(self, name):
        self.popup.get_by_role("button", name=name).dispatch_event("click")  # A tab behind another is slow to click.

    def share(self, bot, page, level):
        self.paste(self.host.call("browserLend", slug=bot.slug, level=level)["code"], page)
        self.press("Share this tab" if level == "read" else "Give control")
        assert wait_for(lambda: bot.status().get("shared"))["url"] == page.url


@pytest.fixture
def human(host, shop, tmp_path):
    packed = host.http("GET", f"{PATH}.zip", Authorization=f"Bearer {host.token}").body
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path / "extension")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path / "daily",
            executable_path=shutil.which("chromium"),
            ignore_default_args=["--disable-extensions"],
            args=[f"--load-extension={tmp_path}/extension", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        yield Human(host, context)
        context.close()


def test_one_tab_is_lent_to_read_or_to_control_until_it_changes(host, bot, shop, human):
    def ends():
        wait_for(lambda: "shared" not in bot.status())
        assert bot.refused("observe") == "not-shared"

    host.call("webPrivateHostsSet", hosts=[])
    host.call("browserChoose", slug=bot.slug, target="tab")
    human.visit(shop.html("/diary", "<title>Diary</title>"))
    order = human.visit(shop.html("/order", ORDER))
    assert bot.refused("observe") == "not-shared"

    human.share(bot, order, "read")
    page = bot.first("observe")
    assert "New order" in page
    assert '"old"' not in page
    assert "Diary" not in bot.do("tabs")
    for verb, arguments in [("click", {"ref": ref(page, "Show")}), ("press_key", {"key": "a"}), ("screenshot", {})]:
        assert bot.refused(verb, **arguments) == "not-shared"
    order.reload()
    ends()

    human.share(bot, order, "control")
    page = bot.first("observe")
    bot.do("type", ref=ref(page, "Item"), text="teapot")
    bot.do("click", ref=ref(page, "Gift wrap"))
    expect(order.get_by_label("Item")).to_have_value("teapot")
    host.call("webPrivateHostsSet", hosts=[shop.address])
    assert bot.refused("open", url=f"{shop.url}/diary") == "not-shared"
    assert "may have happened" in bot.do("click", ref=ref(page, "Place order"))
    assert (shop.posted[0]["item"], shop.posted[0]["gift"]) == ("teapot", "on")
    ends()

    for revoke in (lambda: host.call("browserReturn", slug=bot.slug), lambda: human.press("Return"), host.restart):
        human.share(bot, order, "control")
        revoke()
        ends()
        human.popup.reload()
    human.share(bot, order, "read")
    order.close()
    ends()

    human.paste(host.call("browserLend", slug=bot.slug, level="read")["code"], human.visit(host.url))
    human.press("Share this tab")
    expect(human.popup.get_by_role("alert")).to_contain_text("BotHarness itself cannot be shared")


def test_a_paired_profile_outlives_a_restart_and_hides_the_host(host, bot, shop, human):
    host.call("browserChoose", slug=bot.slug, target="profile")
    human.context.add_cookies([{"name": "user", "value": "Ada", "url": shop.url}])
    human.visit(host.url + host.call("loginLink")["path"])
    human.visit(shop.html("/order", ORDER))
    with in_background(Shop().serving()) as router:
        human.visit(router.html("/", "<title>Router</title>"))
    human.paste(host.call("browserPair")["code"])
    human.press("Pair this browser")
    wait_for(lambda: host.call("browserSettings")["connected"])

    assert "Welcome, Ada" in bot.first("open", url=f"{shop.url}/account")
    listed = {line.split()[-2]: int(line.split()[0].rstrip(":")) for line in bot.do("tabs").splitlines()[2:]}
    assert set(listed) == {"Order", "Account"}
    assert "picture" in bot.do("screenshot")
    assert bot.refused("open", url=shop.page("/away", status=302, Location=host.url)) == "host-app"
    assert bot.refused("press_key", key="Enter") == "host-app"
    assert "Account" not in bot.do("tabs", action="close")
    assert bot.refused("tabs", action="select", tab=listed["Order"] - 1) == "not-found"
    assert bot.refused("tabs", action="close", tab=listed["Order"]) == "not-shared"
    page = bot.do("tabs", action="select", tab=listed["Order"])
    assert "Thank you" in bot.do("type", ref=ref(page, "Item"), text="cups", submit=True)

    host.restart()
    human.popup.reload()  # Sooner than its alarm.
    wait_for(lambda: host.call("browserSettings")["connected"])
    assert "Done" in bot.first("tabs")
    host.call("browserUnpair")
    assert bot.refused("tabs") == "not-shared"
    human.popup.reload()
    expect(human.popup.get_by_label("Pairing code")).to_be_visible()
    expect(human.popup.get_by_role("button", name="Unpair")).to_be_hidden()


def test_a_code_works_once_and_a_token_for_one_extension(host, clock):
    async def hello(origin="chrome-extension://ours", **fields):
        async with aiohttp.ClientSession() as session, session.ws_connect(host.url + PATH, origin=origin) as socket:
            await socket.send_json({"type": "hello", **fields})
            answer = await socket.receive_json()
            if answer["type"] == "offer" and "code" in fields:
                await socket.send_json({"type": "share"})
                return await socket.receive_json()
            return answer

    def said(**fields):
        return asyncio.run(hello(**fields))

    late = host.call("browserPair")["code"]
    clock.advance(CODE_LIFE.total_seconds())
    assert said(code=late)["type"] == "refused"
    code = host.call("browserPair")["code"]
    token = said(code=code)["token"]
    assert token not in str(host.query("SELECT * FROM settings"))
    assert [said(code=code)["type"], said()["type"], said(token=token)["type"]] == ["refused", "refused", "offer"]
    assert said(token=token, origin="chrome-extension://other")["type"] == "refused"
    assert host.http("GET", PATH, Origin="https://site.example").status == 403
    assert host.http("GET", PATH).status == 401
    bearer = {"Authorization": f"Bearer {host.token}"}
    assert host.http("POST", "/api/botharness/list", "{}", Origin="chrome-extension://ours", **bearer).status == 403
