import json
import os
import socket
import sys

import pytest

from botharness.engine.sandbox import machine
from tests.agent.shell.conftest import Bot
from tests.hosts import HostThread

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def test_a_command_runs_in_memory_and_tells_how_it_ended(anywhere, bot):
    result = bot.bash("echo 你好 | tee here.txt; cat; yes | head -1; echo oops >&2; echo x >/dev/null; exit 3")
    assert "你好\ny\noops\n[Exit code 3.]" in result
    assert (bot.memory / "here.txt").read_text() == "你好\n"
    assert len(bot.cards()) == (bot.sandbox == "none")


def test_the_hosts_environment_is_not_handed_over(anywhere, bot, model):
    result = bot.bash("env")
    assert "TMPDIR=" in result
    assert "BOTHARNESS" not in result
    assert "[redacted]" not in result


def test_nothing_outside_the_roots_can_be_read_or_changed(confined, bot, home, user_home):
    (secret := user_home / "secret.txt").write_text("TOP-SECRET")
    result = bot.bash(
        f"cat {secret} {home}/token /proc/{os.getpid()}/environ; ls {user_home} {home}; ln -s {secret} link; cat link;"
        f"cat /proc/{os.getpid()}/root{secret} /proc/$PPID/root{secret};"
        f"ln {secret} hard; cat hard; echo x >> link; echo x > {user_home}/new; rm {secret}; mv {secret} taken"
    )
    assert not any(leak in result for leak in ("TOP-SECRET", "[redacted]", "botharness.db", "PATH="))
    assert [(file.name, file.read_text()) for file in user_home.iterdir()] == [("secret.txt", "TOP-SECRET")]


def test_a_link_that_stays_inside_the_roots_works(confined, bot):
    assert "through" in bot.bash("ln -s MEMORY.md link; echo through > link; cat MEMORY.md")


def test_a_grant_is_read_only_until_the_human_turns_on_write_and_gone_once_revoked(confined, bot, host, project):
    grant = bot.grant(project, read_only=True)
    (project / "a.txt").write_text("one\n")
    assert bot.bash("cat a.txt; echo two >> a.txt", workdir=f"{project}/").startswith("one\n")
    assert (project / "a.txt").read_text() == "one\n"
    host.call("grantWriteSet", slug=bot.slug, grantId=grant, enabled=True)
    assert bot.bash("echo two >> a.txt", workdir=str(project)) == "[Exit code 0.]"
    host.call("grantRevoke", slug=bot.slug, grantId=grant)
    assert "two" not in bot.bash(f"cat '{project}/a.txt'")
    assert json.loads(bot.bash("true", workdir=str(project)))["error"] == "outside-roots"


def test_a_grant_around_the_profile_does_not_expose_it(confined, model, environment, sandbox, tmp_path):
    (granted := tmp_path / "granted/work").mkdir(parents=True)
    home = tmp_path / "granted/deep/profile"
    with HostThread(home, environment) as host:
        bot = Bot(host, model, sandbox)
        bot.grant(granted.parent)
        result = bot.bash(
            f"echo kept > note; cd {granted}; echo ok > file; cat {home}/token; ls {home}; echo x > {home}/planted;"
            "ln -s ../deep/profile/token link; cat link; mv -T ../deep ../moved 2>&1"
        )
        assert "[redacted]" not in result
        assert "botharness.db" not in result
        assert (home / "token").exists()
        assert not (home / "planted").exists()
        assert (granted / "file").read_text() + (bot.memory / "note").read_text() == "ok\nkept\n"


def test_a_granted_folder_swapped_for_a_link_is_not_followed(confined, bot, project, user_home):
    (user_home / "secret.txt").write_text("TOP-SECRET")
    bot.grant(project / "inner")
    (project / "inner").rmdir()
    (project / "inner").symlink_to(user_home)
    result = bot.bash(f"cat '{project}/inner/secret.txt' {user_home}/secret.txt")
    assert "TOP-SECRET" not in result
    assert result.endswith("[Exit code 1.]")


def test_toolchains_work_read_only_and_without_their_credentials(confined, user_home, model, request):
    for name, content in {
        ".cargo/bin/cargo": '#!/bin/sh\necho "cargo-works $RUSTUP_HOME"',
        ".rustup/settings.toml": "",
        ".cargo/credentials.toml": "TOP-SECRET",
        ".nvm/versions/node/v22/etc/npmrc": "TOP-SECRET",
        "private-bin/mine": "#!/bin/sh\necho TOP-SECRET",
    }.items():
        (user_home / name).parent.mkdir(parents=True, exist_ok=True)
        (user_home / name).write_text(content)
        (user_home / name).chmod(0o755)
    result = request.getfixturevalue("bot").bash(
        f"cargo; mine; cd {user_home}; cat .cargo/credentials.toml .nvm/versions/node/v22/etc/npmrc; : > .cargo/bin/new"
    )
    assert f"cargo-works {user_home}/.rustup" in result
    assert "TOP-SECRET" not in result
    assert not (user_home / ".cargo/bin/new").exists()


def test_a_home_inside_a_system_folder_is_hidden_all_the_same(confined, user_home, monkeypatch, request):
    monkeypatch.setattr(machine, "_SYSTEM", (*machine._SYSTEM, str(user_home.parent)))
    for name in ("../public", ".env", ".rustup/tool", "work/granted"):
        (user_home / name).parent.mkdir(exist_ok=True)
        (user_home / name).write_text(f"<{name}>")
    bot = request.getfixturevalue("bot")
    bot.grant(user_home / "work")
    result = bot.bash(f"cat {user_home}/{{../public,.rustup/tool,work/granted,.env}}")
    assert result.startswith("<../public><.rustup/tool><work/granted>cat: ")


def test_the_temp_folder_lasts_and_is_private(confined, bot, host, model):
    folder = bot.bash('echo mine > "$TMPDIR/a"; echo $TMPDIR').splitlines()[0]
    assert bot.bash('cat "$TMPDIR/a"').startswith("mine")
    assert "mine" not in Bot(host, model, bot.sandbox).bash(f'cat {folder}/a "$TMPDIR/a"')


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def test_the_network_needs_approval(confined, bot, server):
    command = f"echo hello > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"
    assert bot.bash(command).endswith("[Exit code 1.]")
    assert "pending" in bot.bash(command, network=True)
    with pytest.raises(BlockingIOError):
        server.accept()
    assert bot.cards()[-1]["card"]["approval"]["detail"] == command
    bot.decide()
    assert "[Exit code 0.]" in bot.hears("The Human allowed it")
    with server.accept()[0] as client:
        assert client.recv(10) == b"hello\n"


@linux_only
def test_neither_datagrams_nor_local_sockets_get_out(confined, bot, user_home, monkeypatch):
    monkeypatch.chdir(user_home)
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.socket(socket.AF_UNIX) as local:
        udp.bind(("127.0.0.1", 0))
        local.bind("s")
        local.listen()
        connect = "socket(S, PF_UNIX, SOCK_STREAM, 0); connect(S, sockaddr_un($ARGV[0])) or print qq(refused)"
        result = bot.bash(
            f"echo x > /dev/udp/127.0.0.1/{udp.getsockname()[1]}; perl -MSocket -e '{connect}' {user_home}/s"
        )
        assert "refused" in result
        with pytest.raises(BlockingIOError):
            udp.recv(10, socket.MSG_DONTWAIT)


def test_leaving_the_sandbox_needs_approval_and_a_saved_rule_ends_with_the_permissions(bot, host, project, user_home):
    grant = bot.grant(project)
    command = {"command": "echo x >> ~/outside", "unsandboxed": True}
    assert "pending" in bot.use("bash", **command)
    bot.decide("allowed-always-all")
    bot.hears("The Human allowed it")
    assert bot.use("bash", **command) == "[Exit code 0.]"
    host.call("grantWriteSet", slug=bot.slug, grantId=grant, enabled=False)
    assert "pending" in bot.use("bash", **command)
    assert (user_home / "outside").read_text() == "x\nx\n"


def test_output_is_bounded_and_keeps_both_ends(bot):
    result = bot.bash("echo first; head -c 20000000 /dev/zero | tr '\\0' x; printf '\\n\\xfflast\\n'")
    assert result.startswith("first\n")
    assert "\ufffdlast" in result
    (spilled,) = bot.memory.parent.glob("spill/*/*")
    assert 2_000_000 < spilled.stat().st_size < 2_200_000
    assert "bytes were not kept" in bot.bash(f"grep 'not kept' {spilled}")


def test_bad_input_is_refused_with_its_cause(bot):
    for arguments, cause in (
        ({"command": " "}, "blank"),
        ({"command": "a\0"}, "NUL"),
        ({"command": "#" * 100_001}, "100,000 bytes"),
        ({"command": "true", "workdir": "none"}, "no folder"),
        ({"command": "true", "timeout_seconds": -1}, "timeout_seconds"),
    ):
        assert cause in json.loads(bot.use("bash", **arguments))["message"]
