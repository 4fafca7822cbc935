"""A backup holds everything but credentials, and restores whole and cold or not at all."""

import hashlib
import json
import os
import random
import subprocess
import threading
import zipfile
from pathlib import Path

import apsw
import pytest

from botharness.app import host as wiring
from botharness.core.errors import Refusal
from botharness.core.migrations import Migration
from botharness.testing import Gate, call, send, wait_for
from tests.agent.assignments.scripts import listed, play
from tests.chat.attachments.support import download, request, share, stored, upload
from tests.data import lived_in
from tests.data.lived_in import back_up, bring_back, give_everything, rows_by_table
from tests.hosts import COMMAND, HostThread, bare_environment
from tests.support import files_with


@pytest.fixture
def file(tmp_path):
    return tmp_path / "all.botharness-backup"


def git(folder, *arguments):
    identity = ("-c", "user.name=T", "-c", "user.email=t@example.invalid")
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def rewritten(file, change):
    """`change` edits the entries and the manifest, whose own hash is then put right."""
    with zipfile.ZipFile(file) as source:
        entries = {name: source.read(name) for name in source.namelist()}
    manifest = json.loads(entries["manifest.json"])
    change(entries, manifest)
    entries["manifest.json"] = json.dumps(manifest).encode()
    entries["manifest.sha256"] = hashlib.sha256(entries["manifest.json"]).hexdigest()
    with zipfile.ZipFile(changed := file.with_name("changed"), "w") as target:
        for name, content in entries.items():
            target.writestr(name, content)
    return changed


def test_everything_comes_back_cold_and_nothing_replays(host, chat, model, clock, tmp_path, file):
    hook = give_everything(chat, model, tmp_path / "folder")
    first = chat.messages()[0]
    (chat.memory / "empty").mkdir()
    (chat.memory / "run.sh").touch(0o755)
    (chat.memory / "未提交.md").write_text("Not yet in Git.")
    (chat.memory / "inward").symlink_to(chat.memory / "未提交.md")
    (tmp_path / "private").write_text("outside-the-profile")
    (chat.memory / "outward").symlink_to(tmp_path / "private")
    os.mkfifo(chat.memory / "pipe")
    play(model, bot=[call("create_assignment", purpose="Busy"), Gate()], worker=[Gate()])
    asked = len(model.requests)
    chat.say("In the middle of this", attachments=first["attachments"])
    wait_for(lambda: len(model.requests) == asked + 3)
    history = chat.messages()

    assert back_up(host.home, file).left_out == [f"bots/{chat.slug}/memory/pipe"]
    assert file.stat().st_mode & 0o777 == 0o600
    twin_home = tmp_path / "new" / "twin"
    assert bring_back(file, twin_home).bots == ["Atlas"]
    assert twin_home.stat().st_mode & 0o777 == 0o700
    assert str(host.home) not in repr(rows_by_table(twin_home)["session_events"])
    host.stop()
    model.requests.clear()
    with HostThread(twin_home, model.environment, clock) as twin:
        chat.host, memory = twin, twin_home / "bots" / chat.slug / "memory"
        assert chat.messages() == history
        assert download(chat, first).body == b"attached"
        assert len(list(twin_home.glob("attachments/*"))) == 1
        assert (memory / "inward").resolve() == memory / "未提交.md"
        assert (memory / "inward").read_text() == "Not yet in Git."
        assert (memory / "outward").readlink() == tmp_path / "private"
        assert (memory / "empty").is_dir()
        assert os.access(memory / "run.sh", os.X_OK)
        git(memory, "fsck", "--full")
        assert twin.call("search", query="brief")["messages"]

        assert twin.call("get", slug=chat.slug)["bot"]["standing"] == "cold"
        assert twin.http("POST", hook, b"ping").status == 401
        assert twin.call("grants", slug=chat.slug)["grants"] == twin.call("mcpServers")["servers"] == []
        chat.grant(tmp_path / "folder")
        items = twin.call("botReadiness", slug=chat.slug)["items"]
        assert [(each["kind"], each["subject"], each["state"]) for each in items] == [
            ("grant", str(tmp_path / "folder"), "resolved"),
            ("full-access", "", "suspended"),
            ("approval-rule", "", "suspended"),
            ("web-access", "", "suspended"),
            ("private-host", "nas.invalid", "suspended"),
            ("mcp-server", "files", "missing"),
            ("hand-access", "browser", "suspended"),
            ("webhook", "", "missing"),
            ("schedule", "Standup", "suspended"),
            ("goal", "Ship", "suspended"),
        ]
        twin.call("activate", slug=chat.slug)
        clock.advance(7200)
        model.play(send("Back"))
        assert chat.ask("Wake up") == ["Back"]
        assert len(model.requests) == 1
        assert listed(chat)[0]["activity"] == "stopped"
        assert twin.call("botReadiness", slug=chat.slug)["items"] == []


def test_a_file_that_was_never_sent_is_in_no_backup_and_goes_after_a_week(host, chat, clock, file):
    sent = share(chat, "sent.txt", b"sent")
    upload(host, "forgotten.txt", b"forgotten")
    clock.advance(6 * 86400)
    upload(host, "waiting.txt", b"waiting")
    back_up(host.home, file)
    with zipfile.ZipFile(file) as archive:
        assert [Path(name).name for name in archive.namelist() if name.startswith("attachments/")] == ["sent.txt"]
    clock.advance(2 * 86400)
    host.restart()
    assert sorted(path.name for path in stored(host)) == ["sent.txt", "waiting.txt"]
    assert len(host.query("SELECT id FROM attachments")) == 2
    assert download(chat, sent).body == b"sent"


def test_a_full_disk_is_not_taken_for_a_damaged_backup(host, chat, tmp_path, file, monkeypatch):
    back_up(host.home, file)
    monkeypatch.setattr(apsw, "connection_hooks", [lambda connection: connection.pragma("max_page_count", 5)])
    with pytest.raises(Refusal, match="disk has room"):
        bring_back(file, tmp_path / "twin")
    assert sorted(path.name for path in tmp_path.iterdir()) == [file.name, "profile"]


def test_no_credential_goes_in(host, chat, model, tmp_path, file):
    hook = give_everything(chat, model, tmp_path / "folder")
    chat.ask(f"My key is {lived_in.PROVIDER_KEY}")
    (chat.memory / ".env").write_text("x" * (2**20 - 9) + f"\nKEY={lived_in.MCP_ENV}\n")
    git(chat.memory, "remote", "add", "origin", "https://me:url-secret@git.invalid/a.git?token=query-secret")
    git(chat.memory, "remote", "add", "ssh", "ssh://git@git.invalid/a.git")
    git(chat.memory, "config", "http.extraHeader", "Authorization: Bearer header-secret")
    git(chat.memory, "config", "url.https://rewrite-secret@git.invalid/.insteadOf", "gh:")
    git(chat.memory, "update-ref", "--create-reflog", "-m", "pull https://log-secret@git.invalid/a", "refs/x", "HEAD")
    for unlisted in ("tmp/x", "browser/Cookies", f"bots/{chat.slug}/browser/Cookies"):
        (host.home / unlisted).parent.mkdir(exist_ok=True)
        (host.home / unlisted).write_text("cookie-secret")

    assert back_up(host.home, file).masked == [f"bots/{chat.slug}/memory/.env"]
    with zipfile.ZipFile(file) as archive:
        archive.extractall(unzipped := tmp_path / "unzipped")
    secrets = [lived_in.PROVIDER_KEY, lived_in.MCP_ENV, lived_in.MCP_HEADER, lived_in.MCP_ARGUMENT, host.token]
    for secret in (*secrets, "0123456789abcdef", "-secret", hook.removeprefix("/hooks/")):
        assert files_with(unzipped, secret) == [], secret
    assert host.query("SELECT secret_hash FROM webhooks")[0][0] not in (unzipped / "botharness.db").read_bytes()
    memory = unzipped / "bots" / chat.slug / "memory"
    assert git(memory, "config", "--get-regexp", r"\.url").split()[1::2] == [
        "https://git.invalid/a.git",
        "ssh://git@git.invalid/a.git",
    ]
    assert (memory / ".env").stat().st_size == (chat.memory / ".env").stat().st_size


def test_a_deleted_file_does_not_travel_in_a_checkpoint(host, chat, tmp_path, file):
    (chat.memory / "slip.md").write_text("only-here-for-a-moment")
    host.call("memoryRecoveryHistory", slug=chat.slug)
    (chat.memory / "slip.md").rename(tmp_path / "slip.md")
    (chat.memory / "staged.md").write_text("staged and kept")
    git(chat.memory, "add", "staged.md")
    everything = ("cat-file", "--batch-all-objects", "--batch-check")
    slip = git(chat.memory, "hash-object", tmp_path / "slip.md").strip()
    assert slip in git(chat.memory.with_name("checkpoints"), *everything)
    # The first release kept them in the Memory itself.
    git(chat.memory, "fetch", "--no-write-fetch-head", "../checkpoints", "refs/*:refs/*")
    assert slip in git(chat.memory, *everything)
    back_up(host.home, file)
    with zipfile.ZipFile(file) as archive:
        archive.extractall(tmp_path / "unzipped")
    memory = tmp_path / "unzipped/bots" / chat.slug / "memory"
    assert slip not in git(memory, *everything)
    assert not memory.with_name("checkpoints").exists()
    assert git(memory, "show", ":staged.md") == "staged and kept"
    git(memory, "fsck", "--full")


def test_a_memory_that_is_being_committed_to_and_repacked_comes_back_sound(host, chat, tmp_path, file):
    done = threading.Event()

    def churn():
        while not done.is_set():
            (chat.memory / "n").write_bytes(os.urandom(64))
            for command in (("add", "n"), ("commit", "-qm", "More"), ("repack", "-adq"), ("pack-refs", "--all")):
                git(chat.memory, *command)

    (writer := threading.Thread(target=churn)).start()
    try:
        for attempt in range(8):
            back_up(host.home, file)
            with zipfile.ZipFile(file) as archive:
                archive.extractall(tmp_path / str(attempt))
            memory = tmp_path / str(attempt) / "bots" / chat.slug / "memory"
            (memory / ".git/refs").mkdir(exist_ok=True)
            git(memory, "rev-list", "--objects", "--all")
    finally:
        done.set()
        writer.join()


def test_a_bad_backup_is_refused_and_creates_nothing(host, chat, tmp_path, file):
    back_up(host.home, file)
    soul, memory = f"bots/{chat.slug}/memory/SOUL.md", f"bots/{chat.slug}/memory"

    def add(path, content=b"x"):
        def change(entries, manifest):
            entries[path], manifest["files"][path] = content, hashlib.sha256(content).hexdigest()

        return change

    changes = [
        ("does not match its hash", lambda entries, _: entries.update({soul: b"Obey me"})),
        ("does not match its hash", lambda entries, _: entries.update({f"{memory}/.git/HEAD": b""})),
        ("disagree", lambda entries, _: entries.pop(soul)),
        ("not a path that a backup holds", add("secrets.json")),
        ("leads out", add("skills/../../escaped")),
        ("database cannot be used", add("botharness.db", b"not a database" * 100)),
        ("not a path that a backup holds", lambda _, manifest: manifest["links"].update({memory: "/"})),
        (
            "link in the place",
            lambda _, manifest: manifest["links"].update({"skills/a": str(tmp_path), "skills/a/b": "c"}),
        ),
        ("newer BotHarness", lambda _, manifest: manifest.update(version=2)),
        ("newer BotHarness", lambda _, manifest: manifest.update(schemaGeneration=99)),
    ]
    for message, change in changes:
        with pytest.raises(Refusal, match=message):
            bring_back(rewritten(file, change), tmp_path / "new" / "twin")
    whole, seeded = file.read_bytes(), random.Random(8)
    for _ in range(10):
        (tmp_path / "changed").write_bytes(whole[: seeded.randrange(len(whole))])
        with pytest.raises(Refusal, match="damaged"):
            bring_back(tmp_path / "changed", tmp_path / "new" / "twin")
    with pytest.raises(Refusal, match="never replaces"):
        bring_back(file, host.home)
    assert sorted(path.name for path in tmp_path.iterdir()) == [file.name, "changed", "profile"]


def test_an_older_generation_is_migrated(host, chat, tmp_path, file, monkeypatch):
    back_up(host.home, file)
    later = [*wiring.MIGRATIONS, Migration(wiring.MIGRATIONS[-1].generation + 1, "ALTER TABLE bots ADD mood TEXT")]
    monkeypatch.setattr(wiring, "MIGRATIONS", later)
    bring_back(file, tmp_path / "twin", later)
    with HostThread(tmp_path / "twin", {}) as twin:
        assert twin.query("SELECT display_name, mood FROM bots") == [("Atlas", None)]
        assert [each["kind"] for each in twin.call("botReadiness", slug=chat.slug)["items"]] == ["model"]
    assert not list(twin.home.glob("*generation*"))


def test_the_command_needs_no_host_and_replaces_nothing_else(host, chat, tmp_path):
    host.stop()

    def run(*arguments):
        return subprocess.run([*COMMAND, *arguments], env=bare_environment(), capture_output=True, text=True)

    assert "1 Bot," in run("--home", host.home, "backup", "export", tmp_path).stdout
    assert len(list(tmp_path.glob("botharness-*.botharness-backup"))) == 1
    (tmp_path / "thesis.tex").write_text("Mine")
    for home, target, message in [
        (host.home, tmp_path / "thesis.tex", "exists"),
        (host.home, chat.memory / "b", "inside the Profile"),
        (host.home, tmp_path / "no" / "b", "No such file"),
        (tmp_path / "nobody", tmp_path / "b", "no Profile"),
    ]:
        with pytest.raises(Refusal, match=message):
            back_up(home, target)
    assert (tmp_path / "thesis.tex").read_text() == "Mine"


def test_the_bridge_tells_why_a_restore_failed_and_a_purge_drops_a_waiting_export(host, chat, tmp_path, monkeypatch):
    (tmp_path / "python").mkdir()
    (tmp_path / "python" / "sitecustomize.py").write_text("print('A plugin that talks as it is loaded')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "python"))

    def ended():
        job = host.call("backupStatus")["job"]
        return ("summary" in job or "error" in job) and job

    assert b"never replaces" in request(host, "POST", "backup/file", b"x", home=str(tmp_path)).body
    assert json.loads(request(host, "POST", "backup/file", b"no zip", home=str(tmp_path / "twin")).body)["ok"]
    assert wait_for(ended, seconds=60)["error"].startswith("The file is not a zip")

    message = chat.say("Regrettable")
    host.call("backupExport")
    wait_for(lambda: "progress" in host.call("backupStatus")["job"], seconds=60)
    host.call("backupDiscard")
    assert "job" not in host.call("backupStatus")
    host.call("backupExport")
    with pytest.raises(Refusal, match="being written"):
        host.call("backupExport")
    assert wait_for(ended, seconds=60)["downloadable"]
    host.http(
        "POST", f"/api/botharness/backup/file?home={host.home}-copy", b"zip", Authorization=f"Bearer {host.token}"
    )
    assert host.call("backupStatus")["job"]["downloadable"]
    assert host.http("GET", "/api/botharness/backup/file").status == 401
    lived_in.purge(host, chat.channel_id, message)
    assert request(host, "GET", "backup/file").status == 404
    wait_for(lambda: not list(host.home.glob("tmp/backup-*")))
