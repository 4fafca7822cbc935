"""A scripted Bot in a real Chromium. Each test starts one, so each shows a good deal."""

import asyncio
import re
import socket
import threading
from pathlib import Path

import psutil
from aiohttp import web

from botharness.chat.attachments.intake import MAX_BYTES
from botharness.core.background import in_background
from botharness.testing import wait_for
from botharness.tools.browser.driver import SETTLE_SECONDS
from botharness.tools.browser.managed import IDLE_SECONDS
from botharness.tools.browser.proxy import Proxy
from botharness.tools.browser.reading import FRAME_SECONDS
from tests.support import readable
from tests.tools.browser.site import ORDER, PASSWORD, Shop
from tests.tools.browser.surfer import Surfer, ref
from tests.tools.web.calling import run


def browser_of(host):
    """The main process of the browser that this test's Host started."""
    for child in psutil.Process().children(recursive=True):
        try:
            line = " ".join(child.cmdline())
        except psutil.Error:
            continue
        if f"--user-data-dir={host.home}" in line and "--type=" not in line:
            return child
    return None


def test_it_fills_a_form_uploads_and_downloads(host, model, bot, shop, tmp_path, lookups):
    shop.page("/receipt", "1 teapot", **{"Content-Disposition": 'attachment; filename="../receipt.txt"'})
    (bot.memory / "sketch.txt").write_text("a spout")
    (tmp_path / "private.txt").write_text("not granted")
    (bot.memory / "link.txt").symlink_to(tmp_path / "private.txt")

    screen = bot.first("open", url=shop.html("/order", ORDER) + "?token=hush#top")
    assert "untrusted text" in screen
    assert "Place order" not in screen
    page = bot.do("observe")
    assert "# New order" in page
    assert '= "old"' in page
    bot.do("type", ref=ref(page, "Item"), text="茶壶 & cups")
    bot.do("type", ref=ref(page, "Size"), text="large")
    bot.do("type", ref=ref(page, "Day"), text="2031-12-31")
    bot.do("type", ref=ref(page, "Note"), text="one\ntwo")
    for key in ("!", "Left", "Shift+a", "Space"):
        bot.do("press_key", key=key)
    assert bot.refused("press_key", key="Control+v") == "invalid-input"
    assert 'checkbox "Gift wrap" checked' in bot.do("click", ref=ref(page, "Gift wrap"))
    bot.do("type", ref=ref(page, "PIN"), text="4711-0815")
    shown = bot.do("click", ref=ref(page, "Show"))
    assert '"PIN" filled' in shown
    assert "4711" not in shown

    for path in (str(tmp_path / "private.txt"), "link.txt", str(host.home / "token")):
        assert bot.refused("upload", ref=ref(page, "Attach"), paths=[path]) == "outside-roots"
    assert "sketch.txt" in bot.do("upload", ref=ref(page, "Attach"), paths=["sketch.txt"])

    path = re.search(r"Downloaded to (\S+)", bot.do("click", ref=ref(page, "Receipt")))[1]
    assert Path(path).name.endswith("receipt.txt")
    assert "1 teapot" in run(bot, model, "read", path=path)
    assert "Thank you" in bot.do("click", ref=ref(page, "Place order"))
    order = {"item": "茶壶 & cups", "size": "Large", "gift": "on", "day": "2031-12-31", "note": "one\r\ntwoA !"}
    assert shop.posted == [order | {"pin": "4711-0815", "sketch": ("sketch.txt", b"a spout")}]
    assert bot.refused("click", ref=ref(page, "Place order")) == "stale-ref"
    assert "picture" in bot.do("screenshot")

    audit = bot.audit()
    assert audit[:2] == [("access-on", "", "ok"), ("browser_open", f"{shop.url}/order", "ok")]
    assert ("browser_upload", f"ref {ref(page, 'Attach')}, sketch.txt, 7 bytes", "ok") in audit
    assert not re.search(f"hush|4711|cups|!|{tmp_path}", str(audit))
    assert lookups == [], "The browser called home."


def test_frames_pop_ups_dialogs_and_pages_that_change(bot, shop):
    shop.html("/card", "<input aria-label=Card><button onclick='this.after(`paid`)'>Pay</button>")
    shop.html("/help", "<title>Help</title><button onclick='window.close()'>Done</button>")
    body = f"""<button onclick="this.after(confirm('Really?') ? 'gone' : 'kept')">Delete</button>
        <a href=/help target=_blank>Help</a> <button id=row>Order 1</button>
        <button onclick="row.textContent='Order 2'; setTimeout(() => this.after('Ready now'), 400)">Next</button>
        <div id=widget></div><details><summary>More</summary>Folded away</details>
        <p style="position:relative"><button>Under</button><span style="position:absolute;inset:0"></span></p>
        <div style="height:2000px"></div><iframe src="http://localhost:{shop.port}/card"></iframe>
        <p>{"<p>Filler to read through. " * 3000}<p>The end
        <script>widget.attachShadow({{mode: "open"}}).innerHTML = "<button>Inside</button>";
        Element.prototype.checkVisibility = () => false</script>"""
    bot.first("open", url=shop.html("/", body))
    page = bot.do("observe")
    assert ref(page, "Inside")
    assert "Folded away" not in page
    assert "The end" not in page
    assert "Filler" in bot.do("observe", start=int(re.search(r"start=(\d+)", page)[1]))
    assert bot.do("observe", find="the END").endswith(">\nThe end")

    bot.do("type", ref=ref(page, "Card"), text="1234")
    assert re.search(r'"Card" = "1234".*paid', bot.do("click", ref=ref(page, "Pay")))
    assert "The end" in bot.do("scroll", direction="bottom")
    assert bot.refused("click", ref=ref(page, "Under")) == "not-actionable"
    assert re.search("Really.*kept", bot.do("click", ref=ref(page, "Delete")), re.DOTALL)
    assert "gone" in bot.do("click", ref=ref(page, "Delete"), accept_dialog=True)
    bot.do("click", ref=ref(page, "Next"))
    assert "Ready now" in bot.do("wait", text="ready now")
    assert bot.refused("click", ref=ref(page, "Order 1")) == "stale-ref"

    popped = bot.do("click", ref=ref(page, "Help"))
    assert "opened tab 2" in popped
    assert "Tab 1 is now the current one" in bot.do("click", ref=ref(popped, "Done"))
    assert "Folded away" in bot.do("click", ref=ref(page, "More"))


def test_awkward_controls_and_a_frame_that_hangs(bot, shop, clock):
    shop.html("/editor", "<body aria-label=Letter><p>Dear</p><script>document.designMode = 'on'</script>")
    shop.html("/ad", "<button onclick='setTimeout(() => { for (;;); })'>Win</button>")
    body = f"""<p><label>Password <input value=hunter2></label><input name=cvv value=hunter3>
        <button onclick="late.type = 'password'; late.hidden = false; late.type = 'text'">Reveal</button>
        <input id=late aria-label=Key value=hunter4 hidden>
        <p><select aria-label=Land>{"".join(f"<option>Isle {number}" for number in range(200))}</select>
        <div role=slider aria-label=Volume aria-valuenow=7>o</div><p>An \ue001 icon
        <table><tr><td><div>Teapot</div><td><p>12.50</p><td><div><button>Buy</button></div></table>
        <iframe src=/editor></iframe><iframe src="http://localhost:{shop.port}/ad"></iframe>"""
    page = bot.first("open", url=shop.html("/", body))
    page = bot.do("click", ref=ref(page, "Reveal"))
    assert "hunter" not in page
    assert page.count("Password") == 1
    assert '"Volume" = "7"' in page
    assert "An \ue001 icon" in page
    assert re.search(r'\nTeapot \| 12.50 \| \[\d+ button "Buy"\]$', bot.do("observe", find="teapot"))
    assert "has: Isle 15 | Isle 115 | Isle 150 |" in bot.do("type", ref=ref(page, "Land"), text="15")
    assert '"Letter" = "Hello"' in bot.do("type", ref=ref(page, "Letter"), text="Hello")

    board = """<style>* { position: fixed; left: 0; top: 0; margin: 0 }</style>
        <canvas width=200 height=100 onclick="document.title = `At ${event.offsetX}x${event.offsetY}`"></canvas>
        <a href="mailto:a@shop.example" style="top: 200px">Write</a><iframe src=/editor style="top: 300px"></iframe>"""
    bot.do("open", url=shop.html("/board", board), new_tab=True)
    assert "At 120x45" in bot.do("click_at", x=120, y=45)
    refused = [bot.do("click_at", x=5, y=y) for y in (205, 320, 5000)]
    assert [re.search("mailto|in a frame|outside", each)[0] for each in refused] == ["mailto", "in a frame", "outside"]

    log = shop.page("/log", "".join(f"line {number}\n" for number in range(5000)), "text/plain")
    assert re.search(r"\nline 0\n.*line \d\d$", bot.do("open", url=log, new_tab=True), re.DOTALL)
    assert re.search(r">\n+line 49\d\d\n.*line 4999$", bot.do("scroll", direction="bottom"), re.DOTALL)
    assert "HTTP 500" in bot.do("open", url=shop.page("/broken", "", status=500))
    assert "AUTH" in bot.do("open", url=shop.page("/staff", "No", status=401, **{"WWW-Authenticate": "Basic"}))
    bot.do("tabs", action="select", tab=1)

    def is_answered():
        clock.advance(FRAME_SECONDS * (FRAME_SECONDS in clock.sleeps))
        return clicking

    clicking = bot.start("click", ref=ref(page, "Win"))
    wait_for(is_answered, seconds=30)
    assert re.search("Teapot.*a frame that cannot be read", bot.finish(clicking), re.DOTALL)


def test_the_human_signs_in_and_each_bot_has_its_own_tabs(host, model, bot, shop, clock):
    assert "Sign in" in bot.first("open", url=f"{shop.url}/account")

    async def take_over():
        async with bot.viewer("1") as viewer:
            assert (await viewer.receive_bytes()).startswith(b"\xff\xd8")
            await viewer.send_json({"type": "text", "text": "too early"})
            assert (await viewer.receive_json())["code"] == "not-paused"
            bot.hand("handPause")
            for action in ("down", "up"):
                await viewer.send_json({"type": "pointer", "action": action, "x": 0.2, "y": 0.1})
            for kind, value in [("text", "A"), ("text", "da"), ("key", "Tab"), ("text", PASSWORD), ("key", "Enter")]:
                await viewer.send_json({"type": kind, kind: value})
            wait_for(lambda: bot.status()["tabs"][0]["title"] == "Account", seconds=30)
            await viewer.send_str("next")
            assert await viewer.receive_bytes()

    asyncio.run(take_over())
    assert [bot.refused("observe"), bot.refused("screenshot")] == ["paused", "paused"]
    bot.resume()
    assert bot.refused("press_key", key="Enter") == "observe-first"
    assert "Welcome, Ada" in bot.do("observe")

    other = Surfer(host, model, "Birch")
    assert "No tab is open" in other.first("tabs")
    assert other.refused("tabs", action="select", tab=1) == "not-found"
    assert "Welcome, Ada" in other.do("open", url=f"{shop.url}/account")
    other.do("open", url=shop.html("/b", "<title>Birch's</title>"), new_tab=True)
    assert "Birch" not in bot.do("tabs")
    assert len(other.status()["tabs"]) == 2
    host.call("archive", slug=other.slug)
    wait_for(lambda: not other.status()["tabs"])

    clock.advance(IDLE_SECONDS)
    wait_for(lambda: not host.call("browserSettings")["profiles"][0]["running"], seconds=30)
    assert not browser_of(host)
    assert "was idle" in bot.do("observe")
    assert "Welcome, Ada" in bot.do("open", url=f"{shop.url}/account")

    host.call("browserChoose", slug=bot.slug, target="managed", profile="work")
    assert "Sign in" in bot.first("open", url=f"{shop.url}/account")
    assert PASSWORD not in str(host.query("SELECT * FROM session_events") + host.query("SELECT * FROM hand_audit"))


def test_pause_a_page_that_never_loads_and_a_killed_browser(host, bot, shop, clock):
    reached = threading.Semaphore(0)

    async def never(_):
        reached.release()
        await asyncio.Event().wait()

    shop.pages["/never"] = never
    home = shop.html("/", "<a href=/never>Slow</a>")
    page = bot.first("open", url=home)

    clicking = bot.start("click", ref=ref(page, "Slow"))
    assert reached.acquire(timeout=30)
    wait_for(lambda: SETTLE_SECONDS in clock.sleeps)
    clock.advance(SETTLE_SECONDS)
    assert "page-unsettled" in bot.finish(clicking)
    assert ref(bot.do("observe"), "Slow")

    clicking = bot.start("click", ref=ref(page, "Slow"))
    assert reached.acquire(timeout=30)
    bot.hand("handPause")
    assert re.search('"paused".*may have happened', bot.finish(clicking))
    bot.resume()
    assert "Slow" in bot.do("open", url=home)

    clicking = bot.start("open", url=f"{shop.url}/never")
    assert reached.acquire(timeout=30)
    browser_of(host).kill()
    assert re.search("tab-closed|no-tab", bot.finish(clicking))
    assert "Slow" in bot.do("open", url=home)

    for child in browser_of(host).children(recursive=True):
        if "--type=renderer" in " ".join(child.cmdline()):
            child.kill()
    wait_for(lambda: not bot.status()["tabs"])
    assert "crashed" in bot.do("observe")

    async def endless(request):
        response = web.StreamResponse(headers={"Content-Length": str(MAX_BYTES + 1), "Content-Type": "application/zip"})
        await response.prepare(request)
        await response.write(bytes(4096))
        await asyncio.Event().wait()

    shop.pages["/huge"] = endless
    assert "over the limit of 100 MiB" in bot.do("open", url=f"{shop.url}/huge")

    browser_of(host).parent().kill()  # Playwright's own process.
    wait_for(lambda: not browser_of(host))
    assert bot.refused("observe") in ("tab-closed", "no-tab")
    assert "Slow" in bot.do("open", url=home)


def test_no_page_leads_to_a_private_host_a_file_or_the_host(host, bot, shop, tmp_path):
    (tmp_path / "secret.txt").write_text("local secret")
    file = (tmp_path / "secret.txt").as_uri()
    with in_background(Shop().serving()) as inner, socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        body = f"""<iframe src={inner.url}/frame></iframe><iframe src={host.url}/healthz></iframe>
            <iframe src={file}></iframe><img src={inner.url}/img><a href={file}>File</a>
            <button onclick="window.open('{inner.url}/popup')">Pop</button>
            <button onclick="location='{file}'">Script</button>
            <script>const tried = (url) => fetch(url, {{mode: "no-cors"}}).then(() => "reached", () => "blocked");
            const socket = new Promise((done) => new WebSocket("ws://{inner.address}/ws").onclose = () => done("shut"));
            const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{stun.getsockname()[1]}"}}]}});
            peer.createDataChannel("x"); peer.setLocalDescription();
            Promise.all([tried("{inner.url}/fetch"), tried("{host.url}/healthz"), socket])
                .then((all) => document.body.append("Tried: " + all))</script>"""
        host.call("webPrivateHostsSet", hosts=[shop.address, f"127.0.0.1:{host.port}"])
        bot.first("open", url=shop.html("/", body))
        page = bot.do("wait", text="Tried:")
        assert "Tried: blocked,blocked,shut" in page
        assert bot.refused("click", ref=ref(page, "File")) == "not-a-web-page"
        assert "local secret" not in page + bot.do("click", ref=ref(page, "Script"))
        assert bot.refused("click", ref=ref(page, "Pop")) == "private-address"

        for target, code in [(inner.url, "private-address"), (host.url, "host-app")]:
            assert bot.refused("open", url=target) == code
            assert bot.refused("open", url=shop.page("/away", status=302, Location=target)) == code
            assert bot.refused("screenshot") == code
        for url in (file, "chrome://version", "view-source:" + shop.url, "javascript:alert(1)", "data:text/html,x"):
            assert bot.refused("open", url=url) == "invalid-input"
        assert inner.requests == []
        assert readable([stun], 0) == []

    app = Path(__file__).parents[3].joinpath("web/index.html").read_text()
    assert bot.refused("open", url=shop.html("/through-a-tunnel", app)) == "host-app"


def test_a_browser_that_gets_no_port_fails_the_call_and_the_host_still_stops(bot, shop, monkeypatch):
    async def no_descriptor_left(_):
        raise OSError("Too many open files")

    monkeypatch.setattr(Proxy, "start", no_descriptor_left)
    assert '"error"' in bot.first("open", url=shop.html("/order", ORDER))
    assert bot.refused("open", url=shop.html("/order", ORDER))
