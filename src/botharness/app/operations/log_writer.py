"""Writes the log on a thread of its own, so that a slow disk or a full pipe never holds up the event loop."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from botharness.app.operations.log_reader import OLDER_FILES
from botharness.app.operations.log_text import LogFormat
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets

FILE_BYTES = 2 * 1024 * 1024
_MOST_WAITING = 10_000
_FLUSH_SECONDS = 2


@contextmanager
def keeping_log(profile: Profile, secrets: Secrets, *, echo: bool) -> Iterator[None]:
    """With `echo`, warnings also go to standard error."""
    outlets: list[logging.Handler] = [_PrivateFile(profile.log, "a", FILE_BYTES, OLDER_FILES, delay=True)]
    outlets[0].setFormatter(LogFormat(secrets))
    if echo:
        outlets.append(console := logging.StreamHandler())
        console.setLevel(logging.WARNING)
        console.setFormatter(LogFormat(secrets, whole=sys.stderr.isatty()))
    relay = _Relay(outlets)
    logging.getLogger("botharness").setLevel(logging.INFO)
    logging.getLogger().addHandler(relay)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(relay)
        relay.finish()


class _Relay(logging.Handler):
    """Unlike `QueueHandler`, leaves formatting to the thread: a traceback reads source files."""

    def __init__(self, outlets: Sequence[logging.Handler]) -> None:
        super().__init__()
        self._outlets = outlets
        self._records: queue.SimpleQueue[logging.LogRecord | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._write, name="log", daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._records.qsize() < _MOST_WAITING:
            self._records.put(record)

    def finish(self) -> None:
        self._records.put(None)
        self._thread.join(_FLUSH_SECONDS)

    def _write(self) -> None:
        while record := self._records.get():
            for outlet in self._outlets:
                if record.levelno >= outlet.level:
                    outlet.handle(record)
            del record  # Its traceback holds every frame's variables, and the next may be days away.
        for outlet in self._outlets:
            with suppress(OSError):
                outlet.close()


class _PrivateFile(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        if self.stream and not Path(self.baseFilename).exists():  # Someone has cleared the logs.
            with suppress(OSError):
                self.stream.close()
            self.stream = None
        super().emit(record)

    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(0o700, exist_ok=True)
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        return os.fdopen(descriptor, "a", encoding="utf-8", errors="backslashreplace")

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """On a full disk the line is dropped. The default would print it, unredacted."""
