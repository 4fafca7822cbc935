"""A log record as text. A purge cannot reach a log, so whatever might quote a message is left out of it."""

import copy
import logging
import os
import traceback
from datetime import datetime

from botharness.app.operations.redaction import redact
from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.core.secrets import Secrets

_CONTROLS = lazy_regex(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST_MESSAGE = 2000


class LogFormat(logging.Formatter):
    """`whole` is for a terminal, which keeps nothing. Secrets are taken out either way."""

    def __init__(self, secrets: Secrets, *, whole: bool = False) -> None:
        super().__init__()
        self._secrets = secrets
        self._whole = whole

    def format(self, record: logging.LogRecord) -> str:
        secrets = self._secrets.guarded
        moment = datetime.fromtimestamp(record.created).astimezone().isoformat(timespec="milliseconds")
        message = redact(record.getMessage() if self._whole else _message(record), secrets)[:_LONGEST_MESSAGE]
        lines = [f"{moment} {record.levelname} {record.name}: {message}"]
        if record.exc_info and (error := record.exc_info[1]):
            details = "".join(traceback.format_exception(error)) if self._whole else _trace(error)
            lines += (f"  {line}" for line in redact(details, secrets).splitlines())
        return "\n".join(_CONTROLS.sub(" ", line) for line in lines)


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] != "botharness":
        # Libraries write payloads into their messages. The line that spoke tells what was said.
        return f"in {record.funcName}, {record.pathname}:{record.lineno}"
    if isinstance(record.args, tuple):
        record = copy.copy(record)
        record.args = tuple(_name(each) if isinstance(each, BaseException) else each for each in record.args or ())
    return record.getMessage()


def _trace(error: BaseException, seen: frozenset[int] = frozenset()) -> str:
    """Types and frames, causes first."""
    seen |= {id(error)}
    inner = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    inner += error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    before = "".join(_trace(each, seen) for each in inner if each is not None and id(each) not in seen)
    return f"{before}{''.join(traceback.format_tb(error.__traceback__))}{_name(error)}\n"


def _name(error: BaseException) -> str:
    kind = type(error).__qualname__
    if isinstance(error, Refusal):
        return f"{kind} ({error.code})"
    if isinstance(error, OSError) and isinstance(error.errno, int) and type(error).__module__ == "builtins":
        return f"{kind} ({os.strerror(error.errno)})"
    return kind
