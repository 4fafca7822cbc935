"""The private desktop: a real X server, window manager and terminal, in the real sandbox."""

import asyncio
import io
import json
import re
import tarfile
from pathlib import Path

import psutil
from PIL import Image

from botharness.cli.doctor.checks import examine
from botharness.core.profile import Profile
from botharness.testing import sleep, wait_for
from botharness.tools.computer.supervisor import IDLE_SECONDS
from tests.tools.computer.operating import Operator, notes, terminal, window, written

AWKWARD = "Tea & 'cake' <2> | $HOME: Émile's café, 你好 🙂 (x_Y)"
#: As many different characters as one call may have.
CHINESE = "".join(chr(0x4E00 + 7 * number) for number in range(190))


def servers():
    mine = psutil.Process().children(recursive=True)
    return [each for each in psutil.process_iter(["name"]) if each in mine and each.info["name"] == "Xvfb"]


def test_a_bot_types_into_a_program_and_verifies_the_result(bot, home):
    assert bot.host.call("computerCheck") == {"target": "private", "readsText": True}
    assert not servers()
    assert "Notes" in bot.first("open", **notes())

    bot.do("type", text="buy green tea", submit=True)
    assert bot.do("verify", title="Saved 1", text="saved buy green tea", seconds=30).startswith("Verified.")
    assert bot.do("verify", title="Saved 2", seconds=0).startswith("NOT verified.")
    assert bot.do("verify", title="Notes", absent=True).startswith("Verified.")
    seen = bot.do("observe")
    x, y = map(int, re.search(r"(\d+),(\d+) SAVED BUY GREEN TEA", seen).groups())
    first, middle = window(seen, "Saved 1")
    assert abs(x - middle["x"]) < 360
    assert abs(y - middle["y"]) < 140

    bot.do("open", **notes("other.txt", "Other"))
    assert re.search(r'front first:\n\d+ "Saved 1"', bot.do("focus", window=first))
    bot.do("type", text=f"{AWKWARD}\r\nscratch this")
    bot.do("press_key", key="Control+U")
    # A double click selects a word, and the middle button pastes it.
    bot.do("click", x=x + 10, y=y, count=2)
    bot.do("click", **middle, button="middle")
    bot.do("press_key", key="Enter")
    assert bot.do("verify", title="Saved 3").startswith("Verified.")
    assert written(home / "computer/home/notes.txt") == f"buy green tea\n{AWKWARD}\nGREEN\n"

    # By its title bar.
    left, top = map(int, re.search(r'"Saved 3" \S+ at (\d+),(\d+)', bot.do("observe", text=False)).groups())
    bot.do("drag", x=left + 100, y=top - 10, to_x=left + 40, to_y=top - 60)
    wait_for(lambda: window(bot.do("observe", text=False), "Saved 3")[1]["y"] < middle["y"])

    bot.do("type", text=CHINESE, submit=True)
    assert bot.do("verify", title="Saved 4", seconds=30).startswith("Verified.")
    assert written(home / "computer/home/notes.txt").endswith(f"\n{CHINESE}\n")
    assert bot.refused("type", text=f"{CHINESE}é") == "invalid-input"

    assert "1280,0 is off the screen, which is 1280x800." in bot.do("click", x=1280, y=0)
    assert "No such file" in bot.do("open", program="no-such-program")
    assert bot.refused("type", text="a\x1bb") == "invalid-input"
    assert bot.refused("press_key", key="Hyper+x") == "invalid-input"
    assert ("computer_type", "13 characters", "ok") in bot.audit()
    assert "tea" not in json.dumps(bot.audit()).lower()


def test_the_desktop_is_shut_off_from_the_host(bot, home, tmp_path):
    (tmp_path / "private.txt").write_text("mine")
    report = (
        'for each in "$@"; do test -e "$each" && echo "sees $each"; done; '
        "tail -n +3 /proc/net/dev | cut -d: -f1 | grep -w -e lo -e 'eth.*'; "
        "grep -o '[^ ]*X11-unix[^ ]*' /proc/net/unix | sort -u; env | grep BOTHARNESS"
    )
    hidden = [str(path) for path in (home / "token", bot.memory, tmp_path / "private.txt")]
    bot.first("open", **terminal(f"{{ {report}; }} > part; mv part report; read", "bash", *hidden))

    # Its one X socket is abstract, in a network namespace of its own.
    assert written(home / "computer/home/report").split() == ["lo", "@/tmp/.X11-unix/X0"]
    (server,) = servers()
    assert Path(f"/proc/{server.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()


def test_takeover_holds_every_bot_and_lets_the_human_type(bot, host, model, home):
    other = Operator(host, model, "Birch")
    bot.first("open", **notes())
    other.first("open", **notes("other.txt", "Other"))
    assert bot.refused("type", text="to the wrong window") == "observe-first"
    first, middle = window(bot.do("observe", text=False), "Notes")
    bot.do("focus", window=first)

    typing = bot.start("type", text="line\n" * 1000)
    file = home / "computer/home/notes.txt"
    written(file)
    other.hand("handPause")
    assert json.loads(bot.finish(typing))["error"] == "paused"
    assert other.refused("observe") == "paused"

    async def take_over():
        async with bot.viewer() as viewer:
            before = await viewer.receive_bytes()
            assert Image.open(io.BytesIO(before)).size == (1280, 800)
            for action in ("down", "up"):
                await viewer.send_json(
                    {"type": "pointer", "action": action, "x": middle["x"] / 1280, "y": middle["y"] / 800}
                )
            await viewer.send_json({"type": "text", "text": "my pass!"})
            await viewer.send_json({"type": "key", "key": "Backspace"})
            await viewer.send_json({"type": "key", "key": "Enter"})
            await asyncio.to_thread(wait_for, lambda: file.read_text().endswith("my pass\n"))
            await viewer.send_str("next")
            assert await viewer.receive_bytes() != before

    asyncio.run(take_over())
    assert file.read_text().count("line") < 1000
    model.play(sleep())
    bot.resume()
    other.wait_until_idle()
    assert bot.refused("press_key", key="Enter") == "observe-first"


def test_it_stops_when_idle_and_recovers_from_a_crash(bot, clock):
    bot.first("observe", text=False)
    servers()[0].kill()
    wait_for(lambda: bot.power() == "stopped")
    assert bot.refused("click", x=1, y=1) == "observe-first"
    assert "No window is open." in bot.do("observe", text=False)

    bot.hand("handPause")
    clock.advance(IDLE_SECONDS + 1)
    bot.resume()
    assert bot.power() == "running"
    wait_for(lambda: clock.advance(IDLE_SECONDS) or bot.power() == "stopped")
    wait_for(lambda: not servers())


def test_a_change_of_target_revokes_approvals(bot, host, model):
    bot.first("observe", text=False)
    waiting = Operator(host, model, "Birch")
    assert json.loads(waiting.do("observe"))["status"] == "pending"

    host.call("computerTargetSet", target="local")
    wait_for(lambda: not servers())
    (card,) = [each for each in waiting.messages() if "card" in each]
    assert host.call("decisionStatus", channelId=waiting.channel_id, messageId=card["id"])["status"] == "cancelled"
    assert "DISPLAY is not set" in host.call("computerCheck")["problem"]
    host.call("computerTargetSet", target="private")
    assert json.loads(bot.do("observe"))["status"] == "pending"


def test_export_and_import(bot, home):
    bot.host.call("computerStart")
    folder = home / "computer/home"
    (folder / ".config").mkdir(exist_ok=True)
    (folder / ".config/计划 1.txt").write_text("kept")
    (folder / "token").symlink_to(home / "token")
    archive = asyncio.run(bot.files())
    assert bot.power() == "stopped"
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        assert tar.getmember("./token").issym()

    (folder / ".config/计划 1.txt").write_text("changed")
    (folder / "new").touch()
    before = sorted(folder.iterdir())
    for bad in (b"", b"not an archive" * 50_000, archive[:-20]):
        assert asyncio.run(bot.files(bad))["error"]["code"] == "invalid-input"
        assert sorted(folder.iterdir()) == before
    assert asyncio.run(bot.files(archive))["ok"]
    assert (folder / ".config/计划 1.txt").read_text() == "kept"
    assert sorted(folder.iterdir()) == [each for each in before if each.name != "new"]


def test_doctor_checks_the_computer_once_a_bot_has_access(bot, host):
    def finding():
        return asyncio.run(examine(Profile(host.home))).get("Computer")

    assert finding().verdict == "ok"
    host.call("computerTargetSet", target="local")
    assert "DISPLAY is not set" in finding().text
    bot.hand("handAccessSet", access=False)
    assert finding() is None
