"""The manual's nginx block, on loopback, between a real Host and Chromium."""

import json
import os
import pty
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPSConnection
from io import BytesIO

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from botharness.app.host import HostConfig, run_host
from botharness.client import Client, Refusal
from botharness.core.background import in_background
from botharness.core.profile import Profile
from botharness.testing import Chat, call, send, sleep, wait_for
from tests.app.operations.commands import botharness
from tests.app.server.test_access import browser_of
from tests.e2e.app import App
from tests.hosts import COMMAND, HostThread, bare_environment
from tests.im.fake import ADA
from tests.im.office import Office
from tests.im.slack import blocks
from tests.im.slack.fake import FakeSlack
from tests.manual import examples
from tests.support import certify, readable

#: Chromium resolves it to loopback by itself.
NAME = "bots.localhost"


@contextmanager
def nginx(folder, port, upstream):
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("nginx is not installed")
    certify(folder, NAME)
    block = examples("hosting.md", "nginx")
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
    block = block.replace("/etc/ssl", str(folder)).replace("http://127.0.0.1:7420", upstream)
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temporary} {block} }}"
    (folder / "nginx.conf").write_text(settings)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for((folder / "pid").exists)
            yield
        finally:
            process.terminate()


@pytest.fixture
def proxied(tmp_path, home, model):
    """The Host, as reached directly, and the proxy's port."""
    with socket.socket() as reserved:  # It never listens, so nginx may share its port, and no other test gets it.
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        config = HostConfig(profile=Profile(home), environment=model.environment, public_url=f"https://{NAME}:{port}")
        with in_background(run_host(config)) as url, nginx(tmp_path, port, url):
            host = HostThread(home, model.environment)
            host.url, host.token = url, config.profile.token()
            yield host, port


def through(port, verb, path, body=None, **headers):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with closing(HTTPSConnection("127.0.0.1", port, context=context, timeout=15)) as connection:
        connection.request(verb, path, body, {"Host": f"{NAME}:{port}"} | headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def test_a_person_works_through_the_proxy(proxied, home, model, browser):
    host, port = proxied
    chat, origin = Chat(host), f"https://{NAME}:{port}"
    model.play(send("Streamed through"))
    link = re.search(r"another device: (\S+)", botharness("--no-browser", "--home", home).stdout)[1]
    with browser.new_context(ignore_https_errors=True, viewport={"width": 1280, "height": 800}) as context:
        app = App(context.new_page())
        app.page.goto(f"{link}#/dm/{chat.slug}")
        [cookie] = context.cookies()
        assert (cookie["domain"], cookie["secure"], cookie["httpOnly"]) == (NAME, True, True)
        app.say("Hello")
        expect(app.message("Streamed through")).to_be_visible()

        key = app.page.evaluate("JSON.parse(localStorage['botharness.browserKey'])")
        upload = """key => fetch(`/api/botharness/attachment/upload?name=big&browserKey=${key}`,
            {method: "POST", body: new Uint8Array(5e6)}).then(response => response.json())"""
        assert app.page.evaluate(upload, key)["value"]["attachment"]["size"] == 5_000_000
        socket_opens = """key => new Promise(done => {
            const socket = new WebSocket(`wss://${location.host}/api/botharness/hands/view?browserKey=${key}`);
            socket.onopen = () => done(true); socket.onerror = () => done(false) })"""
        assert app.page.evaluate(socket_opens, key)

        # Also from the Host's own machine, a webhook's URL is the one that others can reach.
        app.open(chat)
        app.setting("Connections", "Webhook").get_by_role("button", name=re.compile("^Create")).click()
        hook = app.dialog.get_by_role("code").first.inner_text()
    assert hook.startswith(f"{origin}/hooks/")
    assert through(port, "POST", hook.removeprefix(origin), "The build failed").status == 202
    wait_for(lambda: "The build failed" in model.requests[-1].text)


def test_a_phone_is_signed_in_by_the_qr_code_in_settings_or_in_the_terminal(proxied, home, app, browser):
    host, port = proxied
    app.open(Chat(host))
    for name in ("Settings", "Host", "Sign in another device"):
        app.button(name).click()
    shown = Image.open(BytesIO(app.page.get_by_role("img", name="QR code").screenshot()))
    with browser.new_context(ignore_https_errors=True) as context:
        phone = App(context.new_page())
        phone.page.goto(zxingcpp.read_barcode(shown).text)
        expect(phone.log).to_be_visible()
        assert phone.page.url.startswith(f"https://{NAME}:{port}/")

    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as screen, os.fdopen(terminal) as terminal:
        subprocess.run([*COMMAND, "--no-browser", "--home", home], env=bare_environment(), stdout=terminal, check=True)
        printed = b"".join(iter(lambda: screen.read(4096) if readable([screen], 0.5) else b"", b"")).decode()
    lines = re.findall("[█▀▄][█▀▄ ]+", printed)
    squares = np.array([[each in light for each in line] for line in lines for light in ("█▀", "█▄")], np.uint8)
    assert f"another device: {zxingcpp.read_barcode(np.kron(squares * 255, np.ones((4, 4), np.uint8))).text}" in printed


def test_a_secret_request_in_a_chat_app_links_to_its_card(proxied, model, browser):
    host, port = proxied
    model.play(call("secret_request", name="GH_TOKEN", sites=["github.com"]), sleep(), send("Thanks"))
    with FakeSlack() as slack, browser.new_context(ignore_https_errors=True) as context:
        Chat(host, "Another")
        Office(host, slack, authorise=False).hear("Push it", chat=slack.direct(ADA))
        [card] = wait_for(lambda: slack.sent)
        [link] = (each["url"] for each in blocks.walk(card.raw["blocks"]) if each["type"] == "link")
        phone = App(context.new_page())
        phone.page.goto(f"https://{NAME}:{port}{host.call('loginLink')['path']}")
        expect(phone.log).to_be_visible()
        phone.page.goto(link)
        phone.page.get_by_label("GH_TOKEN").fill("made-up-4f81c07d2be9")
        phone.button("Save secret").click()
        wait_for(lambda: slack.sent[-1].text == "Thanks")


def test_the_proxy_makes_nobody_local_and_no_other_origin_ours(proxied):
    host, port = proxied
    claims = {"X-Forwarded-For": "127.0.0.1", "X-Real-IP": "127.0.0.1", "Tailscale-User-Login": "owner@example.com"}
    for headers in ({}, claims, claims | {"Host": "localhost"}):
        assert through(port, "POST", "/api/botharness/list", "{}", **headers).status == 401
    browser = browser_of(through(port, "GET", host.call("loginLink")["path"]))

    def status(**headers):
        return through(port, "POST", "/api/botharness/list", "{}", **browser, **headers).status

    ours = f"https://{NAME}:{port}"
    assert [status(Origin=ours), status(Origin=ours, Host=host.url.removeprefix("http://"))] == [200, 200]
    assert {status(Origin=other) for other in (f"http://{NAME}:{port}", f"https://{NAME}", "https://a.example")} == {
        403
    }
    assert "--public-url" in json.loads(through(port, "GET", "/", Host="a.example").body)["error"]["message"]


def test_the_python_client_works_over_https_with_a_certificate_that_it_trusts(proxied, model, tmp_path, monkeypatch):
    host, port = proxied
    client = Client(f"https://127.0.0.1:{port}", host.token)
    with pytest.raises(Refusal, match="certificate verify failed"):
        client.api.list()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "bots.crt"))
    model.play(send("Got it"))
    (file := tmp_path / "big.bin").write_bytes(bytes(3_000_000))
    dm = client.api.channelDm(slug=client.api.openBot()["bot"]["slug"])["channel"]["id"]
    sent = client.api.channelSend(channelId=dm, body="Here", attachments=[client.attach(file)["fileId"]])["message"]
    with client.stream(channelId=dm, after=sent["revision"]) as events:
        assert next(data["message"]["body"] for name, data in events if name == "channel/message") == "Got it"
    with pytest.raises(Refusal, match="limit"):
        client.api.channelSend(channelId=dm, body="x" * 30_000_000)
