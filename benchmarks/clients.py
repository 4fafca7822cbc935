"""Times the command line, the Python client and `/v1`: `uv run python -m benchmarks.clients`."""

import json
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.kit import (
    ms,
    scratch,
    table,
    timed,
)
from botharness.testing import Chat, ScriptedModel, running_host, send

RUNS = 11


def milliseconds(action):
    return ms(timed(action, RUNS).median)


def python(*words):
    return subprocess.check_output([sys.executable, *map(str, words)])


def measure(host, home):
    chat, opener = Chat(host), build_opener(ProxyHandler({}))

    def complete(history):
        body = json.dumps({"model": chat.slug, "messages": [*history, {"role": "user", "content": "Hello"}]}).encode()
        request = Request(f"{host.url}/v1/chat/completions", body, {"Authorization": f"Bearer {host.token}"})
        with opener.open(request) as response:
            assert json.load(response)["choices"][0]["message"]["content"] == "Hi"

    def command(*words):
        return milliseconds(lambda: python("-m", "botharness", "--home", home, *words))

    yield "Python, doing nothing", milliseconds(lambda: python("-c", ""))
    yield "`botharness --help`", command("--help")
    yield "`botharness bot list`, 1 Bot", command("bot", "list")
    yield "A call of the Python client", milliseconds(host.api.list)
    yield "`/v1/chat/completions`, with a model that answers at once", milliseconds(lambda: complete([]))
    history = [{"role": role, "content": "word " * 200} for role in ("user", "assistant")] * 500
    yield "The same, with a history of 1,000 messages (1 MB)", milliseconds(lambda: complete(history))
    for number in range(199):
        host.api.create(displayName=f"Bot {number}")
    yield "`botharness bot list`, 200 Bots", command("bot", "list")


if __name__ == "__main__":
    with (
        scratch() as home,
        ScriptedModel(lambda _: send("Hi")) as model,
        running_host(home, model.environment) as host,
    ):
        table(["What", f"Median of {RUNS}"], measure(host, home))
