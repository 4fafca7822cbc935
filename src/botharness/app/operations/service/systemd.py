"""A systemd user unit."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from botharness.app.operations.service.manager import STOP_SECONDS, Manager, run
from botharness.core.errors import InvalidInput

# The colon keeps `$` as it is. `mixed` signals the Host alone, so that a Bot's running command can finish, and
# `continue` keeps the Host up when the kernel kills such a command for its memory. No sandboxing directive is set,
# because each would also bind, or break, the sandbox of the Bots' commands.
_UNIT = """\
# Written by `botharness service install`, which replaces it. Put changes in `systemctl --user edit {name}`.
[Unit]
Description=BotHarness Host
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart=:{command}
Restart=always
RestartSec=5
KillMode=mixed
OOMPolicy=continue
TimeoutStopSec={seconds}

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    @property
    def file(self) -> Path:
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return settings / "systemd" / "user" / f"{self.name}.service"

    def definition(self, command: Sequence[str]) -> bytes:
        if re.search(r"""["'\\]""", command[0]):
            raise InvalidInput(f"systemd runs no program with a quote or backslash in its path, as {command[0]} has.")
        return _UNIT.format(name=self.name, command=" ".join(map(_quoted, command)), seconds=STOP_SECONDS).encode()

    def start(self) -> None:
        run("systemctl", "--user", "daemon-reload")
        run("systemctl", "--user", "enable", self.file.name)
        run("systemctl", "--user", "restart", self.file.name)

    def stop(self) -> None:
        run("systemctl", "--user", "disable", "--now", self.file.name)

    def advice(self) -> list[str]:
        return [
            f"Restart it with: systemctl --user restart {self.name}",
            "To run it from boot, and after you log out: loginctl enable-linger",
        ]


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
