"""No service is started: HOME is a temporary folder, and `systemctl` and `launchctl` are scripts that take notes."""

import json
import os
import plistlib
import shlex
import shutil
import stat
import subprocess
import sys
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from botharness.app.operations.service import install
from botharness.app.operations.service.launchd import Launchd
from botharness.app.operations.service.systemd import Systemd
from botharness.cli import main
from botharness.cli.doctor import checks
from botharness.client import Client
from botharness.core.profile import Profile
from botharness.testing import Chat, send, wait_for
from tests.hosts import HostThread

KEY = "sk-only-in-the-shell-0123456789"


@pytest.fixture
def home(tmp_path):
    return tmp_path / 'my 100% "机器人" $HOME %h \\n; & <it\'s>'


@pytest.fixture
def user(tmp_path, monkeypatch):
    (user := tmp_path / "user").mkdir()
    for name in ("systemctl", "launchctl"):
        (user / name).write_text(
            '#!/bin/sh\n[ "$1" = print ] && exit 113\necho "$*" >> "$HOME/calls"\necho No bus >&2\nexit ${FAILS:-0}\n'
        )
        (user / name).chmod(0o700)
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("PATH", str(user))
    monkeypatch.setattr(install, "manager_for", Systemd)
    return user


def service(home, *words, **environment):
    return CliRunner().invoke(main, ["service", *words, "--home", str(home)], env=environment)


def test_systemd_reads_the_unit_as_it_was_meant(user, home):
    if not (analyze := shutil.which("systemd-analyze", path=os.defpath)):
        pytest.skip("systemd-analyze is not installed")
    done = service(home, "install", "--no-start", "--public-url", "HTTPS://Bots.example:443/", DEEPSEEK_API_KEY=KEY)
    [unit] = user.glob(".config/systemd/user/*.service")
    assert "DEEPSEEK_API_KEY" in done.output
    assert KEY not in unit.read_text() + done.output
    assert not (user / "calls").exists()

    def verify(**environment):
        environment |= {"HOME": str(user), "XDG_RUNTIME_DIR": str(user)}
        return subprocess.run([analyze, "--user", "verify", unit], env=environment, capture_output=True, text=True)

    checked = verify()
    assert (checked.returncode, [line for line in checked.stderr.splitlines() if unit.name in line]) == (0, [])
    [parsed] = [line for line in verify(SYSTEMD_LOG_LEVEL="debug").stdout.splitlines() if "Command Line:" in line]
    words = shlex.split(parsed.partition("Command Line:")[2].replace("\\$", "$"))
    assert words[:8] == [sys.executable, "-P", "-m", "botharness", "serve", "--service", "--home", str(home)]
    assert "--public-url=https://bots.example" in words


def test_the_agents_command_runs_a_host_with_the_keys_that_only_the_shell_had(user, home, model, monkeypatch):
    monkeypatch.setattr(install, "manager_for", Launchd)
    service(home, "install", "--no-start", "--env", "OWN", OWN="mine", OTHER="x", TZ="UTC", **model.environment)
    service(home, "install", "--no-start", "--port", "0", TZ="")
    saved = home / "service-environment.json"
    assert set(json.loads(saved.read_text())) == {"OWN", "PATH", *model.environment}
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, saved)] == [0o700, 0o600]
    [agent] = user.glob("Library/LaunchAgents/*.plist")
    assert model.API_KEY not in agent.read_text()

    model.play(send("Up"))
    with subprocess.Popen(plistlib.loads(agent.read_bytes())["ProgramArguments"], env={"HOME": str(user)}) as process:
        try:
            assert Chat(wait_for(lambda: Client.find(Profile(home)), seconds=30)).ask("Hello") == ["Up"]
            assert "is running at" in service(home, "install").output
        finally:
            process.terminate()
    assert [line.split()[0] for line in (user / "calls").read_text().splitlines()] == ["enable", "bootstrap"]
    monkeypatch.setattr(checks, "manager_for", Launchd)
    with patch.dict(os.environ):
        checked = CliRunner().invoke(main, ["doctor", "--home", str(home)]).output
    assert "its provider answers" in checked
    assert "is installed, but no Host runs" in checked
    assert service(home, "uninstall").exit_code == 0
    assert [path.exists() for path in (agent, saved, home / "botharness.db")] == [False, False, True]


def test_installing_starts_the_unit_and_says_why_it_could_not(user, home):
    with HostThread(home, {}):
        assert "Stop it first" in service(home, "install").output
        assert not list(user.glob(".config/**/*.service"))
        service(home, "install", "--no-start")
        assert "enable-linger" in service(home, "install").output
        assert service(home, "uninstall", FAILS="1").exit_code == 1
    calls = [line.split()[1] for line in (user / "calls").read_text().splitlines()]
    assert calls == ["daemon-reload", "enable", "restart", "disable"]
    assert "`systemctl --user daemon-reload` failed: No bus" in service(home, "install", FAILS="1").output
    assert "Removed" in service(home, "uninstall", FAILS="1").output
    assert "No service is installed" in service(home, "uninstall").output


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--allow-host", "a\nExecStartPre=/bin/true"], "control character"),
        (["--env", f"MY_KEY={KEY}"], "Export MY_KEY."),
        (["--public-url", "https://example.com/bots"], "no path"),
    ],
)
def test_bad_options_write_nothing(user, home, words, cause):
    done = service(home, "install", "--no-start", *words)
    assert cause in done.output
    assert KEY not in done.output
    assert not home.exists()
    assert not (user / ".config").exists()
