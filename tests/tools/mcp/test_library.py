import json
import re
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, ProxyHandler, build_opener

import mcp_types as types
import pytest

from botharness.core.errors import Refusal
from botharness.tools.mcp import results
from tests.tools.mcp.support import LIBRARY, install, over_http
from tests.tools.web.calling import error_of, run


class Staying(HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


def visit(url, *handlers):
    with build_opener(ProxyHandler({}), *handlers).open(url) as response:
        return response.read().decode()


@pytest.fixture(scope="module")
def origin():
    with over_http(LIBRARY) as origin:
        yield origin


def test_trusted_read_only_tools_bring_data_files_and_resources_without_a_card(chat, model, host, home):
    install(chat, library=LIBRARY)
    assert "pending" in run(chat, model, "mcp__library__card")
    host.call("mcpServerTrust", name="library", readOnly=True)
    assert "pending" in run(chat, model, "mcp__library__renew")

    summary, file, data = run(chat, model, "mcp__library__loans").splitlines()
    assert (summary, json.loads(data)) == ("Found 1 loan.", {"loans": ["QB-204"]})
    path = Path(re.fullmatch(r"\[File, saved as (.*)\]", file)[1])
    assert (path.name, path.read_bytes()) == ("slip.pdf", b"\0due Friday")
    assert path.resolve().is_relative_to(home.resolve())
    assert "slip.pdf" in run(chat, model, "read", path=str(path.parent))

    listing = run(chat, model, "mcp__library__read_resource")
    assert listing == "library://hours (hours) Opening hours\nlibrary://books/{number} (book)"
    assert run(chat, model, "mcp__library__read_resource", uri="library://books/7").endswith("Book 7")
    assert error_of(run(chat, model, "mcp__library__read_resource", uri="library://none")) == "mcp-tool-error"

    install(chat, library=LIBRARY | {"env": {"BRANCH": "east"}})
    assert not host.call("mcpServers")["servers"][0]["trustsReadOnly"]


@pytest.mark.parametrize(
    ("texts", "structure", "added"),
    [
        (['{\n "b": 1, "a": 2}'], {"a": 2, "b": 1}, False),
        (["3"], {"result": 3}, False),
        (["3"], {"content": "3"}, False),
        (["a", "b"], {"result": ["a", "b"]}, False),
        (["3"], {"count": 3, "names": ["a"]}, True),
        ([], {"result": []}, True),
    ],
)
def test_structured_content_is_shown_unless_the_text_repeats_it(texts, structure, added):
    lines = results.shown([types.TextContent(text=text) for text in texts], structure, None).text
    assert lines == "\n".join(texts + [json.dumps(structure, separators=(",", ":"))] * added)


def test_a_sign_in_is_refreshed_survives_a_restart_and_says_when_it_has_ended(chat, model, host, home, origin):
    install(chat, library={"url": f"{origin}/mcp"})
    host.call("mcpServerTrust", name="library", readOnly=True)
    assert "Sign in" in run(chat, model, "mcp__library__card")

    assert visit(host.call("mcpServerSignIn", name="library")["url"]).startswith("Signed in to library.")
    (server,) = host.call("mcpServers")["servers"]
    assert (server["signIn"], server.get("problem")) == ("done", None)
    assert run(chat, model, "mcp__library__card") == "Holder of ['[redacted]']"

    host.restart()
    assert visit(f"{origin}/expire/access") == "1"
    assert run(chat, model, "mcp__library__card") == "Holder of ['[redacted]']"
    assert not any(re.search(rb"(access|refresh)-\w{64}", file.read_bytes()) for file in home.glob("botharness.db*"))

    assert (visit(f"{origin}/expire/access"), visit(f"{origin}/expire/refresh")) == ("1", "1")
    assert "Sign in" in run(chat, model, "mcp__library__card")
    host.call("mcpServerRemove", name="library")
    assert "mcp:" not in (home / "secrets.json").read_text()


def test_a_browser_that_cannot_reach_the_host_pastes_its_address_and_signing_out_revokes(chat, host, home, origin):
    install(chat, library={"url": f"{origin}/mcp"})
    with pytest.raises(HTTPError) as redirect:
        visit(host.call("mcpServerSignIn", name="library")["url"], Staying)
    address = redirect.value.headers["Location"]
    with pytest.raises(Refusal, match="no sign-in"):
        host.call("mcpServerSignInFinish", address=address.replace("state=", "state=x"))
    host.call("mcpServerSignInFinish", address=f" {address}\n")
    assert "loans" in host.call("mcpServerTest", name="library")["tools"]

    host.call("mcpServerSignOut", name="library")
    assert visit(f"{origin}/expire/refresh") == "0"
    assert "access-" not in (home / "secrets.json").read_text()
    assert host.call("mcpServers")["servers"][0]["signIn"] == "possible"
