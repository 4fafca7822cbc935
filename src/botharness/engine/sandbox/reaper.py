"""A program that runs one command and leaves nothing of it behind, for where there is no PID namespace to do that.

    reaper.py LANDLOCK-POLICY-OR-null COMMAND...

The Host holds the other end of its standard input, so the input ends when the Host says stop, and when the Host dies.
It runs for every command, so it imports little and nothing of ours.
"""

import os
import signal
import sys
import threading
from contextlib import suppress

_PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 22, 36, 38
#: Each processor's audit number, and its number for `socket`.
_SOCKET_CALLS = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}


def main(policy: str, *argv: str) -> None:
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":
        import ctypes

        # Orphans become our children instead of init's, so a daemon cannot slip away.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    groups: list[int] = []

    def watch() -> None:
        os.read(lifeline, 1)
        _end(groups, 128 + signal.SIGKILL)

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        if policy == "null":
            groups.append(os.posix_spawnp(argv[0], argv, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE]))
            watcher.start()
            code = os.waitstatus_to_exitcode(os.waitpid(groups[0], 0)[1])
        else:
            code = _run_under_landlock(policy, argv, watcher)
    finally:
        # The wait fails if the watcher reaped the command first. To exit now would leave the rest of the tree alive.
        if _ending.locked():
            watcher.join()
    _end(groups, code if code >= 0 else 128 - code)


def _run_under_landlock(policy: str, argv: tuple[str, ...], watcher: threading.Thread) -> int:
    import json

    settings = json.loads(policy)
    sys.path.append(settings.pop("library"))
    from sandlock import Sandbox

    if "disable" in settings:
        _forbid_unix_sockets()
        # Sandlock would complain, in the command's output, that it cannot make a socket that we have no use for.
        sys.stderr = sys.stdout
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        argv = ("sh", "-c", 'exec "$@" 2>&1', "sh", *argv)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    process = Sandbox(**settings).popen(argv)
    watcher.start()
    return int(process.wait().exit_code)


def _forbid_unix_sockets() -> None:
    """Where Landlock cannot hide abstract sockets, such as the X server's, through which a command could type."""
    import ctypes
    import errno
    import socket
    import struct

    processor, socket_call = _SOCKET_CALLS[os.uname().machine]
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    # Classic BPF: an operation, how many to skip if true and if false, and an operand.
    steps = [
        (load, 0, 0, 4),
        (if_equal, 0, 5, processor),
        (load, 0, 0, 0),
        (if_at_least, 3, 0, 0x40000000),  # The x32 calls, which have other numbers.
        (if_equal, 0, 3, socket_call),
        (load, 0, 0, 16),  # The first argument.
        (if_equal, 0, 1, socket.AF_UNIX),
        (give, 0, 0, 0x00050000 | errno.EACCES),
        (give, 0, 0, 0x7FFF0000),  # Allow.
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program, prctl = struct.pack("HP", len(steps), ctypes.addressof(code)), ctypes.CDLL(None).prctl
    if prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(_PR_SET_SECCOMP, 2, program, 0, 0):
        sys.exit("the kernel refused a seccomp filter")


_ending = threading.Lock()


def _end(groups: list[int], code: int) -> None:
    _ending.acquire()
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    while children := _children():
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
    os._exit(code)


def _children() -> list[int]:
    children = []
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):  # noqa: PTH208
        with suppress(OSError), open(f"/proc/{name}/stat", "rb") as status:  # noqa: PTH123
            if int(status.read().rpartition(b")")[2].split()[1]) == os.getpid():
                os.kill(int(name), 0)  # One that sudo started is not ours to end.
                children.append(int(name))
    return children


if __name__ == "__main__":
    main(*sys.argv[1:])
