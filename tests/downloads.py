"""Models and npm packages that tests need, each fetched once into a cache.

`python -m tests.downloads REPOSITORY` prints the path of a model.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "botharness-tests"


def gguf_model(repository):
    """A Hugging Face model as a GGUF file. A child converts it, and takes the memory for that with it."""
    name = f"{repository.partition('/')[2]}.gguf"
    converter = Path(__file__).with_name("to_gguf.py")
    return _fetched(repository, [sys.executable, "-P", converter, repository, name]) / name


def npm_package(spec):
    """The `node_modules` folder that holds it."""
    if not shutil.which("npm"):
        pytest.skip("npm is not on PATH")
    return _fetched(spec, ["npm", "install", "--no-audit", "--no-fund", "--prefix", ".", spec]) / "node_modules"


def _fetched(name, command):
    """The folder that `command` filled. Parallel tests wait for one another, and none sees it half full."""
    folder = CACHE / name.replace("/", "--")
    CACHE.mkdir(parents=True, exist_ok=True)
    with Path(f"{folder}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            with TemporaryDirectory(dir=CACHE) as partial:
                subprocess.run(command, cwd=partial, stdout=subprocess.DEVNULL, check=True)
                Path(partial).rename(folder)
    return folder


if __name__ == "__main__":
    print(gguf_model(sys.argv[1]))
