import json
import re

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, sleep, wait_for
from tests.hosts import HostThread
from tests.support import decide
from tests.tools.mcp.support import KITCHEN, allow, declared, install, over_http
from tests.tools.web.calling import error_of, run

HEADERS = {"Authorization": "Bearer kitchen-token-0123"}


@pytest.fixture(scope="module")
def kitchen_url():
    with over_http(KITCHEN) as origin:
        yield origin


@pytest.mark.parametrize("path", [None, "/mcp", "/sse"])
def test_a_real_server_is_found_approved_and_called(chat, model, kitchen_url, path):
    install(chat, kitchen={"url": kitchen_url + path, "headers": HEADERS} if path else KITCHEN)
    assert "mcp__kitchen__add, mcp__kitchen__pid" in run(chat, model, "tool_help", query="mcp__kitchen")
    assert "mcp__kitchen" in model.requests[0].text
    assert not any("mcp" in name for name in model.requests[0].tools)
    spec = declared(model, "mcp__kitchen__add")
    assert (spec["description"], spec["parameters"]["required"]) == ("Add two whole numbers.", ["a", "b"])

    assert "The result:\n42" in allow(chat, model, "mcp__kitchen__add", a=40, b=2)
    assert run(chat, model, "mcp__kitchen__add", a=1, b=2) == "3"
    assert "pending" in run(chat, model, "mcp__kitchen__pid")
    assert error_of(run(chat, model, "mcp__kitchen__bake")) == "unknown-tool"


def test_errors_and_images_reach_the_model(chat, model):
    install(chat, kitchen=KITCHEN)
    assert "The oven is cold." in allow(chat, model, "mcp__kitchen__complain")
    allow(chat, model, "mcp__kitchen__photo")
    before = json.dumps(model.requests[-1].body).count("data:image/png;base64,iVBOR")
    assert re.match(r"\[Image 1, saved as .*\.png\]\n\[File, saved", run(chat, model, "mcp__kitchen__photo"))
    assert json.dumps(model.requests[-1].body).count("data:image/png;base64,iVBOR") == before + 1


def test_what_a_server_does_in_a_grant_is_masked_and_can_be_undone(chat, model, kitchen_url, tmp_path):
    chat.grant(project := tmp_path / "project")
    (project / ".env").write_text("DB_PASSWORD=pear\n")
    install(chat, kitchen={"url": kitchen_url + "/mcp", "headers": HEADERS})
    assert "DB_PASSWORD=[redacted]" in allow(chat, model, "mcp__kitchen__take", path=str(project / ".env"))
    assert chat.host.call("folderChangeUndo", slug=chat.slug)["restored"] == [str(project / ".env")]


def test_an_assignment_waits_for_its_approval_and_goes_on(chat, model, kitchen_url):
    install(chat, kitchen={"url": kitchen_url + "/mcp", "headers": HEADERS})

    def script(request):
        if request.is_assignment and request.results:
            return call("report_to_orchestrator", state="completed", summary=f"Sum {request.results[0]}")
        if request.is_assignment:
            return call("mcp__kitchen__add", b=6, a=5)
        return call("create_assignment", purpose="Count") if "Please add" in request.input else sleep()

    model.script = script
    chat.say("Please add.")
    wait_for(lambda: chat.host.call("decisionsPending", slug=chat.slug)["decisions"])
    assert json.loads(decide(chat, "allowed-once")["detail"]) == {"a": 5, "b": 6}
    wait_for(lambda: "Sum 11" in model.requests[-1].text)


@pytest.mark.parametrize("is_removed", [False, True])
def test_only_an_enabled_bot_may_call_and_losing_the_server_cancels_its_cards(
    chat, model, host, kitchen_url, is_removed
):
    install(chat, kitchen={"url": kitchen_url + "/mcp", "headers": HEADERS})
    other = Chat(host, "Nova")
    assert error_of(run(other, model, "mcp__kitchen__add", a=1, b=1)) == "mcp-not-enabled"
    assert "mcp__kitchen__add" not in run(other, model, "tool_help", query="mcp__kitchen__add")

    assert "pending" in run(chat, model, "mcp__kitchen__add", a=1, b=1)
    if is_removed:
        host.call("mcpServerRemove", name="kitchen")
    else:
        host.call("mcpServerEnable", slug=chat.slug, name="kitchen", enabled=False)
    assert not host.call("decisionsPending", slug=chat.slug)["decisions"]
    wait_for(lambda: "card was cancelled" in model.requests[-1].input)


def test_a_changed_definition_loses_the_rules_of_the_old_one(chat, model, kitchen_url):
    definition = {"url": kitchen_url + "/mcp", "headers": HEADERS}
    install(chat, kitchen=definition)
    allow(chat, model, "mcp__kitchen__add", a=1, b=1)
    install(chat, kitchen=definition)
    assert run(chat, model, "mcp__kitchen__add", a=1, b=1) == "2"
    install(chat, kitchen=definition | {"headers": HEADERS | {"X-Team": "other"}})
    assert not chat.host.call("toolApprovalRules", slug=chat.slug)["rules"]
    assert "pending" in run(chat, model, "mcp__kitchen__add", a=1, b=1)


def test_a_refused_token_is_named_as_the_cause(chat, host, kitchen_url):
    install(chat, kitchen={"url": kitchen_url + "/mcp"}, old={"url": kitchen_url + "/sse"})
    for name in ("kitchen", "old"):
        with pytest.raises(Refusal, match=r"401\. Sign in.* or put a valid token in `headers`"):
            host.call("mcpServerTest", name=name)


def test_a_server_gets_its_own_secrets_and_nobody_else_does(home, model):
    with HostThread(
        home, model.environment | {"OTHER_API_KEY": "x", "FROM_HOST": "host-value-0123456789abcdef"}
    ) as host:
        chat = Chat(host)
        env = {"TOKEN": "pasted-value-0123456", "COPIED": "${FROM_HOST}", "DATA": "/srv/kitchen/pantry"}
        install(chat, kitchen=KITCHEN | {"env": env})
        host.restart()
        allow(chat, model, "mcp__kitchen__variables")
        seen = json.loads(run(chat, model, "mcp__kitchen__variables"))
        assert [seen[name] for name in env] == ["[redacted]", "[redacted]", "/srv/kitchen/pantry"]
        assert not {"OTHER_API_KEY", "BOTHARNESS_API_KEY", "FROM_HOST"} & set(seen)
        assert "value-0123456" not in json.dumps(host.call("mcpServers"))
        assert not any(b"value-0123456" in file.read_bytes() for file in home.glob("botharness.db*"))

        host.call("mcpServerRemove", name="kitchen")
        assert host.call("mcpServers")["servers"] == []
        assert "value-0123456" not in (home / "secrets.json").read_text()
