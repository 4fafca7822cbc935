"""What passes through Temporal: one kind of activity, whose argument and result are MessagePack."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec

from botharness import __version__
from botharness.core.errors import Refusal
from botharness.engine.files.procedures import Change, Glob, Grep, Read, ReadPiece
from botharness.engine.files.roots import Root
from botharness.engine.files.sites import Procedure
from botharness.engine.files.uploads import Stock, Upload
from botharness.engine.sandbox.executor import Peek, Run, Survey
from botharness.tools.workers.limits import Browse, Describe, DiscardTemp, Disown, NextPart, Resolve

T = TypeVar("T")

#: This and the queues' names stay the same in every version, so that a worker of another one can say that it is.
ACTIVITY = "botharness-errand"
#: Every worker polls it and nothing is put in it, so its pollers are the list of workers.
ROLL_QUEUE = "botharness"
#: Temporal refuses a payload of 2 MB.
PART_BYTES = 1536 * 1024

_Known = Read | Change | Glob | Grep | ReadPiece | Upload | Stock | Run | Survey | Peek
_Own = Describe | Resolve | Browse | DiscardTemp | Disown | NextPart


class Request(msgspec.Struct, frozen=True):
    procedure: _Known | _Own
    folders: tuple[Root, ...]


class Reply(msgspec.Struct, frozen=True):
    """The procedure's result, or the first part of it; or else a refusal's code and message."""

    content: bytes = b""
    parts_left: int = 0
    token: str = ""
    refusal: tuple[str, str] | None = None


def queue_of(worker: str, *, commands: bool) -> str:
    """Commands have their own, so that a full worker still reads files and answers a roll call."""
    return f"{ROLL_QUEUE}/{worker}/{'commands' if commands else 'errands'}"


def takes_a_slot(procedure: Procedure[Any]) -> bool:
    """A job does not, or a Session's own server could keep its next command waiting for a day."""
    return isinstance(procedure, Run) and not procedure.background


@cache
def result_type(kind: type[Procedure[Any]]) -> Any:
    return get_type_hints(kind.run)["return"]


def encode(value: object) -> bytes:
    try:
        return msgspec.msgpack.encode(value, enc_hook=str)
    except UnicodeEncodeError:
        return msgspec.msgpack.encode(_as_utf8(msgspec.to_builtins(value, builtin_types=[bytes], enc_hook=str)))


def decode(content: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(content, type=kind, dec_hook=lambda _, text: Path(text))
    except msgspec.DecodeError as error:
        advice = f"Run the same version of BotHarness on the Host and the worker; one of them has {__version__}."
        raise Refusal("worker-mismatch", f"A message was not understood ({error}). {advice}") from error


def _as_utf8(value: object) -> object:
    """File names that are not UTF-8 arrive as lone surrogates."""
    if isinstance(value, dict):
        return {name: _as_utf8(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_utf8(each) for each in value]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
