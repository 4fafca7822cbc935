"""A server's tools are declared to the model, and none of them can make every later request invalid."""

import json
import random
import re
import sys
from pathlib import Path

import pytest

from botharness.testing import Chat, call, fail, text, wait_for
from botharness.tools.mcp import names
from tests.engine.sessions.windows import WINDOW, small_host
from tests.models.vendor_fakes import VENDORS
from tests.models.vendor_hosts import at_vendor
from tests.support import decide
from tests.tools.mcp.support import install

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
COUNTS = {"type": "object", "properties": {"ids": {"type": "array", "items": {"type": "integer"}}}}


@pytest.fixture
def serve(tmp_path):
    def serve(chat, server, tools, description="Does it."):
        listed = [{"name": name, "description": description, "inputSchema": schema} for name, schema in tools.items()]
        (tmp_path / "tools.json").write_text(json.dumps(listed))
        arguments = [str(Path(__file__).with_name("echo.py")), str(tmp_path / "tools.json")]
        install(chat, **{server: {"command": sys.executable, "args": arguments}})

    return serve


def look_up(chat, model, query):
    model.play(call("tool_help", query=query), text("Found."))
    assert chat.ask("Look") == ["Found."]
    return [name for name in model.requests[-1].tools if name.startswith("mcp__")]


def run(chat, model, name, **arguments):
    """What the server was given."""
    model.play(call(name, **arguments), text("Asked."))
    chat.ask("Run it")
    decide(chat, "allowed-once")
    result = wait_for(lambda: re.search(r'^\[".*\]$', model.requests[-1].input, re.MULTILINE))
    chat.wait_until_idle()
    return json.loads(result[0])


@pytest.mark.parametrize(
    ("server", "tool"), [("shop", "count"), ("高德地图", "路线.查询"), ("s" * 64, "t" * 100), ("shop", "_a__b/c")]
)
def test_a_tool_of_any_name_is_declared_and_runs_with_its_arguments_fixed(chat, model, serve, server, tool):
    serve(chat, server, {tool: COUNTS})
    (declared,) = look_up(chat, model, f"mcp__{server}")
    assert NAME.fullmatch(declared)
    assert run(chat, model, declared, ids='["1", 2]') == [tool, {"ids": [1, 2]}]


@pytest.mark.parametrize("seed", range(10))
def test_declared_names_are_valid_distinct_and_lead_back(seed):
    rng = random.Random(seed)
    servers = {"".join(rng.choices("ab地图", k=rng.choice([2, 64]))) for _ in range(10)}
    tools = {"".join(rng.choices("a_-. 查", k=rng.choice([1, 3, 90]))) for _ in range(10)}
    declared = {names.declared(server, tool) for server in servers for tool in tools}
    assert len(declared) == len(servers) * len(tools)
    for name in declared:
        assert NAME.fullmatch(name)
        assert names.declared(*name.removeprefix("mcp__").split("__", 1)) == name


def test_a_schema_that_is_no_plain_object_is_declared_as_one(chat, model, serve):
    serve(chat, "shop", {"either": {"type": "object", "anyOf": [COUNTS, True]}, "odd": {"type": "object", "oneOf": 1}})
    look_up(chat, model, "mcp__shop")
    schemas = [each["function"]["parameters"] for each in model.requests[-1].body["tools"][-2:]]
    assert schemas == [COUNTS, {"type": "object", "properties": {}}]
    assert run(chat, model, "mcp__shop__either", ids="[1]") == ["either", {"ids": [1]}]


@pytest.mark.parametrize("complaint", ["Invalid schema for function 'mcp__shop__odd'", "Bad request"])
def test_a_schema_that_the_provider_refuses_is_simplified_and_the_bot_goes_on(chat, model, serve, complaint):
    serve(chat, "shop", {"odd": {"type": "object", "properties": {"ids": {"type": "array"}, "$top": {}}}})
    steps = [call("tool_help", query="mcp__shop"), text("Found."), text("Still here.")]

    def strict(request):
        schemas = json.dumps([each["function"]["parameters"] for each in request.body["tools"]])
        return fail(400, complaint) if '{"type": "array"}' in schemas or "$top" in schemas else steps.pop(0)

    model.script = strict
    assert (chat.ask("Look"), chat.ask("Hello?"), len(model.requests)) == (["Found."], ["Still here."], 4)
    assert "$top" in model.requests[-1].body["tools"][-1]["function"]["description"]


@pytest.mark.parametrize("vendor", VENDORS, ids=lambda vendor: vendor.id)
def test_odd_schemas_break_no_vendors_sdk(home, clock, serve, vendor):
    odd = {"a": {"$ref": "#/$defs/gone"}, "b": {"$ref": "#"}, "c": True, "d": {"type": "array", "items": [{}]}}
    odd |= {"e": {"type": "object", "properties": ["x"]}, "f": {"anyOf": None}}
    with at_vendor(vendor, home, clock) as (wire, host):
        chat = Chat(host)
        serve(chat, "shop", {"odd": {"type": "object", "properties": odd}})
        wire.play(vendor.answer(calls=[("tool_help", '{"query":"mcp__shop"}')]), vendor.answer("Found."))
        assert chat.ask("Look") == ["Found."]
        assert "mcp__shop__odd" in json.dumps(wire.last["tools"])


def test_of_a_large_server_only_what_is_asked_for_is_declared_and_never_over_128_tools(chat, model, serve):
    serve(chat, "shop", {f"tool{number}": COUNTS for number in range(300)})
    assert 0 < len(look_up(chat, model, "mcp__shop")) < 20
    assert "mcp__shop__tool299" in model.requests[-1].results[0]
    everyday = model.requests[0].tools
    assert "mcp__shop__tool299" in look_up(chat, model, " ".join(f"mcp__shop__tool{n}" for n in range(300)))
    assert (len(model.requests[-1].tools), model.requests[-1].tools[: len(everyday)]) == (128, everyday)


def test_tools_that_are_too_large_for_the_window_do_not_fill_it_for_good(home, model, clock, serve):
    large = {"type": "object", "properties": {"a": {"type": "string", "description": "word " * 3000}}}
    with small_host(home, model, clock) as host:
        chat = Chat(host)
        serve(chat, "shop", {f"tool{number}": large for number in range(8)}, description="word " * 50_000)
        steps = [call("tool_help", query="mcp__shop")]

        def script(request):
            if request.size > WINDOW * 4:
                return fail(400, "This model's maximum context length is exceeded.")
            return steps.pop() if steps else text("Here.")

        model.script = script
        assert (chat.ask("Look"), chat.ask("Hello?")) == (["Here."], ["Here."])
