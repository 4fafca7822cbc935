"""Counts the cards that jobs which need the network take: `uv run python -m benchmarks.tasks.interruptions`.

A script takes the steps that a capable model would, so the count is the Host's own. The sandbox and the programs are
real, and the sites are on loopback. The person allows each site that a card names, for good.
"""

import io
import zipfile
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.kit import scratch, table
from botharness.core.background import in_background
from botharness.testing import Chat, ScriptedModel, call, running_host, send, sleep, wait_for
from tests.support import approvals, decide
from tests.tools.web.site import Site


class Count(NamedTuple):
    job: str
    #: Whether the last step showed what the job was to achieve.
    done: bool
    cards: int
    most: int


class Person:
    def __init__(self, host, model):
        self.chat, self._model = Chat(host), model

    def asks(self, message, *steps):
        """Returns what the Bot learned from its last step, and the number of cards."""
        steps, last, before = list(steps), [], len(approvals(self.chat))

        def script(request):
            news = "\n".join(request.results) or request.input
            if '"status":"pending"' in news:
                return sleep()
            if steps:
                return steps.pop(0)
            last.append(news)
            return send("Done.")

        def cards():
            return len(approvals(self.chat)) - before

        self._model.script, answered = script, 0
        self.chat.say(message)
        while wait_for(lambda: last or cards() > answered, seconds=120) is True:  # noqa: B023 (called at once)
            decide(self.chat, "allowed-always-all")
            answered += 1
        self.chat.wait_until_idle()
        return last[0], cards()


def wheel(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(f"{name}.py", "HEIGHT = 4\n")
        archive.writestr(f"{name}-1.0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        archive.writestr(f"{name}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{name}-1.0.dist-info/RECORD", "")
    return content.getvalue()


def fix_a_test(person, folder, index, files, package):
    """As on PyPI, the index and the files are two sites."""
    link = files.page(f"/{package}-1.0-py3-none-any.whl", wheel(package), "application/zip")
    index.page(f"/simple/{package}/", f'<a href="{link}">{link.rpartition("/")[2]}</a>', "text/html")
    (folder / "check.py").write_text(f"import {package}\nassert {package}.HEIGHT == 3\nprint('1 passed')\n")
    test = call("bash", command="PYTHONPATH=vendor python3 check.py", workdir=str(folder))
    # Without no_proxy, a site on the Host's loopback is reached as any other is.
    install = f"unset no_proxy NO_PROXY; pip install -q --disable-pip-version-check -t vendor -i {index.url}/simple"
    said, cards = person.asks(
        "The test fails. Please fix it.",
        test,
        call("bash", command=f"{install} {package}", workdir=str(folder)),
        call("read", path=str(folder / "check.py")),
        call("edit", path=str(folder / "check.py"), old="== 3", new="== 4"),
        test,
    )
    return "1 passed" in said, cards


def compare_pages(person, sites):
    urls = [site.page("/price", f"It costs {number} euros.") for number, site in enumerate(sites)]
    first, *others = (call("web_fetch", url=url) for url in urls)
    said, cards = person.asks(f"Which is cheapest: {urls[0]}, {urls[1]} or {urls[2]}?", sum(others, first))
    return said.count("It costs") == len(urls), cards


def check_a_server(person, folder):
    (folder / "index.html").write_text("Welcome")
    said, cards = person.asks(
        "Start the dev server and check that it works.",
        call("job_start", command="python3 -m http.server -b 127.0.0.1 8123", port=8123, workdir=str(folder)),
        call("bash", command="until curl -s localhost:8123; do sleep .05; done"),
    )
    return "Welcome" in said, cards


def counts(root):
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel())
        environment = model.environment | {"PATH": "/usr/bin:/bin", "HOME": str(root / "user")}
        host = stack.enter_context(running_host(root / "profile", environment))
        index, files, *shops = sites = [stack.enter_context(in_background(Site().serving())) for _ in range(5)]
        host.call("webPrivateHostsSet", hosts=[site.address for site in sites])
        person, folder = Person(host, model), root / "project"
        person.chat.grant(folder)
        yield Count("Fix a test that needs a package", *fix_a_test(person, folder, index, files, "tides"), most=2)
        yield Count("The same, with another package", *fix_a_test(person, folder, index, files, "waves"), most=0)
        yield Count("Compare three typed URLs", *compare_pages(person, shops), most=0)
        yield Count("Start and check a dev server", *check_a_server(person, folder), most=0)


if __name__ == "__main__":
    with scratch() as root:
        table(["Job", "Done", "Cards", "Target"], counts(root))
