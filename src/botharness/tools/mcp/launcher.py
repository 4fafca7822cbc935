"""Becomes a stdio server, leaving a watcher that ends its whole process group once the Host lets go or dies.

Standard error is a socket whose other end only the Host holds. This file runs by path, on the standard library alone.
"""

import os
import select
import signal
import sys
import time

_GRACE_SECONDS = 1


def main() -> None:
    if not os.fork():
        _watch()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(sys.argv[1], sys.argv[1:])
    except (OSError, ValueError):
        sys.exit(f"Cannot run {sys.argv[1]!r}. Install it, or give its full path in `command`.")


def _watch() -> None:
    try:
        os.closerange(0, 2)  # The Host learns of the server's death by these pipes closing.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        select.select([2], [], [])
        os.killpg(0, signal.SIGTERM)
        time.sleep(_GRACE_SECONDS)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
