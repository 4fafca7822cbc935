"""The container target and the Browser's container, with a stand-in for the engine. All inside it is real."""

import asyncio
import io
import json
import shutil
import tarfile

import pytest

from botharness.core.background import in_background
from tests.tools.browser.conftest import lookups  # noqa: F401 (keeps every name from being looked up)
from tests.tools.browser.site import Shop
from tests.tools.browser.surfer import Surfer
from tests.tools.computer.operating import Operator, terminal, written


@pytest.fixture
def shop(engine_host):
    with in_background(Shop().serving()) as shop:
        engine_host.call("webPrivateHostsSet", hosts=[shop.address])
        yield shop


def test_the_desktop_keeps_its_volume_and_goes_out_through_the_hosts_rules(engine_host, engine, model, shop):
    engine_host.call("computerTargetSet", target="container")
    assert "podman build -t localhost/botharness-computer" in engine_host.call("computerCheck")["problem"]
    (engine / "built").touch()
    bot = Operator(engine_host, model)

    fetch = 'for url in "$@"; do curl -so /dev/null -w "%{http_code} " "$url"; done > part; mv part codes; read'
    bot.first("open", **terminal(fetch, "bash", f"http://{shop.address}/account", f"{engine_host.url}/healthz"))
    (volume,) = engine.glob("botharness-desktop-*")
    assert written(volume / "codes") == "200 000 "

    with tarfile.open(fileobj=io.BytesIO(asyncio.run(bot.files()))) as tar:
        assert tar.extractfile("./codes").read() == b"200 000 "
    commands = [json.loads(line) for line in (engine / "log").read_text().splitlines()]
    for run in (each for each in commands if each[0] == "run"):
        assert {"--network=none", "--cap-drop=ALL", "--pull=never"} <= set(run)
        assert [each for each in run if each.startswith("--volume")] == [f"--volume={volume.name}:/home/bot"]
    assert commands[-1] == ["rm", "--force", volume.name]


def test_the_browser_runs_in_a_container(engine_host, engine, model, shop):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    (engine / "built").touch()
    engine_host.call("browserLaunchSet", place="container", window=False)
    bot = Surfer(engine_host, model)
    bot.first("open", url=f"http://{shop.address}/account")
    assert [action for action in bot.audit() if action[2] != "ok"] == []
    assert "Sign in" in bot.do("observe")
    receipt = shop.page("/receipt", "1 teapot", **{"Content-Disposition": "attachment"})
    assert "cannot pass files out" in bot.do("open", url=receipt)

    (volume,) = engine.glob("botharness-browser-shared-*")
    assert (volume / "chromium/Default").is_dir()
    engine_host.call("browserStop", profile="shared", erase=True)
    assert not volume.exists()
