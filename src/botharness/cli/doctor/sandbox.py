"""Which sandbox works, and how to get a better one on this system."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from botharness.cli.doctor.finding import Finding
from botharness.client import Client
from botharness.engine.sandbox.backends import landlock
from botharness.engine.sandbox.probe import SandboxStatus, probe

#: Ubuntu 24.04 turns this on, and ships the profile that exempts bubblewrap without loading it.
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_LOAD_APPARMOR_PROFILE = """\
AppArmor keeps bubblewrap from using user namespaces. Run these, and restart the Host:
  sudo apt install bubblewrap apparmor-profiles
  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""
_GET_BUBBLEWRAP = (
    "Install bubblewrap (apt install bubblewrap, or dnf install bubblewrap), allow it user namespaces, "
    "and restart the Host."
)


async def examine(client: Client | None) -> Finding:
    if client:
        status = msgspec.convert(await asyncio.to_thread(client.call, "sandboxStatus"), SandboxStatus)
    else:
        status = (await probe(os.environ)).status
    return judge(status)


def judge(status: SandboxStatus) -> Finding:
    why = f" ({'; '.join(status.problems)})" if status.problems else ""
    if status.name == "none":
        return Finding("FAIL", f"None works, so every command needs approval{why}.", _advice(status))
    if status.name == "landlock":
        signals = "" if landlock.has_scopes() else " On this kernel, a command can also end your other programs."
        text = f"Landlock, which is slower and confines less than bubblewrap{why}.{signals}"
        return Finding("warn", text, _advice(status))
    return Finding("ok", f"{status.name} confines commands.")


def _advice(status: SandboxStatus) -> str:
    if any(problem.startswith("BOTHARNESS_SANDBOX") for problem in status.problems):
        return "Unset BOTHARNESS_SANDBOX, and restart the Host."
    if sys.platform != "linux":
        return "Start the Host outside any other sandbox."
    with suppress(OSError):
        if APPARMOR_SWITCH.read_text().strip() == "1":
            return _LOAD_APPARMOR_PROFILE
    return _GET_BUBBLEWRAP
