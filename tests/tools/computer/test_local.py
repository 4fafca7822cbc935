"""The Host's own desktop, through the real `cua-driver`, on an X server that the test starts."""

import asyncio

import psutil
import pytest

from botharness.core.errors import Refusal
from botharness.tools.computer.local import require_permissions
from tests.hosts import HostThread
from tests.tools.computer.operating import Operator, notes, window, written


def test_a_bot_types_into_a_program_on_the_hosts_screen(home, model, clock, screen, tmp_path):
    environment = model.environment | {"DISPLAY": screen, "HOME": str(tmp_path), "LANG": "C.UTF-8"}
    with HostThread(home, environment, clock) as host:
        bot = Operator(host, model)
        bot.first("open", **notes(file := tmp_path / "notes.txt"))
        seen = bot.do("open", **notes(tmp_path / "other.txt", "Other"))
        assert "Screen 1280x800" in seen

        # The other window has the keys, so this works only if the click is scaled to the screen.
        _, middle = window(seen, "Notes")
        bot.do("click", **middle)
        bot.do("scroll", **middle)
        bot.do("type", text="scratch this")
        bot.do("press_key", key="Control+u")
        bot.do("type", text="Buy tea & milk", submit=True)
        assert bot.do("verify", title="Saved 1", text="SAVED BUY TEA", seconds=30).startswith("Verified.")
        assert written(file) == "Buy tea & milk\n"

        (driver,) = [each for each in psutil.Process().children() if each.name() == "cua-driver"]
        variables = driver.environ()
        assert (variables["DO_NOT_TRACK"], variables["CUA_DRIVER_RS_UPDATE_CHECK"]) == ("1", "0")
        assert not [name for name in variables if name.startswith("BOTHARNESS")]
        assert not driver.net_connections("inet")
        assert asyncio.run(bot.files())["error"]["code"] == "invalid-input"


def test_a_missing_permission_is_named():
    require_permissions({"accessibility": True, "screen_recording": True})
    with pytest.raises(Refusal, match="has not granted Screen Recording to"):
        require_permissions({"accessibility": True, "screen_recording": False})
    with pytest.raises(Refusal, match="Accessibility and Screen Recording"):
        require_permissions({"accessibility": False, "screen_recording": False})
    with pytest.raises(Refusal, match="X display"):
        require_permissions({"x11": False})
