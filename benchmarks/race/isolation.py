"""Peers run where only loopback exists, so none can download, report or check for an update in the middle of a race."""

import os
import shutil
import socket
import subprocess
import sys

import psutil


def offline(command):
    """`command`, in a network namespace of its own."""
    as_user = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", "--net", *as_user, "sh", "-c", '"$0" link set lo up && exec "$@"', _ip(), *command]


def require_support():
    if not (shutil.which("unshare") and _ip() and subprocess.run(offline(["true"]), check=False).returncode == 0):
        sys.exit(
            "Peers run only in a network namespace, and none can be made here. That takes Linux, `unshare`, `ip`, and "
            "root or unprivileged user namespaces. To time BotHarness alone, name it: botharness"
        )


def is_offline():
    """By address and not by name, as some kernels put a dormant tunnel in every namespace."""
    return not any(
        address.family in (socket.AF_INET, socket.AF_INET6)
        for interface, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if interface != "lo"
    )


def replace_with_offline(command):
    os.execvp("unshare", offline(command))


def _ip():
    return shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin")
