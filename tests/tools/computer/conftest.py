import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hosts import HostThread
from tests.tools.computer.operating import Operator


@pytest.fixture(autouse=True)
def programs():
    for name in ("Xvfb", "openbox", "xterm", "tesseract", "bwrap"):
        if not shutil.which(name):
            pytest.skip(f"{name} is not on PATH")


@pytest.fixture
def bot(host, model):
    return Operator(host, model)


@pytest.fixture
def screen():
    """The name of a real X display, as a Host on a workstation has."""
    # At this size the Bot's picture is smaller than the screen.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        # It runs the startup command once it manages the screen.
        command = ["openbox", "--startup", "echo up"]
        with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}, stdout=subprocess.PIPE) as manager:
            manager.stdout.readline()
            yield display
            manager.terminate()
        server.terminate()


@pytest.fixture
def engine(tmp_path):
    """The folder of a stand-in for Docker or Podman."""
    (folder := tmp_path / "engine").mkdir()
    script = Path(__file__).with_name("engine.py")
    (folder / "podman").write_text(f'#!/bin/sh\nexec "{sys.executable}" -S -I "{script}" "{folder}" "$@"\n')
    (folder / "podman").chmod(0o755)
    return folder


@pytest.fixture
def engine_host(home, model, clock, engine):
    with HostThread(home, model.environment | {"BOTHARNESS_CONTAINER_ENGINE": str(engine / "podman")}, clock) as host:
        yield host
