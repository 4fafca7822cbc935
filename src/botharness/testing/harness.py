"""A real Host in the test's own process, and a Human to talk to its Bots."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from botharness.app.host import HostConfig, run_host
from botharness.client import Client
from botharness.core.background import in_background
from botharness.core.clock import Clock, SystemClock
from botharness.core.profile import Profile

T = TypeVar("T")


class Caller(Protocol):
    def call(self, method: str, /, **args: object) -> Any: ...


@contextmanager
def running_host(
    home: Path, environment: Mapping[str, str], *, clock: Clock | None = None, port: int = 0
) -> Iterator[Client]:
    """The Host sees only the `environment` given here. Unless that says otherwise, it fetches no model for recall and
    asks no public search engine.
    """
    environment = {"BOTHARNESS_RECALL": "words", "BOTHARNESS_KEYLESS_SEARCH": "off", **environment}
    config = HostConfig(profile=Profile(home), port=port, environment=environment, clock=clock or SystemClock())
    with in_background(run_host(config)) as url:
        yield Client(url, config.profile.token())


def wait_for(condition: Callable[[], T | None], *, seconds: float = 15) -> T:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(0.005)
    raise AssertionError(f"Still not true after {seconds} s.")


class Chat:
    """Creates a Bot, and is the Human in its DM."""

    def __init__(self, host: Caller, name: str = "Atlas", **fields: object) -> None:
        bot = host.call("create", displayName=name, **fields)["bot"]
        self.host = host
        self.slug: str = bot["slug"]
        self.memory = Path(bot["memoryDir"])
        self.channel_id: str = host.call("channelDm", slug=self.slug)["channel"]["id"]

    def say(self, body: str, **args: object) -> Any:
        return self.host.call("channelSend", channelId=self.channel_id, body=body, **args)["message"]

    def ask(self, body: str, **args: object) -> list[str]:
        """Says something, waits until the Bot is idle, and returns what it said meanwhile."""
        revision = self.say(body, **args)["revision"]
        self.wait_until_idle()
        return [message["body"] for message in self.messages("bot") if message["revision"] > revision]

    def messages(self, author: str | None = None) -> list[Any]:
        page = self.host.call("channelTimeline", channelId=self.channel_id, limit=200)["page"]
        entries: list[Any] = page["entries"]
        while page["hasOlder"]:
            page = self.host.call("channelTimeline", channelId=self.channel_id, cursor=page["olderCursor"])["page"]
            entries = page["entries"] + entries
        return [message for message in entries if author in (None, message["author"]["kind"])]

    def replies(self) -> list[str]:
        return [message["body"] for message in self.messages("bot")]

    def wait_for_reply(self, body: str) -> None:
        wait_for(lambda: body in self.replies())

    def state(self) -> str:
        return str(self.host.call("get", slug=self.slug)["bot"]["aggregateState"])

    def wait_until_idle(self) -> None:
        wait_for(lambda: self.state() == "idle")

    def grant(self, folder: Path, *, read_only: bool = False) -> str:
        """Creates the folder if need be, and returns the Grant's id."""
        folder.mkdir(parents=True, exist_ok=True)
        return str(self.host.call("grantCreate", slug=self.slug, path=str(folder), readOnly=read_only)["grant"]["id"])
