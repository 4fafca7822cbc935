"""The child process: gets the model, then serves it until the Host's end of standard input closes."""

import os
import signal
import sys
import time
from collections.abc import Callable

import msgspec

from botharness.core.extras import how_to_install
from botharness.core.sentences import Sentence
from botharness.models.local import spec
from botharness.models.local.protocol import Failed, Launch, Loading, ModelUnavailable, Report

GRACE_SECONDS = 2


def main() -> None:
    launch = msgspec.json.decode(sys.stdin.buffer.readline(), type=Launch)
    _die_with_host()
    reports = os.dup(1)
    os.dup2(2, 1)  # Whatever a library prints goes to the log, never among the reports.

    def report(event: Report) -> None:
        os.write(reports, msgspec.json.encode(event) + b"\n")

    try:
        _serve(launch, report)
    except (ModelUnavailable, OSError) as error:
        report(Failed(str(error)))


def _serve(launch: Launch, report: Callable[[Report], None]) -> None:
    model = spec.parse(launch.spec)
    try:  # Before the download, so that nobody fetches gigabytes only to learn that nothing can run them.
        from botharness.models.local import hub, llama
    except ModuleNotFoundError as error:
        raise ModelUnavailable(how_to_install("local", "The built-in model")) from error
    except ImportError as error:
        raise ModelUnavailable(
            Sentence(
                "llama.cpp cannot start ({cause}). Install the missing library; libgomp is libgomp1 on Debian and "
                "Ubuntu.",
                cause=error,
            )
        ) from error

    if isinstance(model, spec.Repository):
        # Interrupted as by Ctrl-C, the hub client deletes its partial file, which it could never resume.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        model = hub.fetch(model, report)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    report(Loading(str(model)))
    _server, listening = llama.start(model, launch)
    report(listening)
    while True:
        signal.pause()


def _die_with_host() -> None:
    """Forks a watcher that ends this process group once the Host is gone, however it went.

    A thread would not do: xllamacpp holds the GIL for as long as a model loads.
    """
    worker = os.getpid()
    if os.fork():
        return
    try:
        os.closerange(1, 3)  # The Host learns of the worker's death by these pipes closing.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.read(0, 1)
        os.killpg(worker, signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        while os.getppid() == worker and time.monotonic() < deadline:
            time.sleep(0.02)
    finally:
        os.killpg(worker, signal.SIGKILL)


if __name__ == "__main__":
    main()
