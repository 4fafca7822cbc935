"""Linux namespaces: the command gets a file system, a network and a process table with nothing else in them."""

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from botharness.core.errors import Refusal
from botharness.engine.files.paths import open_exactly
from botharness.engine.sandbox.backends.base import Sandbox
from botharness.engine.sandbox.process import Launch
from botharness.engine.sandbox.view import View, is_under

_TMP = Path("/tmp")


class Bubblewrap(Sandbox):
    name = "bubblewrap"

    def __init__(self) -> None:
        self._program = shutil.which("bwrap")

    def launch(self, view: View, argv: Sequence[str]) -> Launch:
        if not self._program:
            raise Refusal("no-sandbox", "it is not installed")
        options = [*view.entry, self._program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
        options += ["--share-net"] * (view.network or bool(view.entry))
        rules = view.outermost_first()
        environment = dict(view.environment)
        # Mount points are never made in a folder where an earlier command could have left links.
        if any(is_under(path, [_TMP]) for path, _ in rules):
            options += ["--tmpfs", "/tmp"]
        else:
            options += ["--bind", str(view.temp), "/tmp"]
            environment["TMPDIR"] = "/tmp"
        descriptors, sealed = [], []
        with ExitStack() as on_failure:
            for path, access in rules:
                if access != "hidden":
                    try:
                        # By descriptor: a running command could swap a name for a link before it is mounted.
                        descriptors.append(open_exactly(path))
                    except (FileNotFoundError, NotADirectoryError):
                        continue
                    on_failure.callback(os.close, descriptors[-1])
                    options += ["--ro-bind-fd" if access == "read" else "--bind-fd", str(descriptors[-1]), str(path)]
                elif path.is_dir():
                    options += ["--tmpfs", str(path)]
                    sealed.append(str(path))
                elif path.exists():
                    options += ["--ro-bind", os.devnull, str(path)]
            on_failure.pop_all()
        for name, real in view.links.items():
            options += ["--symlink", str(real), str(name)]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for folder in sealed if Path("/") in view.rules else (*sealed, "/"):
            options += ["--remount-ro", folder]
        return Launch([*options, "--chdir", str(view.cwd), "--", *argv], environment, descriptors=descriptors)
