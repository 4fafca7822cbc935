"""Ubuntu 24.04 and macOS, as far as another Linux can stand in for them."""

import os
import sys

import pytest

from botharness.cli.doctor import sandbox as doctor
from botharness.engine.sandbox.backends import landlock
from botharness.engine.sandbox.backends.seatbelt import Seatbelt
from botharness.engine.sandbox.probe import SandboxStatus
from botharness.engine.sandbox.view import View

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it stands in for other systems")


@pytest.mark.parametrize("sandbox", ["landlock"])
def test_landlock_without_scopes_still_confines_files_and_gives_no_unix_socket(bot, monkeypatch, user_home):
    monkeypatch.setattr(landlock, "has_scopes", lambda: False)
    sockets = (
        "socketpair(A, B, AF_UNIX, SOCK_STREAM, 0) and print qq(pair\\n); socket(S, AF_UNIX, SOCK_STREAM, 0) or die $!"
    )
    output = bot.bash(f"touch inside {user_home}/outside 2>/dev/null; perl -MSocket -e '$| = 1; {sockets}'")
    assert output.startswith("pair\nPermission denied")
    assert ((bot.memory / "inside").exists(), (user_home / "outside").exists()) == (True, False)


@pytest.mark.parametrize("switch", ["0", "1"])
def test_doctor_gives_the_commands_where_apparmor_is_in_the_way(monkeypatch, tmp_path, switch):
    (tmp_path / "switch").write_text(f"{switch}\n")
    monkeypatch.setattr(doctor, "APPARMOR_SWITCH", tmp_path / "switch")
    finding = doctor.judge(SandboxStatus("landlock", ["bubblewrap: setting up uid map: Permission denied"]))
    assert ("sudo apparmor_parser -r" in finding.advice) == (switch == "1")


def test_seatbelt_opens_a_folder_of_the_sessions_own_in_the_users_temp_folder(monkeypatch, tmp_path):
    (real := tmp_path / "T").mkdir()
    (tmp_path / "link").symlink_to(real)
    monkeypatch.setattr(os, "confstr", lambda _: f"{tmp_path}/link/")
    launch = Seatbelt().launch(View(rules={}, cwd=tmp_path, environment={}, temp=tmp_path / "abc"), ["mktemp"])
    own = real / launch.environment["DIRHELPER_USER_DIR_SUFFIX"]
    assert own.is_dir()
    assert [each for each in launch.argv if each.startswith("-D")] == [f"-DPATH0={own}"]
