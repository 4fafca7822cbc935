"""A Host on a copy of a seeded Profile, the model that drives its Bots, and the meter."""

import itertools
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.testing import Gate, ScriptedModel, call, sleep, text, wait_for
from tests.hosts import HostProcess, bare_environment

PATIENCE = 60
ANSWER = "Two reviews and the release notes."


class Cost(NamedTuple):
    seconds: float
    #: Of the Host, in all its threads.
    cpu: float
    steps: int
    #: The longest that the event loop was held, and the most CPU time that it took in one go.
    stall: float
    stall_cpu: float


class ProbedHost(HostProcess):
    def start(self):
        command = [sys.executable, "-m", "benchmarks.width.probe", "serve", "--home", self.home, "--port", "0"]
        self.process = subprocess.Popen(
            command, env=bare_environment(**self.environment), stdout=subprocess.DEVNULL, cwd=Path(__file__).parents[2]
        )
        client = wait_for(self._find, seconds=PATIENCE)
        self.url = client.url

    def call(self, method, /, **args):
        self.token = Profile(self.home).token()  # Some calls change it.
        return super().call(method, **args)


def wait_until_quiet(host):
    """For the integrity check, which goes on after the start."""
    process, used = psutil.Process(host.process.pid), None
    while used != (used := process.cpu_times()[:2]):
        time.sleep(0.5)


class Stage:
    def __init__(self, host, model):
        self.host, self.model = host, model
        self.closing = ExitStack()
        self.slug = host.query("SELECT slug FROM bots WHERE display_name = 'Atlas'")[0][0]
        self.dm = f"dm-{self.slug}"
        #: Bots that are told to think do so until this opens.
        self.thought, self.thinkers = Gate(), 0
        self.numbers = itertools.count()
        self._cue, self._on_cue, self._on_result = "no cue", None, None
        model.script = self._answer

    def measure(self, action):
        """The stall counts what the action sets off too, such as a Turn."""
        self.settle()
        stop = self._start_meter()
        action()
        return self._with_aftermath(stop())

    def use(self, name, arguments, *, in_assignment=False):
        """Atlas calls a tool. Returns its result, and the cost from the model's answer to its next request."""
        if in_assignment:
            self.settle()
            begin = self.use("create_assignment", {"purpose": "Wait."})[0]
        meter, ending = [], []
        self.settle()
        self._on_cue = lambda: meter.append(self._start_meter()) or call(name, **arguments)
        self._on_result = lambda result: ending.extend((result, meter[0]()))
        self._cue = f"Cue {next(self.numbers)}."
        if in_assignment:
            session_id = begin.split('"sessionId":"')[1].partition('"')[0]
            self.host.call("assignmentSteer", slug=self.slug, sessionId=session_id, text=self._cue)
        else:
            self.host.call("channelSend", channelId=self.dm, body=self._cue)
        wait_for(lambda: meter, seconds=PATIENCE)
        self.settle()
        result, cost = ending or ("", meter[0]())  # The call ended the Turn.
        self._on_result = None
        if result.startswith('{"error"'):
            raise Refusal("tool-refused", result)
        return result, self._with_aftermath(cost)

    def settle(self):
        while self.host.call("activityOverview", limit=1)["total"] > self.thinkers:
            time.sleep(0.01)

    def _start_meter(self):
        self.host.call("probe")
        started = time.perf_counter()
        return lambda: Cost(time.perf_counter() - started, **self.host.call("probe"))

    def _with_aftermath(self, cost):
        self.settle()
        after = self.host.call("probe")
        return cost._replace(stall=max(cost.stall, after["stall"]), stall_cpu=max(cost.stall_cpu, after["stall_cpu"]))

    def _answer(self, request):
        self.model.requests.clear()
        if self._on_cue and self._cue in request.input and request.tools:
            answer, self._on_cue = self._on_cue(), None
            return answer
        if self._on_result and not self._on_cue and request.results and self._cue in request.text:
            self._on_result(request.results[0])
            self._on_result = None
        if request.is_assignment:
            return call("report_to_orchestrator", state="completed", summary="Done.")
        if "channel_send" not in request.tools:  # A Subagent, a summary or a test of the model.
            return text("Nothing of note.")
        if "Think." in request.input:
            return self.thought + sleep()
        if "Ask." in request.input:
            return call("bash", command="true", network=True)
        return text(ANSWER) if "Reply." in request.input else sleep()


@contextmanager
def staged(home, **environment):
    # The window is small, so that Atlas's history is compacted often and is about as long on both Profiles.
    with ScriptedModel() as model, ProbedHost(home, {"BOTHARNESS_CONTEXT_TOKENS": "32000"} | environment) as host:
        wait_until_quiet(host)
        stage = Stage(host, model)
        host.call("modelSet", provider="compatible", model="scripted", baseUrl=model.base_url, apiKey=model.API_KEY)
        with stage.closing:
            yield stage
            stage.thought.open()
