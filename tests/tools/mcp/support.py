import json
import sys
from pathlib import Path

import psutil

from botharness.testing import wait_for
from tests.support import decide
from tests.tools.web.calling import run

KITCHEN = {"command": sys.executable, "args": [str(Path(__file__).with_name("kitchen.py"))]}


def install(chat, **servers):
    chat.host.call("mcpServersSave", config=json.dumps({"mcpServers": servers}))
    for name in servers:
        chat.host.call("mcpServerEnable", slug=chat.slug, name=name, enabled=True)


def declared(model, name):
    """A tool as the latest request declares it."""
    return next(tool["function"] for tool in model.requests[-1].body["tools"] if tool["function"]["name"] == name)


def allow(chat, model, name, /, **arguments):
    """Calls a tool, always allows it on the card, and returns the mail that brings the result."""
    assert "pending" in run(chat, model, name, **arguments)
    seen = len(model.requests)
    decide(chat, "allowed-always-all")
    mail = wait_for(lambda: model.requests[seen:])[0].input
    chat.wait_until_idle()
    return mail


def wait_until_gone(*pids):
    def is_gone(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(is_gone, pids)))
