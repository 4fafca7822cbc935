"""A real Temporal server and real worker processes, all on loopback."""

import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager

from botharness.testing import wait_for
from tests.hosts import COMMAND, bare_environment
from tests.support import readable


def free_port():
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        return listener.getsockname()[1]


@contextmanager
def temporal_server(folder):
    """Yields its address. It has no UI or telemetry, keeps nothing, and reads none of the developer's settings."""
    port = free_port()
    command = [shutil.which("temporal"), "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
    command += ["--namespace", "aside", "--namespace", "guarded", "--namespace", "crowded"]
    command += ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
    environment = {"HOME": str(folder), "TEMPORAL_VERSION_CHECK_DISABLED": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout.readline().startswith(b"Temporal"), "the server did not start"
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()


class WorkerProcess:
    def __init__(self, address, name, home, *options, **environment):
        self.name = name
        self.command = [*COMMAND, "worker", "--address", address, "--name", name, "--home", home, *options]
        self.environment = bare_environment(**environment)

    def __enter__(self):
        self.process = subprocess.Popen(self.command, env=self.environment, stdout=subprocess.PIPE)
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)

    def wait_until_ready(self):
        assert readable([self.process.stdout], 60), "the worker is silent"
        assert b"serves" in self.process.stdout.readline()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.communicate(timeout=30)
        return self.process.returncode

    def refusal(self):
        done = subprocess.run(self.command, env=self.environment, capture_output=True, text=True, timeout=60)
        assert done.returncode == 1, done
        return done.stderr


def listed(host):
    return {worker["name"]: worker for worker in host.call("workers")["workers"]}


def connect(host, address, *names, **settings):
    host.call("workerServerSet", address=address, **settings)
    wait_for(lambda: all("description" in listed(host).get(name, {}) for name in names), seconds=60)
