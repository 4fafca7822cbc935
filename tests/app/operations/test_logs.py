import io
import json
import logging
import stat
import subprocess
import sys
import threading
import zipfile

import pytest

from botharness.app.operations import log_writer
from botharness.app.operations.log_reader import tail
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.testing import Chat, fail, wait_for
from tests.app.operations.commands import botharness
from tests.hosts import HostThread

logger = logging.getLogger("botharness.test")

PRIVATE = "the merger is on Tuesday"


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_log_and_the_bundle_tell_what_failed_with_no_secret_and_no_message(host, home, model, tmp_path):
    model.play(fail(400, f"Cannot parse: {PRIVATE}"))
    chat = Chat(host)
    chat.ask(PRIVATE)
    try:
        try:
            raise ExceptionGroup(PRIVATE, [KeyError(PRIVATE), FileNotFoundError(2, PRIVATE, PRIVATE)])
        except ExceptionGroup as group:
            raise ValueError(PRIVATE) from group
    except ValueError as error:
        logger.exception("It broke with %s", error)
    logging.getLogger("some_sdk").error(f"Could not post {PRIVATE}")
    logger.warning("%s %s\nforged \x1b[2J https://me:hunter2@proxy/hooks/h00k?code=c0de", model.API_KEY, host.token)
    log = home / "logs" / "host.log"
    wait_for(lambda: "forged" in log.read_text())

    printed = botharness("logs", "--home", home).stdout
    for told in ("started at", "(orchestrator) ended: model-", "It broke with ValueError", "KeyError", "No such file"):
        assert told in printed
    assert all(line.startswith(("20", "  ")) for line in printed.splitlines())
    assert stat.S_IMODE(log.stat().st_mode) == 0o600

    served = host.http("GET", "/api/botharness/diagnostics", Authorization=f"Bearer {host.token}").body
    assert json.loads(unzipped(served)["database.json"])["rows"]["bots"] == 1
    assert "BOTHARNESS_API_KEY" in json.loads(unzipped(served)["system.json"])["variablesSet"]
    backup = tmp_path / "all.botharness-backup"
    botharness("backup", "export", backup, "--home", home)
    with zipfile.ZipFile(backup) as archive:
        assert not [name for name in archive.namelist() if b"It broke" in archive.read(name)]
    host.stop()
    (home / "botharness.db").write_text(PRIVATE * 100)
    file = tmp_path / "report.zip"
    assert botharness("diagnostics", file, "--home", home, **model.environment).returncode == 0
    assert "File exists" in botharness("diagnostics", file, "--home", home).stderr
    written = unzipped(file.read_bytes())
    assert json.loads(written["database.json"]) == {"error": "NotADBError"}
    assert "It broke" in written["logs/host.log"]
    everything = "".join([printed, *unzipped(served).values(), *written.values()])
    for private in (PRIVATE, model.API_KEY, host.token, "hunter2", "h00k", "c0de", "\x1b"):
        assert private not in everything


def test_following_misses_no_line_through_rotations_and_the_files_stay_few(home, monkeypatch):
    monkeypatch.setattr(log_writer, "FILE_BYTES", 400)
    monkeypatch.setattr("botharness.app.operations.log_reader._LOOK_SECONDS", 0.001)
    home.mkdir()
    profile, seen = Profile(home), b""
    following = tail(profile, 10, follow=True)
    with log_writer.keeping_log(profile, Secrets(profile.secrets), echo=False):
        for number in range(40):
            logger.info("line %d.", number)
            while b"line %d." % number not in seen:
                seen += next(following)
    following.close()
    assert [int(line.split()[-1][:-1]) for line in seen.splitlines()] == list(range(40))
    assert len(list(profile.log.parent.iterdir())) == 5
    assert b"".join(tail(profile, 15, follow=False)).splitlines() == seen.splitlines()[-15:]


def test_a_stuck_outlet_holds_up_nobody(home, monkeypatch):
    class Stuck(io.StringIO):
        def write(self, text):
            assert freed.wait(15)
            return super().write(text)

    freed, profile = threading.Event(), Profile(home)
    home.mkdir()
    monkeypatch.setattr(sys, "stderr", stuck := Stuck())
    with log_writer.keeping_log(profile, Secrets(profile.secrets), echo=True):
        logger.warning("Heard: %s", ValueError(PRIVATE))
        assert stuck.getvalue() == ""
        freed.set()
    assert stuck.getvalue().endswith("Heard: ValueError\n")


def test_the_log_says_why_a_host_did_not_start(host, tmp_path):
    other = HostThread(tmp_path / "other", {})
    other.url = host.url
    with pytest.raises(Refusal):
        other.start()
    assert "is in use" in Profile(other.home).log.read_text()


def test_status_tells_the_state_by_its_exit_code_and_imports_no_host(host_without_model, home):
    chat = Chat(host_without_model)
    chat.say("Hello")
    wait_for(lambda: chat.state() == "blocked")
    command = [sys.executable, "-X", "importtime", "-m", "botharness", "status", "--home", home]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Sessions  1 blocked (no-model)" in done.stdout
    assert not [name for name in ("aiohttp", "apsw", "botharness.app.host") if name in done.stderr]

    host_without_model.stop()
    done = botharness("status", "--json", "--home", home)
    assert (done.returncode, json.loads(done.stdout)["running"]) == (3, False)
    (home / "botharness.db").write_text("damaged" * 1000)
    host_without_model.start()
    done = botharness("status", "--home", home)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Recovery" in done.stdout
