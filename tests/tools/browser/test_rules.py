"""The address check itself, which connects to nothing, and what needs no running browser."""

import asyncio
import zipfile
from ipaddress import ip_address
from types import SimpleNamespace

import pytest

from botharness.agent.shell.links import Links
from botharness.cli.doctor.checks import examine
from botharness.core.endpoints import OwnAddress
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.engine.sandbox.loopback import Loopbacks
from botharness.testing import running_host, wait_for
from botharness.tools.browser.proxy import Proxy
from botharness.tools.browser.rules import Rules, parse_address
from tests.data.lived_in import back_up
from tests.tools.browser.surfer import Surfer

NAMES = {"shop.example": ["93.184.216.34"], "mixed.example": ["93.184.216.34", "10.0.0.7"], "me.example": ["127.0.0.1"]}


def verdict(url, allowed):
    async def resolve(host):
        return [ip_address(each) for each in NAMES[host]]

    db = SimpleNamespace(read=lambda _: allowed)
    own = OwnAddress(8765, frozenset({"bots.example"}), public_url="https://192.168.0.9:8443")
    try:
        asyncio.run(Rules(db, SimpleNamespace(resolve=resolve), own, Links(Loopbacks())).require_page(url))
    except Refusal as refusal:
        return refusal.code
    return "ok"


@pytest.mark.parametrize(
    ("url", "by_default", "with_all_allowed"),
    [
        ("https://shop.example:8765/a?b#c", "ok", "ok"),
        ("blob:https://shop.example/1", "ok", "ok"),
        ("http://mixed.example/", "private-address", "ok"),
        ("http://localhost:3000/", "private-address", "ok"),
        ("http://localhost:8765/", "host-app", "host-app"),
        ("http://app.localhost.:8765/", "host-app", "host-app"),
        ("http://0x7f.2:8765/", "host-app", "host-app"),
        ("http://0.0.0.0:8765/", "host-app", "host-app"),
        ("http://[::ffff:127.0.0.1]:8765/", "host-app", "host-app"),
        ("http://me.example:8765/", "host-app", "host-app"),
        ("https://BOTS.example/", "host-app", "host-app"),
        ("http://192.168.0.9:8443/", "host-app", "host-app"),
        ("https://192.168.0.9/", "private-address", "ok"),
        ("https://nowhere.invalid/", "unreachable", "unreachable"),
        ("file:///notes.txt", "not-a-web-page", "not-a-web-page"),
        ("blob:null/1", "not-a-web-page", "not-a-web-page"),
    ],
)
def test_an_allowance_opens_private_hosts_but_never_the_app(url, by_default, with_all_allowed):
    assert [verdict(url, ()), verdict(url, ("0.0.0.0/0", "::/0"))] == [by_default, with_all_allowed]


def test_an_address_keeps_its_fragment():
    assert str(parse_address(" shop.example/a?b=1#/orders?id=2 ")) == "https://shop.example/a?b=1#/orders?id=2"


def test_a_missing_browser_is_named(home, model):
    with running_host(home, {**model.environment, "BOTHARNESS_BROWSER": "no-such-browser"}) as host:
        host.call("webPrivateHostsSet", hosts=["127.0.0.1"])
        assert "no-such-browser" in host.call("browserSettings")["problem"]
        bot = Surfer(host, model)
        assert "no-such-browser" in bot.first("open", url="http://127.0.0.1:1/")
        assert bot.refused("open", url="http://127.0.0.1:1/") == "no-browser"
        assert "no-such-browser" in asyncio.run(examine(Profile(home)))["Browser"].text


def test_https_goes_through_the_hosts_own_proxy_to_the_checked_address():
    async def attempt():
        heads = []

        async def upstream(reader, writer):
            heads.append(await reader.readuntil(b"\r\n\r\n"))
            writer.write(b"HTTP/1.1 200 OK\r\n\r\nhello")
            writer.close()

        async def checked(_):
            return [ip_address("127.0.0.1")]

        async with await asyncio.start_server(upstream, "127.0.0.1", 0) as server:
            address = f"me:secret@127.0.0.1:{server.sockets[0].getsockname()[1]}"
            proxy = Proxy(SimpleNamespace(addresses_of=checked), {"https_proxy": address})
            reader, writer = await asyncio.open_connection("127.0.0.1", await proxy.start())
            writer.write(b"\5\1\0" + b"\5\1\0\3\x0cshop.example" + (443).to_bytes(2))
            answer = await reader.read()
            writer.close()
            await proxy.close()
        return heads[0], answer

    head, answer = asyncio.run(attempt())
    assert head.startswith(b"CONNECT 127.0.0.1:443 ")
    assert b"Basic bWU6c2VjcmV0" in head
    assert answer.endswith(b"hello")


def test_sign_ins_and_downloads_stay_out_of_a_backup_and_go_with_their_only_bot(host, bot, tmp_path):
    for name in ("shared", "own"):
        (host.home / "browser" / name).mkdir(parents=True)
        (host.home / "browser" / name / "Cookies").write_text("signed in")
    host.call("browserChoose", slug=bot.slug, target="managed", profile="own")
    (download := host.home / "bots" / bot.slug / "downloads/a/Cookies.pdf").parent.mkdir(parents=True)
    download.write_text("a recipe")
    back_up(host.home, tmp_path / "b")
    assert not [name for name in zipfile.ZipFile(tmp_path / "b").namelist() if "Cookies" in name]

    host.call("deletionConfirm", slug=bot.slug, token=host.call("deletionPreview", slug=bot.slug)["token"])
    wait_for(lambda: not (host.home / "browser" / "own").exists())
    assert not download.exists()
    assert (host.home / "browser" / "shared" / "Cookies").exists()
    host.call("browserStop", profile="shared", erase=True)
    assert list((host.home / "browser").iterdir()) == []
