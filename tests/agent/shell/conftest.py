"""A Host on a chosen sandbox, with a home folder of the test's own, and a Bot that does as the test says."""

import os
import subprocess
import sys

import psutil
import pytest

from botharness.testing import Chat, call, send, sleep, wait_for
from tests.hosts import HostThread
from tests.support import approvals, decide

LINUX_SANDBOXES = ["bubblewrap", "landlock"]


def pytest_generate_tests(metafunc):
    """A test that asks for `confined` runs under each sandbox, and one that asks for `anywhere` also with none."""
    real = LINUX_SANDBOXES if sys.platform == "linux" else ["seatbelt"]
    for fixture, names in (("confined", real), ("anywhere", [*real, "none"])):
        if fixture in metafunc.fixturenames:
            metafunc.parametrize("sandbox", names)


@pytest.fixture
def confined(sandbox):
    pass


@pytest.fixture
def anywhere(sandbox):
    pass


@pytest.fixture
def sandbox():
    return LINUX_SANDBOXES[0] if sys.platform == "linux" else "seatbelt"


@pytest.fixture
def user_home(tmp_path):
    (tmp_path / "user").mkdir()
    return tmp_path / "user"


@pytest.fixture
def environment(model, sandbox, user_home):
    path = f"{user_home}/.cargo/bin:{user_home}/private-bin:/usr/bin:/bin"
    return {**model.environment, "BOTHARNESS_SANDBOX": sandbox, "HOME": str(user_home), "PATH": path}


@pytest.fixture
def host(home, environment, clock):
    with HostThread(home, environment, clock) as host:
        yield host


@pytest.fixture
def bot(host, model, sandbox):
    return Bot(host, model, sandbox)


class Bot(Chat):
    def __init__(self, host, model, sandbox):
        super().__init__(host)
        self.model, self.sandbox = model, sandbox

    def begin(self, name, /, **arguments):
        """With no sandbox every command asks, so this answers."""
        if (status := self.host.call("sandboxStatus"))["name"] != self.sandbox:
            pytest.skip(f"{self.sandbox} does not work here: {status['problems']}")
        self.heard = []
        first = [call(name, **arguments)]

        def script(request):
            if first:
                return first.pop()
            self.heard += [*request.results, request.input]
            return send("Done") if request.results or not request.input else send("Noted")

        self.model.script = script
        cards = len(self.cards())
        self.say("go")
        if self.sandbox == "none":
            wait_for(lambda: len(self.cards()) > cards)
            self.decide()

    def use(self, name, /, **arguments):
        self.begin(name, **arguments)
        if self.sandbox == "none":
            return self.hears("The Human allowed it")
        self.wait_until_idle()
        return self.heard[0]

    def bash(self, command, **arguments):
        return self.use("bash", command=command, **arguments)

    def hears(self, words):
        heard = wait_for(lambda: next((each for each in self.heard if words in each), None))
        self.wait_until_idle()
        return heard

    def cards(self):
        return approvals(self)

    def decide(self, outcome="allowed-once"):
        decide(self, outcome)

    def assign(self, *steps, **arguments):
        """Starts an Assignment that takes these steps, and returns the list that its results fill."""
        results, steps = [], [*steps, call("report_to_orchestrator", state="completed", summary="ok")]
        orders = [call("create_assignment", purpose="work", **arguments) + send("On it")]

        def script(request):
            if not request.is_assignment:
                return orders.pop() if orders else send("Reported") if "assignment-report" in request.input else sleep()
            results.extend(request.results)
            return steps.pop(0)

        self.model.script = script
        self.say("go")
        return results


@pytest.fixture
def project(tmp_path):
    """A repository of the Human's."""
    folder = tmp_path / "我的 project"
    folder.mkdir()
    git(folder, "init", "-q")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")
    return folder


@pytest.fixture
def writable(bot, project):
    """The project, granted."""
    bot.grant(project)
    return project


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Human", "-c", "user.email=h@example.invalid", "-C", folder, *arguments]
    environment = {"PATH": os.environ["PATH"], "GIT_ALLOW_PROTOCOL": "file"}
    return subprocess.run(command, check=True, capture_output=True, text=True, env=environment).stdout


def sleepers(mark):
    """The processes below this one, or orphaned from it, that were started as `sleep MARK`."""
    return [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", mark]]
