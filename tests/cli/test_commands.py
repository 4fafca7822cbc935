import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from botharness.cli import main
from botharness.core.profile import Profile
from botharness.testing import Chat, call, fail, send
from tests.hosts import COMMAND, bare_environment


def run(*words, stdin="", **environment):
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, env=bare_environment(**environment), input=stdin, capture_output=True, text=True)


def only_error(done):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


def test_send_waits_for_delegated_work_and_prints_only_text(host, home, model):
    Chat(host, "Ada")

    def script(request):
        if request.is_assignment:
            return call("report_to_orchestrator", state="completed", summary="RESULT")
        if "RESULT" in request.input:
            return send("Finished\x1b[2J")
        return call("create_assignment", purpose="Job") + send("Started")

    model.script = script
    done = run("send", "--bot", "ada", "--wait", "do", "it", BOTHARNESS_HOME=str(home))
    assert (done.returncode, done.stdout) == (0, "Started\nFinished[2J\n")
    assert model.requests[0].said == ["do it"]


def test_send_prints_the_id_of_the_stored_message(host, home):
    done = run("--home", home, "send", "hello")
    assert host.query("SELECT body FROM source_events WHERE id = ?", done.stdout.strip()) == [("hello",)]


def test_send_says_why_no_answer_comes(host, home, model):
    ada, _, _ = Chat(host, "Ada"), Chat(host, "Twin"), Chat(host, "Twin")
    model.play(fail(401))
    host.call("pause", slug=ada.slug)
    for bot, cause in [("", "API key"), ("Ada", "paused"), ("Twin", "Several"), ("Nobody", "Your Bots: Ada")]:
        assert cause in only_error(run("send", "--home", home, "--wait", "--bot", bot, "hi"))
    host.stop()
    assert f"sent. To start one: botharness --home {home}" in only_error(run("send", "--home", home, "hi"))


def test_send_says_when_no_model_is_set(host_without_model, home):
    assert "No model is set" in only_error(run("send", "--home", home, "--wait", "hi"))


def test_chat_runs_a_host_for_as_long_as_it_needs_one(home, model):
    model.play(send("**One** List<int>"), send("- [Two&#7;](https://example.com)"))
    done = run("chat", "--home", home, stdin="first\n\nsecond\n", **model.environment)
    assert done.stdout.split() == ["Scout", "One", "List<int>", "Scout", "•", "Two�", "(https://example.com)"]
    assert Profile(home).host_url() is None


def test_the_bare_command_starts_a_host_and_the_next_one_finds_it(home):
    command = [*COMMAND, "--home", home, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, env=bare_environment(), stdout=subprocess.PIPE, text=True) as first:
        try:
            outputs = [first.stdout.readline() + first.stdout.readline(), run("--home", home, "--no-browser").stdout]
        finally:
            first.terminate()
    links = [urlsplit(re.search(r"http\S+/login\S+", output)[0]) for output in outputs]
    assert links[0].netloc == links[1].netloc
    assert links[0].query != links[1].query
    assert first.returncode == 0


def test_a_newcomer_is_pointed_the_right_way():
    assert "`botharness` alone starts" in CliRunner().invoke(main, ["start"]).output
    shown = CliRunner().invoke(main, ["-h"], terminal_width=80).output
    assert set(re.findall(r"^  ([a-z][a-z-]*)  ", shown, re.MULTILINE)) == set(main.commands)
    assert "...\n" not in shown.partition("Options")[2]


def test_a_taken_port_gets_one_line(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in only_error(run("serve", "--home", home, "--port", taken.getsockname()[1]))


@pytest.mark.parametrize("path", ["file", "file/below"])
def test_a_bad_profile_path_gets_one_line(tmp_path, path):
    (tmp_path / "file").touch()
    assert "--home" in only_error(run("serve", "--home", tmp_path / path))


def test_a_shared_folder_is_not_taken_over(tmp_path):
    (tmp_path / "theirs").touch()
    tmp_path.chmod(0o755)
    assert "other files" in only_error(run("serve", "--home", tmp_path))
    assert (tmp_path.stat().st_mode & 0o777, len(list(tmp_path.iterdir()))) == (0o755, 1)
    assert "empty" in only_error(run("serve", "--home", ""))


def test_a_bad_model_variable_gets_one_line(home):
    assert "BOTHARNESS_MODEL" in only_error(run("serve", "--home", home, "--port", 0, BOTHARNESS_MODEL="gpt"))


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("cli", {"aiohttp", "apsw", "prompt_toolkit"}),
        ("app.host", {"pygit2", "re2", "wcwidth", "xllamacpp", "huggingface_hub"}),
    ],
)
def test_heavy_libraries_are_imported_only_when_used(module, heavy):
    code = f"import sys, botharness.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
