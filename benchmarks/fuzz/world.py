"""A real Host, and all that its calls may be aimed at: fakes on loopback, and folders of the fuzzer's own."""

import json
import os
import socket
from contextlib import ExitStack

from botharness.core.background import in_background
from botharness.core.clock import SystemClock
from botharness.testing import ScriptedModel
from tests.data.commands import skill
from tests.data.marketplace.github import FakeGitHub
from tests.hosts import HostProcess
from tests.im.slack.fake import FakeSlack
from tests.support import lay_out
from tests.tools.mcp.support import KITCHEN
from tests.tools.web.site import Site

FILES = {"SOUL.md": "Takes notes.\n", "notes/a.md": "tea\nship it\n", "skills/notes/SKILL.md": skill("notes")}
_PAGE = "<title>Notes</title><p>tea</p><input aria-label=Name><input type=file><button>Go</button><a href=/page>On</a>"


class World(ExitStack):
    def __init__(self, folder, *, browser):
        super().__init__()
        self.folder = folder
        self.has_browser = browser

    def __enter__(self):
        self.model = self.enter_context(ScriptedModel())
        self.github = self.enter_context(FakeGitHub(self.folder / "github", SystemClock()))
        self.listing = self.github.add("fuzz/notes", FILES | {"README.md": "# Notes"})
        self.site = self.enter_context(in_background(Site().serving()))
        self.site.page("/page", _PAGE, "text/html")
        self.site.page("/search", {"results": [{"title": "Tea", "url": f"{self.site.url}/page", "content": "tea"}]})
        # Held and never listened on, so that connections to it are refused.
        closed = self.enter_context(socket.socket())
        closed.bind(("127.0.0.1", 0))
        self.closed = f"127.0.0.1:{closed.getsockname()[1]}"
        self.peer = lay_out(self.folder / "peer", FILES)
        environment = {"BOTHARNESS_CONTEXT_TOKENS": "4000000", "BOTHARNESS_CONTAINER_ENGINE": "absent"}
        environment |= self.github.environment | {"PYTHONPATH": os.environ["PYTHONPATH"]}
        environment |= {} if self.has_browser else {"BOTHARNESS_BROWSER": "absent"}
        self.host = self.enter_context(HostProcess(self.folder / "profile", environment))
        self.log = self.host.home / "logs/host.log"
        self.servers = {"kitchen": KITCHEN, "dead": {"command": "false"}, "away": {"url": f"http://{self.closed}/"}}
        self.host.call("mcpServersSave", config=json.dumps({"mcpServers": self.servers}))
        return self

    def slack(self):
        return self.enter_context(FakeSlack())
