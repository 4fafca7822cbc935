"""Hosts that a test can stop and start again, on the same Profile and port."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import apsw

from botharness.client import Client
from botharness.core.profile import Profile
from botharness.testing import running_host, wait_for

COMMAND = [sys.executable, "-m", "botharness"]


def bare_environment(**extra):
    """Leaves out the developer's own keys and Profile, fetches no model for recall, and asks no search engine."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ}
    return kept | {"BOTHARNESS_RECALL": "words", "BOTHARNESS_KEYLESS_SEARCH": "off"} | extra


class _Host(Client):
    def __init__(self, home, environment):
        super().__init__("http://127.0.0.1:0", "")
        self.home = home
        self.environment = dict(environment)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def port(self):
        return urlsplit(self.url).port

    def restart(self):
        self.stop()
        self.start()

    def http(self, verb, path, body=None, **headers):
        """A request with no token unless one is given. The response's content is in `.body`."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=15)) as connection:
            connection.request(verb, path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
            return response

    @contextmanager
    def events(self, **query):
        """Yields a list that fills with the stream's (name, data) pairs."""
        seen = []
        with self.stream(**query) as events:
            reader = threading.Thread(target=lambda: [seen.append(event) for event in events])
            reader.start()
            yield seen
        reader.join()

    def query(self, sql, *parameters):
        with closing(apsw.Connection(str(self.home / "botharness.db"), flags=apsw.SQLITE_OPEN_READONLY)) as db:
            return db.execute(sql, parameters).fetchall()


class HostThread(_Host):
    def __init__(self, home, environment, clock=None):
        super().__init__(home, environment)
        self.clock = clock
        self._running = ExitStack()

    def start(self):
        client = self._running.enter_context(
            running_host(self.home, self.environment, clock=self.clock, port=self.port)
        )
        self.url, self.token = client.url, client.token

    def stop(self):
        self._running.close()


class HostProcess(_Host):
    def start(self):
        command = [*COMMAND, "serve", "--home", self.home, "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=bare_environment(**self.environment), stdout=subprocess.DEVNULL)
        client = wait_for(self._find, seconds=30)
        self.url, self.token = client.url, client.token

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.wait(15)

    def kill(self):
        self.stop(signal.SIGKILL)
        # A child that was being started shares the lock until it runs its program, and so looks like the Host.
        wait_for(lambda: not Profile(self.home).host_url())

    def _find(self):
        assert self.process.poll() is None, "the Host exited"
        return Client.find(Profile(self.home))
