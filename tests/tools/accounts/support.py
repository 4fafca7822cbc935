import re

from botharness.testing import sleep, wait_for
from tests.support import decide
from tests.tools.web.calling import run


def ids_in(result):
    return re.findall(r"(?m)^id: (.+)$", result)


def allowed(chat, model, name, /, **arguments):
    """Calls a tool and allows it. Returns what the card asked, and what the Bot then heard."""
    assert "pending" in run(chat, model, name, **arguments)
    return answer(chat, model)


def answer(chat, model, outcome="allowed-once"):
    seen = len(model.requests)
    model.play(sleep())
    approval = decide(chat, outcome)
    heard = wait_for(lambda: model.requests[seen:])[0].input
    chat.wait_until_idle()
    return approval, heard
