"""Run by the Python of a plain install of the wheel, outside the checkout: is all that a user needs in it?"""

import subprocess
import sys
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from botharness.client import Client
from botharness.core.profile import Profile
from botharness.testing import Chat, ScriptedModel, call, send, wait_for

assert Path(str(files("botharness"))).is_relative_to(sys.prefix)
assert (files("botharness") / "app/setup/docs/README.md").is_file()
for on_first_use in (
    *("botharness.models.vendors.model", "botharness.tools.mcp.sdk", "chardet", "office_oxide"),
    *(f"botharness.engine.files.converters.{name}" for name in ("old_office", "pdf", "pictures", "rtf", "workbooks")),
    *(f"pydantic_ai.models.{vendor}" for vendor in ("anthropic", "google", "openai")),
):
    import_module(on_first_use)

home = Path("profile").absolute()
command = [Path(sys.prefix, "bin/botharness"), "serve", "--home", home, "--port", "0"]
with ScriptedModel() as model, subprocess.Popen(command, env={"PATH": "/usr/bin:/bin", **model.environment}) as serving:
    try:
        host = wait_for(lambda: Client.find(Profile(home)), seconds=60)
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with browser.open(host.url + host.call("loginLink")["path"]) as page:
            assert b"<script" in page.read()
        chat = Chat(host)
        model.play(call("write", path="tea.md", content="oolong"), call("grep", pattern="oolong"), send("Noted."))
        assert chat.ask("I like oolong.") == ["Noted."]
        assert "tea.md" in model.requests[-1].results[-1]
    finally:
        serving.terminate()
assert serving.returncode == 0
print("The installed wheel serves the web app, and a Bot answers.")
