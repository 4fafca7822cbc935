"""A Bot knows what it runs on."""

import re

from botharness.testing import Chat, ScriptedModel, send
from tests.hosts import HostThread
from tests.im.fake import BOB
from tests.im.office import Office
from tests.im.slack.fake import FakeSlack
from tests.tools.mcp.support import KITCHEN, install


def told(model):
    return re.findall(r"You run on BotHarness.*", model.requests[-1].text)


def test_it_is_told_once_and_again_only_when_a_fact_changes(host, chat, model):
    model.script = lambda _: send("Yes.")
    chat.ask("One")
    chat.ask("Two")
    (first,) = told(model)
    assert "compatible:scripted" in first
    assert "turned on: Browser, Computer, MCP servers, chat apps." in first
    assert len(first.encode()) < 300

    host.call("handAccessSet", slug=chat.slug, hand="browser", access=True)
    install(chat, kitchen=KITCHEN)
    chat.ask("Three")
    assert "turned on: Computer, chat apps." in told(model)[1]


def test_the_model_is_that_of_its_plan_without_a_files_folders(home, model):
    with ScriptedModel(lambda _: send("Yes.")) as other, HostThread(home, model.environment) as host:
        chat = Chat(host)
        route = {"provider": "vllm", "model": "/srv/models/tiny.gguf", "baseUrl": other.base_url}
        host.call("modelPlanSet", slug=chat.slug, plan={"orchestrator": route}, expectedRevision=0)
        chat.ask("Which model are you?")
        assert "the model vllm:tiny.gguf." in told(other)[0]


def test_guests_hear_nothing_of_it(host, model):
    model.script = lambda _: send("Yes.")
    with FakeSlack() as slack:
        office = Office(host, slack)
        office.chat.ask("Hello")
        assert "chat apps" not in told(model)[-1]
        office.ask("Which model are you?", sender=BOB)
        assert "Which model are you?" in model.requests[-1].text
        assert told(model) == []
        office.chat.ask("And now?")
        assert len(told(model)) == 1
