import json
import os
import pty
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner

from botharness import stubs
from botharness.cli import main
from botharness.client import Client, Refusal
from botharness.testing import Gate, call, send, sleep, wait_for
from tests.hosts import COMMAND, bare_environment
from tests.manual import ROOT, examples, run_example

HOSTILE = "x\x1b]0;title\x07\x9b2J\r\u202ey"


@pytest.fixture
def cli(host, home):
    def run(*words, stdin=None, fails=False):
        done = CliRunner().invoke(
            main, ["--home", str(home), *map(str, words)], stdin, catch_exceptions=False, color=True
        )
        assert bool(done.exit_code) == fails, done.output
        assert not set(done.output) & set("\x1b\x07\x9b\r")
        return done.stderr if fails else json.loads(done.stdout) if "--json" in words else done.stdout.strip()

    return run


def test_the_manual(host, home, model, tmp_path):
    model.script = lambda _: send("Done.")
    printed = run_example(examples("extending.md#the-command-line", "sh"), "sh", tmp_path, BOTHARNESS_HOME=home)
    assert '"cron": "0 18 * * 5"' in printed
    assert ("Add these up:\n\nsales,3",) in host.query("SELECT body FROM source_events")
    assert [bot["displayName"] for bot in host.api.list()["bots"]] == ["Ada", "Grace"]
    example = examples("extending.md#the-command-line", "python")
    assert run_example(example, "python", tmp_path, BOTHARNESS_HOME=home) == "Done.\nnot-found\n"


def test_a_secret_is_read_from_standard_input_and_sites_are_allowed_and_revoked(cli, chat, home):
    cli("secret", "set", "atlas", "GH_TOKEN", "https://api.example.invalid/v3", stdin="made-up-4f81c07d2be9\n")
    assert cli("secret", "list", "atlas").split()[3:] == ["GH_TOKEN", "saved", "api.example.invalid"]
    assert "made-up-4f81c07d2be9" in json.loads((home / "secrets.json").read_text()).values()
    cli("secret", "delete", "atlas", "GH_TOKEN")
    assert "made-up" not in (home / "secrets.json").read_text()
    cli("site", "allow", "atlas", "www.example.invalid")
    assert cli("site", "list", "atlas").split()[3:] == ["example.invalid", "yes", "0"]
    cli("site", "revoke", "atlas", "example.invalid")
    assert cli("site", "list", "atlas", "--json") == []


def test_the_clients_types_are_current():
    advice = "python -m botharness.stubs > src/botharness/api.pyi"
    assert (ROOT / "src/botharness/api.pyi").read_text() == stubs.render(), advice


def test_a_command_imports_nothing_of_the_host(chat, home):
    code = (
        "import sys, botharness.cli; botharness.cli.main(['bot', 'list'], standalone_mode=False); print(*sys.modules)"
    )
    environment = bare_environment(BOTHARNESS_HOME=str(home))
    words = set(subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split())
    assert "Atlas" in words
    assert not words & {"asyncio", "msgspec", "aiohttp", "apsw", "rich", "botharness.core.database"}


def test_bots(cli, host):
    slug = cli("bot", "create", "小艾", "--role", "a", "--role", "b", "--description", HOSTILE)
    assert cli("bot", "show", "小艾", "--json")["description"] == HOSTILE
    assert "a, b" in cli("bot", "show", slug)
    for verb, standing in [("pause", "paused"), ("resume", "active"), ("archive", "archived"), ("activate", "active")]:
        assert cli("bot", verb, slug) == f"小艾 is {standing}."
    assert cli("bot", "list").split() == ["SLUG", "STATE", "NAME", slug, "idle", "小艾"]
    assert "Your Bots: 小艾" in cli("bot", "pause", HOSTILE, fails=True)
    assert "UTF-8" in cli("bot", "create", "A", "--role", "\udcff", fails=True)
    host.stop()
    assert "No Host is running" in cli("bot", "list", fails=True)


def test_json_keeps_any_text_and_shows_no_control(cli, chat):
    chance = random.Random(7)
    for _ in range(20):
        body = "a" + "".join(chance.choices([*map(chr, range(1, 0xA1)), "\\", "\u202e", "\u2028", "😀"], k=60))
        chat.host.api.update(slug=chat.slug, patch={"description": body + "z"})
        assert cli("bot", "list", "--json")[0]["description"] == body + "z"


def test_grants_take_a_folder_relative_to_the_caller(cli, chat, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path)
    grant = cli("grant", "add", "atlas", "work", "--write")
    assert cli("grant", "list", "atlas").splitlines()[1].split() == [grant, "writable", str(tmp_path / "work")]
    for flags, access in ((["--read-only"], "read-only"), ([], "writable")):
        assert cli("grant", "add", "atlas", "work", *flags) == grant
        assert cli("grant", "list", "atlas").splitlines()[1].split()[1] == access
    assert "empty" in cli("grant", "add", "atlas", "", fails=True)
    assert "worker" in cli("grant", "add", "atlas", "build-box:/srv", fails=True).lower()
    assert "full path" in cli("grant", "add", "atlas", "build-box:~/src", fails=True)
    cli("grant", "revoke", "atlas", grant)
    assert cli("grant", "list", "atlas", "--json") == []


def test_schedules(cli, chat, model):
    model.script = lambda _: send("Tick")
    assert "exactly one" in cli("schedule", "add", "atlas", "T", "P", fails=True)
    made = cli("schedule", "add", "atlas", HOSTILE, "Say tick", "--every", 30)
    cli("schedule", "run", "atlas", made)
    chat.wait_for_reply("Tick")
    assert "fired" in cli("schedule", "history", "atlas", made)
    cli("schedule", "disable", "atlas", made)
    assert "off   every 30 min" in cli("schedule", "list", "atlas")
    assert cli("schedule", "enable", "atlas", made, "--json")["enabled"]
    cli("schedule", "delete", "atlas", made)
    assert cli("schedule", "list", "atlas", "--json") == []


def test_an_approval_shows_all_that_would_run(cli, chat, model):
    model.play(*(call("bash", command=f"echo {each}", network=True) for each in (f"'{HOSTILE}'", "no")))
    printed = cli("send", "--bot", "atlas", "--wait", "go")
    first, second = (each["messageId"] for each in cli("approval", "list", "--json"))
    assert f"botharness approval show {first}" in printed
    assert r"echo 'x\u001b]0;title\u0007\u009b2J\u000d\u202ey'" in cli("approval", "show", first)
    assert len(cli("approval", "list", "atlas").splitlines()) == 3
    assert "may not" in cli("approval", "reject", second)
    cli("approval", "allow", first, "--always", "exact")
    assert len(chat.host.api.toolApprovalRules(slug=chat.slug)["rules"]) == 1
    assert "No approval" in cli("approval", "allow", second, fails=True)


def test_assignments(cli, chat, model):
    def script(request):
        if not request.is_assignment:
            return call("create_assignment", purpose=HOSTILE) + send("On it") if "begin" in request.input else sleep()
        return (
            Gate() if "blue one" in request.input else call("report_to_orchestrator", state="blocked", summary="Which?")
        )

    model.script = script
    chat.ask("begin")
    (found,) = cli("assignment", "list", "atlas", "--json")
    assert "blocked" in cli("assignment", "list", "atlas")
    assert "Which?" in cli("assignment", "show", "atlas", found["sessionId"])
    cli("assignment", "steer", "atlas", found["sessionId"], "blue", "one")
    wait_for(lambda: any("blue one" in request.input for request in model.requests))
    cli("assignment", "stop", "atlas", found["sessionId"])
    wait_for(lambda: "stopped" in cli("assignment", "list", "atlas"))


def test_send_takes_input_and_files_as_people_have_them(cli, chat, tmp_path):
    chat.host.api.pause(slug=chat.slug)
    (file := tmp_path / "报告 #1&.txt").write_text("three")
    words = "send", "--bot", "atlas", "--json"
    assert cli(*words, stdin=b"\xef\xbb\xbf  one\r\ntwo\r\n")["body"] == "  one\ntwo"
    (attached,) = cli(*words, "--attach", file)["attachments"]
    assert (attached["name"], attached["size"]) == (file.name, 5)
    for stdin, cause in [("é".encode("utf-16"), "UTF-8"), (b"x" * (2**20 + 1), "1 MiB"), (b"", "empty")]:
        assert cause in cli(*words, stdin=stdin, fails=True)
    with file.open("wb") as huge:
        huge.truncate(101 * 2**20)
    assert "100 MiB" in cli(*words, "--attach", file, "hi", fails=True)
    assert len(chat.messages()) == 2


def test_send_tells_a_person_at_a_terminal_what_it_did_not_do(chat, home, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Unsent")
    screen, terminal = pty.openpty()
    with notes.open() as file, os.fdopen(screen, "rb") as shown, os.fdopen(terminal, "wb") as output:
        command = [*COMMAND, "send", "--home", home, "Sum up"]
        subprocess.run(command, stdin=file, stdout=output, stderr=output, env=bare_environment(), check=True)
        unsent, _, advice = (shown.readline().decode() for _ in range(3))
    assert unsent.startswith("Standard input was not sent")
    assert "--wait" in advice


def test_call_says_what_is_wrong(cli):
    assert cli("call", "create", "displayName=007", 'roles:=["a=b"]', "--json")["bot"]["roles"] == ["a=b"]
    for words, cause in [
        (["no such/é"], "no method"),
        (["list", "query"], "name=text"),
        (["list", "query:=x"], "not JSON"),
        (["list", "method=1"], "unknown field"),
        (["list", "query=" + "x" * 5 * 2**20], "4 MiB"),
    ]:
        assert cause in cli("call", *words, fails=True)
    with pytest.raises(Refusal, match="not the address"):
        Client("localhost:7420", "").api.list()


def test_bash_completes_commands_bots_ids_and_methods(chat, home, tmp_path):
    grant = chat.grant(tmp_path / "work")
    script = f"""
        eval "$(botharness completion bash)"
        tab() {{ COMP_WORDS=(botharness "$@"); COMP_CWORD=$#; COMPREPLY=(); _botharness_completion botharness
                 echo "${{COMPREPLY[*]}}"; }}
        tab sched; tab --home {home} bot pause ""; tab grant revoke --home {home} Atlas ""
        tab call --home {home} grantRev; tab bot pause --home nowhere "" """
    printed = run_example(script, "sh", tmp_path, BOTHARNESS_HOME=tmp_path / "other")
    assert printed.splitlines() == ["schedule", chat.slug, grant, "grantRevoke", ""]


def test_a_change_is_listed_shown_undone_and_redone(cli, chat, model, tmp_path):
    chat.grant(tmp_path / "work")
    (file := tmp_path / "work" / "notes").write_text("old\n")
    model.play(call("bash", command=f"echo '{HOSTILE}' > {file}"), send("Done."))
    assert cli("send", "--bot", "atlas", "--wait", "go") == "Done."
    (change,) = (each["id"] for each in cli("change", "list", "atlas", "--json"))
    assert f"modified: {file}\n@@ -1 +1 @@\n-old\n+x" in cli("change", "show", "atlas", change)
    assert cli("change", "undo", "atlas") == f"Put back: {file}"
    assert file.read_text() == "old\n"
    assert cli("change", "list", "atlas").endswith("yes")
    assert "no change to undo" in cli("change", "undo", "atlas", fails=True)
    file.write_text("mine")
    assert cli("change", "redo", "atlas", change) == f"Left alone (changed since): {file}"
    assert "unknown" in cli("change", "show", "atlas", "nothing", fails=True)
