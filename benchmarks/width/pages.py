"""Each page of the web app in Chromium, and the routes that are not bridge methods."""

import base64
import json
import random
import re
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from botharness.core.errors import Refusal

_FEATURES = Path(__file__).parents[2] / "web" / "src"
#: Counts the calls under way, and notes when the page last changed or had an answer.
_WATCH = """
    localStorage.setItem("botharness.setupSkipped", "true");
    window.calls = 0;
    const real = fetch;
    window.fetch = (url, ...rest) => {
      if (String(url).includes("/stream")) return real(url, ...rest);
      calls++;
      return real(url, ...rest).finally(() => { calls--; window.answered = performance.now(); });
    };"""
_QUIET_SECONDS = 0.4
_SETTLED = f"!calls && performance.now() - window.answered > {_QUIET_SECONDS * 1000}"


def declared():
    """As `clients.declared`. Named pages and the sections of Settings are read from each feature's declaration."""
    source = "".join(path.read_text() for path in sorted(_FEATURES.glob("**/feature.ts*")))
    addresses = {
        "DM": "dm/{0.slug}",
        "Group": "channel/{0.channel_id}",
        "Group, at an old message": "channel/{0.channel_id}?message={0.message_id}",
        "Session": "dm/{0.slug}?session={0.orchestrator}",
        **{name: name for name in re.findall(r'name: "(\w+)",[^}]*?Page:', source)},
    }
    for name, address in addresses.items():
        yield "page", name, partial(_page, address)
    yield "page", "Settings, each section in turn", _settings
    for name, request in _ROUTES.items():
        yield "route", name, partial(_route, request)


@contextmanager
def _tab(samples):
    if not hasattr(samples, "chromium"):
        from playwright.sync_api import sync_playwright

        tools = samples.stage.closing.enter_context(sync_playwright())
        samples.chromium = tools.chromium.launch(executable_path=shutil.which("chromium")).new_context(bypass_csp=True)
        samples.chromium.add_init_script(_WATCH)
        samples.chromium.set_default_timeout(120_000)
        with samples.chromium.new_page() as page:
            page.goto(samples.host.login_url())
    with samples.chromium.new_page() as page:
        yield page


def _page(address, samples):
    """From the address until the last of its calls is answered."""
    url = f"{samples.host.url}/#/{address.format(samples)}"
    with _tab(samples) as page:
        cost = samples.stage.measure(lambda: (page.goto(url), page.wait_for_function(_SETTLED, polling=50)))
        return cost._replace(seconds=page.evaluate("answered") / 1000)


def _settings(samples):
    def walk():
        page.get_by_role("button", name="Settings", exact=True).click()
        sections = page.get_by_role("navigation", name="Settings").get_by_role("button")
        sections.first.wait_for()
        for section in sections.all():
            section.click()
            page.wait_for_function("!calls && !document.querySelector('.settings [role=status] svg')", polling=10)

    with _tab(samples) as page:
        page.goto(f"{samples.host.url}/#/dm/{samples.slug}")
        page.wait_for_function(_SETTLED, polling=50)
        return samples.stage.measure(walk)


def _completion(samples, content):
    body = {"model": samples.slug, "messages": [{"role": "user", "content": content}]}
    return "POST", "/v1/chat/completions", json.dumps(body).encode()


def _with_file(samples):
    file = {"filename": "data.bin", "file_data": base64.b64encode(random.randbytes(22_000_000)).decode()}
    return _completion(samples, [{"type": "text", "text": "Reply."}, {"type": "file", "file": file}])


_ROUTES = {
    "openapi.json": lambda _: ("GET", "/api/botharness/openapi.json"),
    "/v1/models": lambda _: ("GET", "/v1/models"),
    "/v1/chat/completions": lambda s: _completion(s, "Reply."),
    "/v1/chat/completions, with a file of 22 MB": _with_file,
    "attachment/upload, 22 MB": lambda _: ("POST", "/api/botharness/attachment/upload?name=a", bytes(22_000_000)),
    "/hooks": lambda s: ("POST", s.call("webhookCreate", slug=s.slug)["path"], b"Built."),
}


def _route(request, samples):
    def ask():
        if (response := samples.host.http(*parts, Authorization=f"Bearer {samples.host.token}")).status >= 300:
            raise Refusal("route-refused", response.body.decode())

    parts = request(samples)
    return samples.stage.measure(ask)
