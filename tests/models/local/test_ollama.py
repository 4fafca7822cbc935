"""Against a real Ollama, with its default settings."""

import os
import shutil
import socket
import subprocess
from contextlib import closing

import pytest

from botharness.models.interface import Route, UserMessage
from botharness.models.providers import PROVIDERS
from botharness.testing import wait_for

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="needs ollama")


@pytest.fixture
def ollama(gguf, tmp_path):
    """The address of a server of our own, which has one model, `tiny`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "OLLAMA_NO_CLOUD": "1"}
    environment["OLLAMA_HOST"] = f"127.0.0.1:{address[1]}"
    options = {"env": environment, "cwd": tmp_path, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (tmp_path / "Modelfile").write_text(f"FROM {gguf}\nPARAMETER num_predict 2\nPARAMETER num_thread 1\n")

    def listens():
        with closing(socket.socket()) as probe:
            return probe.connect_ex(address) == 0

    with subprocess.Popen(["ollama", "serve"], **options) as server:
        try:
            wait_for(listens, seconds=60)
            subprocess.run(["ollama", "create", "tiny"], check=True, **options)
            yield f"http://{environment['OLLAMA_HOST']}/v1"
        finally:
            server.terminate()


def test_it_gets_the_window_that_the_model_has_and_no_effort_that_it_refuses(asker, ollama):
    ask = asker(BOTHARNESS_MODEL="ollama:tiny", OLLAMA_BASE_URL=ollama)
    reply = ask(
        UserMessage("Say hello."), route=Route("ollama", "tiny", ask.models.fixed_route.base_url, "low"), tools=()
    )
    assert (reply.author, bool(reply.text), ask.window() > 4096) == ("ollama:tiny", True, True)
    assert ask.run(ask.models.offered_by(PROVIDERS["ollama"], ollama, None)).result() == ["tiny:latest"]
