import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

from botharness.testing import wait_for
from tests.support import decide
from tests.tools.web.calling import run

KITCHEN = {"command": sys.executable, "args": [str(Path(__file__).with_name("kitchen.py"))]}
LIBRARY = {"command": sys.executable, "args": [str(Path(__file__).with_name("library.py"))]}


@contextmanager
def over_http(server):
    """Yields its origin."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [server["command"], *server["args"], str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                process.kill()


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
