"""Against each vendor whose key is in the environment. It spends money, so it runs only when this file is named.

`LIVE_<PROVIDER>_MODEL` chooses another model than the provider's default.
"""

import os

import pytest

from botharness.models.providers import PROVIDERS
from botharness.testing import Chat, wait_for
from tests.bots.plans.routes import give_plan
from tests.hosts import HostThread

pytestmark = pytest.mark.timeout(600)

WITH_KEYS = [
    each.id
    for each in PROVIDERS.values()
    if each.kind == "hosted"
    and any(os.environ.get(name or "") for name in (each.key_variable, each.other_key_variable))
]


@pytest.fixture(params=WITH_KEYS)
def provider(request):
    return PROVIDERS[request.param]


@pytest.fixture
def model_name(provider):
    return os.environ.get(f"LIVE_{provider.id.upper()}_MODEL", provider.default_model)


@pytest.fixture
def host(home, provider, model_name):
    with HostThread(home, os.environ | {"BOTHARNESS_MODEL": f"{provider.id}:{model_name}"}) as host:
        host.call("defaultSpendCapSet", dollars=1)
        yield host


def answer_to(chat, text):
    before = len(chat.replies())
    chat.say(text)
    wait_for(lambda: chat.messages("system") or (chat.replies()[before:] and chat.state() == "idle"), seconds=240)
    assert chat.messages("system") == []
    return " ".join(chat.replies()[before:])


def test_a_conversation_with_tools_goes_on_through_a_restart_and_is_counted(host, chat):
    (chat.memory / "door.txt").write_text("The door code is 48213.")
    assert "48213" in answer_to(chat, "Read door.txt and tell me the door code.")
    host.restart()
    assert "31284" in answer_to(chat, "Write those five digits in reverse order, with nothing between them.")
    totals = host.call("profileUsage", slug=chat.slug)["usage"]["totals"]
    assert min(totals["input"], totals["output"]) > 0


def test_every_effort_that_is_offered_is_accepted(host, provider, model_name):
    for effort in provider.efforts:
        chat = Chat(host, f"Effort {effort}")
        route = {"provider": provider.id, "model": model_name, "effort": effort}
        give_plan(chat, route)
        assert "42" in answer_to(chat, "What is 6 times 7? Answer in digits."), effort


def test_a_wrong_key_is_named_as_the_cause(home, provider, model_name):
    wrong = {"BOTHARNESS_MODEL": f"{provider.id}:{model_name}", provider.key_variable: "not-a-real-key-0123456789"}
    with HostThread(home, os.environ | wrong) as host:
        chat = Chat(host)
        chat.say("Hello")
        (row,) = wait_for(lambda: chat.messages("system"), seconds=120)
    assert row["card"]["code"] == "model-auth"
