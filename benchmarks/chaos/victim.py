"""A `botharness serve` that may be killed at any moment, and a client that keeps trying until it is back."""

import subprocess
import threading
from collections import Counter
from contextlib import contextmanager

from botharness.client import Client
from botharness.core.errors import Refusal
from botharness.testing import wait_for
from tests.hosts import COMMAND, HostProcess, bare_environment

#: What the database shows of a Host that was killed in the middle of something.
IN_FLIGHT = {
    "an Orchestrator's Turn": "SELECT 1 FROM sessions WHERE state = 'running' AND role = 'orchestrator'",
    "an Assignment's Turn": "SELECT 1 FROM sessions WHERE state = 'running' AND role = 'assignment'",
    "a tool with an outside effect": """
        SELECT 1 FROM sessions s WHERE state = 'running' AND 'CallStarted' =
            (SELECT kind FROM session_events WHERE session_id = s.id ORDER BY seq DESC LIMIT 1)""",
    "an Orchestrator's approved call": "SELECT 1 FROM decisions WHERE state IN ('allowed', 'started')",
    "a send to a chat app": "SELECT 1 FROM im_intents WHERE state = 'started'",
    "an email on its way": "SELECT 1 FROM mail_sends WHERE state IN ('pending', 'started')",
}
_MOST_ATTEMPTS = 50


class Victim(HostProcess):
    """Each life takes a new port, and clients stay away between lives, when the old one may be anybody's."""

    def __init__(self, home, environment):
        super().__init__(home, environment)
        self.retries = Counter()
        self._up = threading.Event()
        self._is_retired = False

    def spawn(self):
        command = [*COMMAND, "serve", "--home", self.home, "--port", "0"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, env=bare_environment(**self.environment), **quiet)

    def start(self):
        self.spawn()
        client = wait_for(self._find, seconds=60)
        self.url, self.token = client.url, client.token
        self._up.set()

    def kill(self):
        assert self.process.poll() is None, "The Host exited by itself."
        self._up.clear()
        super().kill()

    def retire(self):
        """Whoever waits for the next life then fails."""
        self._is_retired = True
        self._up.set()
        super().kill()

    def in_flight(self):
        """A reader neither checkpoints nor repairs, so the next Host finds the files as the kill left them."""
        found = self.query("SELECT " + ", ".join(f"EXISTS ({sql})" for sql in IN_FLIGHT.values()))[0]
        return [name for name, is_found in zip(IN_FLIGHT, found, strict=True) if is_found]

    def once_up(self):
        self._up.wait()
        assert not self._is_retired
        return Client(self.url, self.token)

    def attempt(self, method, /, **args):
        """None if the Host went away before it answered, whether or not it had done what was asked."""
        with _unless_killed():
            return self.once_up().call(method, **args)
        self.retries[method] += 1
        return None

    def call(self, method, /, **args):
        """For what is safe to repeat."""
        for _ in range(_MOST_ATTEMPTS):
            if (value := self.attempt(method, **args)) is not None:
                return value
        raise AssertionError(f"{method} was never answered.")

    def messages_after(self, channel_id, revision):
        """From the stream, until this life ends."""
        with _unless_killed(), self.once_up().stream(channelId=channel_id, after=revision) as events:
            yield from (data["message"] for name, data in events if name == "channel/message")


@contextmanager
def _unless_killed():
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "host-unreachable":
            raise
