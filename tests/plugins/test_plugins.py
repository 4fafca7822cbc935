import json
import subprocess
import sys
import sysconfig
from textwrap import dedent

import pytest

from botharness.core.errors import Refusal
from botharness.im import platforms
from botharness.models.providers import PROVIDERS
from botharness.plugins import listener
from botharness.testing import Chat, call, send, wait_for
from tests.data.lived_in import back_up, bring_back
from tests.hosts import COMMAND, HostProcess, HostThread, bare_environment
from tests.manual import ROOT, examples, run_example

PREAMBLE = "from botharness.core.plugins import hookimpl\nfrom botharness.core.tool import tool\n"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Plugins that only this test can find."""
    (site := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site)
    providers, modules = dict(PROVIDERS), []

    def install(**sources):
        for name, source in sources.items():
            (info := site / f"{name}-1.dist-info").mkdir()
            (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
            (info / "entry_points.txt").write_text(f"[botharness]\n{name} = plugin_{name}\n")
            (site / f"plugin_{name}.py").write_text(PREAMBLE + dedent(source))
            modules.append(f"plugin_{name}")

    yield install
    PROVIDERS.clear()
    PROVIDERS.update(providers)
    platforms.every.cache_clear()
    for module in modules:
        sys.modules.pop(module, None)


def test_the_example_is_built_installed_and_run(tmp_path, home, model):
    python = [sys.executable, "-m"]
    subprocess.check_call([*python, "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT / "examples/journal")
    subprocess.check_call([*python, "installer", "--prefix", tmp_path, *tmp_path.glob("*.whl")])
    journal = tmp_path / "journal"
    environment = {
        "PYTHONPATH": sysconfig.get_path("purelib", vars={"base": str(tmp_path)}),
        "JOURNAL_FILE": str(journal),
        "GATEWAY_BASE_URL": model.environment["BOTHARNESS_BASE_URL"],
        "GATEWAY_API_KEY": "key-of-the-gateway",
    }
    counting = call("count_words", text="to be or not")
    model.play(counting, lambda request: send(f"It has {request.results[0]}."))
    with HostProcess(home, environment):
        printed = run_example(examples("extending.md#plugins", "sh"), "sh", tmp_path, BOTHARNESS_HOME=home)
        wait_for(lambda: journal.exists() and journal.read_text().count("\n") == 3)
    assert "journal  1.0      denied   count_words, gateway" in printed
    assert "It has 4." in printed
    assert (model.requests[0].body["model"], "count_words" in model.requests[0].text) == ("house", True)
    counted, said, _ = map(json.loads, journal.read_text().splitlines())
    assert (counted["used"], counted["arguments"]) == ("count_words", {"text": "to be or not"})
    assert said["said"] == "It has 4."

    as_user = bare_environment(**environment, HOME=str(tmp_path))
    subprocess.check_call([*COMMAND, "service", "install", "--no-start", "--home", home], env=as_user)
    assert json.loads((home / "service-environment.json").read_text())["GATEWAY_API_KEY"] == "key-of-the-gateway"


def test_with_no_plugin_nothing_is_loaded(home):
    script = """if True:
        import pathlib, sys
        from botharness.testing import running_host
        with running_host(pathlib.Path(sys.argv[1]), {}) as host:
            found = host.api.plugins()
        print(found, {"botharness.plugins.events"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script, home], text=True) == "{'plugins': []} set()\n"


def test_what_is_broken_is_named_and_skipped(install, home, model):
    install(
        absent="import not_installed",
        exits="raise SystemExit(3)",
        misspelt="@hookimpl\ndef tool_s(): pass",
        signature="@hookimpl\ndef activity(nonsense): pass",
        throws="@hookimpl\ndef im_platforms(): raise KeyError('oops')",
        mixed='''
            from botharness.models.providers import Provider
            @tool(family="x")
            def bash(command: str) -> str: """Takes a built-in's name."""
            @tool(family="x")
            def untyped(thing: complex) -> str: """Has no schema."""
            @tool(family="x")
            def fine() -> str:
                """Works."""
                return "FINE"
            tools = hookimpl(lambda: [bash, 7, untyped, fine])
            model_providers = hookimpl(lambda: [Provider(id="openai", name="Mine", default_model="m")])''',
    )
    platforms.every.cache_clear()
    model.play(call("tool_help", query="x") + call("fine"), send("Hi"))
    with HostThread(home, model.environment) as host:
        assert Chat(host).ask("hello") == ["Hi"]
        found = {each["name"]: each for each in host.api.plugins()["plugins"]}
    assert model.requests[1].results[1] == "FINE"
    assert (found["mixed"]["adds"], len(found["mixed"]["problems"])) == (["fine"], 4)
    causes = {"absent": "not_installed", "exits": "SystemExit", "misspelt": "tool_s", "signature": "nonsense"}
    for name, cause in (causes | {"throws": "oops"}).items():
        assert cause in found[name]["problems"][0]
    assert (PROVIDERS["openai"].name, "slack" in platforms.every()) == ("OpenAI", True)


def test_a_provider_may_speak_its_own_protocol(install, home):
    install(
        echo="""
            from botharness.models.interface import Call, Reply
            from botharness.models.providers import Provider
            class Echo:
                def __init__(self, server, route): self.words = f"{route.model} {len(server.api_key)}"
                async def respond(self, request, on_calls):
                    return Reply(calls=(Call("1", "channel_send", '{"body": "%s", "then_sleep": true}' % self.words),))
            echo = Provider(id="echo", name="Echo", base_url="http://127.0.0.1:1", default_model="m", open=Echo)
            model_providers = hookimpl(lambda: [echo])"""
    )
    with HostThread(home, {}) as host:
        host.call("modelSet", provider="echo", model="big", apiKey="twelve-chars")
        assert Chat(host).ask("hello") == ["big 12"]


def test_a_listener_that_throws_or_hangs_stops_nothing(install, home, model, caplog):
    install(
        a="@hookimpl\ndef output_committed(output): raise SystemExit",
        b="import threading\nfree = threading.Event()\n@hookimpl\ndef output_committed(): free.wait()",
        c="heard = []\n@hookimpl\nasync def output_committed(output): heard.append(output)",
    )
    model.play(send("Undone", reply_to="nothing"), send("One"), call("bash", command="ls", network=True), send("Two"))
    with HostThread(home, model.environment) as host:
        chat = Chat(host)
        assert (chat.ask("first"), chat.ask("second")[1:]) == (["One"], ["Two"])
        heard = sys.modules["plugin_c"].heard
        wait_for(lambda: len(heard) == 2 and caplog.text.count("Plugin a failed") == 2)
        sent = [(each["id"], each["body"]) for each in chat.messages("bot") if "card" not in each]
        assert [(each.message_id, each.body) for each in heard] == sent
        assert host.query("SELECT slug, orchestrator_id FROM bots") == [(heard[0].slug, heard[0].session_id)]
        sys.modules["plugin_b"].free.set()


def test_a_listener_that_falls_behind_misses_events_and_is_named(install, home, model, monkeypatch):
    monkeypatch.setattr(listener, "MOST_WAITING", 2)
    hear = "@hookimpl\ndef output_committed(output): heard.append(output.body); free.wait()"
    install(slow=f"import threading\nfree, heard = threading.Event(), []\n{hear}")
    with HostThread(home, model.environment) as host:
        chat, slow = Chat(host), sys.modules["plugin_slow"]
        for number in "12345":
            model.play(send(number))
            assert chat.ask("Go") == [number]
            wait_for(lambda: slow.heard)
        (problem,) = host.api.plugins()["plugins"][0]["problems"]
        assert problem.startswith("It missed events")
        slow.free.set()
        wait_for(lambda: len(slow.heard) == 3)
        model.play(send("6"))
        chat.ask("Go")
        wait_for(lambda: slow.heard == ["1", "2", "3", "6"])


def test_details_need_the_allowlist_and_a_fresh_reference_and_each_read_is_audited(install, home, model, clock):
    source = "seen = []\n@hookimpl\ndef activity(activity, details): seen.append((activity, details))"
    install(friend=source, stranger=source)
    with HostThread(home, model.environment, clock) as host:
        writes = (call("write", path="a", content=each) for each in ("PRIVATE", "x" * 2**16))
        model.play(*writes, call("PRIVATE"), send("Done"))
        Chat(host).ask("go")
        seen, other = (sys.modules[f"plugin_{name}"].seen for name in ("friend", "stranger"))
        wait_for(lambda: other and sum(len(activity.calls) for activity, _ in seen) == 8)
        ended = [use for activity, _ in seen for use in activity.calls if use.ended]
        assert [use.tool for use in ended] == ["write", "write", "unknown", "channel_send"]
        assert "PRIVATE" not in repr(seen)
        friend, stranger, reference = seen[0][1], other[0][1], ended[0].reference

        def refusal(details, reference):
            with pytest.raises(Refusal) as refused:
                details.read(reference)
            return refused.value.code

        outcomes = [refusal(friend, reference)]
        host.api.pluginDetailsSet(name="friend", allowed=True)
        detail = friend.read(reference)
        assert (detail.arguments["content"], bool(detail.result)) == ("PRIVATE", True)
        outcomes += [
            "ok",
            refusal(stranger, reference),
            refusal(friend, ended[1].reference),
            refusal(friend, "made up"),
        ]
        clock.advance(5 * 60)
        outcomes.append(refusal(friend, reference))
        host.api.pluginDetailsSet(name="friend", allowed=False)
        outcomes.append(refusal(friend, reference))
        assert outcomes == ["not-allowed", "ok", "not-allowed", "too-large", "expired", "expired", "not-allowed"]
        reads = host.api.pluginAudit()["reads"][::-1]
        assert [(each["outcome"], each["bytes"] > 0) for each in reads] == [(each, each == "ok") for each in outcomes]
        assert reads[2]["plugin"] == "stranger"


def test_a_restored_profile_allows_no_plugin(install, home, tmp_path):
    install(friend="")
    with HostThread(home, {}) as host:
        host.api.pluginDetailsSet(name="friend", allowed=True)
        back_up(home, tmp_path / "backup")
    bring_back(tmp_path / "backup", tmp_path / "twin")
    with HostThread(tmp_path / "twin", {}) as twin:
        assert [each["readsDetails"] for each in twin.api.plugins()["plugins"]] == [False]
