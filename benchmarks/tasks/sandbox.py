"""Where a contestant runs: it can write only to its home, and reach only the model.

Every sandbox looks the same from inside, so no path in a prompt changes between tasks, runs or machines.
"""

import os
import shutil
import sys
from pathlib import Path

HOME = Path("/home/user")
FOLDER = HOME / "project"
MODEL_PORT, CONTESTANT_PORT = 8001, 8002
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"

_SOCKETS = Path("/run/sockets")
_RELAY = Path(__file__).with_name("relay.py")
_SETTINGS = ("alternatives", "group", "hosts", "ld.so.cache", "nsswitch.conf", "os-release", "passwd", "ssl/certs")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", *(f"/etc/{name}" for name in _SETTINGS))
_PYTHON = (sys.prefix, sys.base_prefix, Path(sys._base_executable).parents[1])
_NOBODY = 65534


def require_support():
    if not shutil.which("bwrap"):
        sys.exit("Contestants run only in a sandbox, which takes Linux and bubblewrap.")


class Sandbox:
    """Its paths are those outside."""

    def __init__(self, root):
        self.home, self._sockets = root / "home", root / "sockets"
        self.folder = self.home / FOLDER.name
        self.model_socket, self.contestant_socket = self._sockets / "model", self._sockets / "contestant"
        self.folder.mkdir(parents=True)
        self._sockets.mkdir()

    def inside(self, value):
        return str(value).replace(str(self.home), str(HOME))

    def wrap(self, command, programs):
        """`command`, run in here, where it can also read the files and folders of `programs`."""
        readable = sorted({str(path) for path in (*_SYSTEM, *_PYTHON, _RELAY, *programs)})
        view = [word for path in readable for word in ("--ro-bind-try", path, path)]
        jail = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--tmpfs", "/tmp"]
        jail += [*view, "--bind", self.home, HOME, "--bind", self._sockets, _SOCKETS, "--chdir", FOLDER]
        jail += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/"]
        relay = [sys.executable, "-I", _RELAY, MODEL_PORT, _SOCKETS / "model", CONTESTANT_PORT, _SOCKETS / "contestant"]
        return [str(word) for word in (*self._without_root(readable), *jail, *relay, *command)]

    def _without_root(self, readable):
        """Root could write to /proc/sys even in a sandbox, and could not start BotHarness's own sandbox inside it."""
        if os.geteuid() != 0:
            return []
        for folder in (self.home, self._sockets):
            for path in (folder, *folder.rglob("*")):
                os.lchown(path, _NOBODY, _NOBODY)
        # A view in which nobody can reach these paths, even those under /root.
        paths = [*readable, self.home, self._sockets, "/proc", "/dev"]
        view = [word for path in paths for word in ("--dir", Path(path).parent, "--dev-bind-try", path, path)]
        become = ["setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
        return ["bwrap", "--die-with-parent", "--dir", "/tmp", *view, *become]
