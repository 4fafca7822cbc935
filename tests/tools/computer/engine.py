"""Stands in for a container engine: logs each command, and serves `run` with bubblewrap and this machine's programs.

It shows that the Host and its guests work over an engine's standard streams, not that an engine accepts the options.
"""

import json
import os
import shutil
import sys
from pathlib import Path

folder, (verb, *rest) = Path(sys.argv[1]), sys.argv[2:]
with (folder / "log").open("a") as log:
    print(json.dumps([verb, *rest]), file=log)

if verb == "image" and not (folder / "built").exists():
    sys.exit("Error: image not known")
if verb == "volume":
    shutil.rmtree(folder / rest[-1])
if verb == "run":
    options = [each[2:].partition("=")[::2] for each in rest[: rest.index("localhost/botharness-computer")]]
    volume, _, home = dict(options)["volume"].partition(":")
    (folder / volume).mkdir(exist_ok=True)
    python = os.path.realpath(sys.executable)
    program, *arguments = rest[len(options) + 1 :]
    command = ["bwrap", "--unshare-all", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--die-with-parent"]
    command += ["--uid", "1000", "--gid", "1000"]
    for shown in ("/usr", "/bin", "/lib", "/lib64", "/etc", "/var/cache/fontconfig", str(Path(python).parents[1])):
        command += ["--ro-bind-try", shown, shown]
    command += ["--bind", str(folder / volume), home, "--chdir", home, python if program == "python3" else program]
    variables = dict(value.split("=", 1) for name, value in options if name == "env")
    os.execvpe("bwrap", [*command, *arguments], {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", **variables})
