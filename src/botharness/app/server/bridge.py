"""`POST /api/botharness/<method>`, and the envelope that every answer comes in."""

import asyncio
import logging
from collections.abc import Iterator

import msgspec
from aiohttp import web

from botharness.core.endpoints import json_response, success
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.method import Methods
from botharness.core.records import Record
from botharness.core.sentences import Wording, encodable
from botharness.core.services import Services
from botharness.core.transfers import body_of

logger = logging.getLogger(__name__)

PREFIX = "/api/botharness"
MAX_CALL_BYTES = 4 * 1024 * 1024


class _Call(msgspec.Struct, forbid_unknown_fields=True):
    args: msgspec.Raw = msgspec.Raw(b"{}")


class Bridge:
    def __init__(self, methods: Methods, services: Services) -> None:
        self.methods = methods
        self._services = services

    async def handle(self, request: web.Request) -> web.Response:
        try:
            body = await body_of(request, MAX_CALL_BYTES)
        except Refusal as refusal:
            return failure(refusal, status=413 if refusal.code == "too-large" else 200)
        name = request.match_info["method"]
        try:
            return success(await self._call(name, body))
        except Refusal as refusal:
            return failure(refusal)
        except Exception:
            logger.exception("The method %s failed", name)
            return failure(Refusal("internal-error", "BotHarness hit a bug. The Host's log has the details."))

    async def _call(self, name: str, body: bytes) -> object:
        method = self.methods.imported.get(name) or await asyncio.to_thread(self.methods.look_for, name)
        if method is None:
            raise NotFound("There is no method {name!r}. {prefix}/openapi.json lists them.", name=name, prefix=PREFIX)
        try:
            call = msgspec.json.decode(body or b"{}", type=_Call)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InvalidInput(
                "The body must be JSON of the form {form}: {cause}.", form='{"args": {…}}', cause=error
            ) from error
        arguments = method.parse(call.args)
        try:
            return await method.call(self._services, arguments)
        except Refusal as refusal:
            refusal.field = refusal.field or _quoted_by(refusal, arguments)
            raise


def _quoted_by(refusal: Refusal, arguments: msgspec.Struct) -> str | None:
    """A refusal that quotes an argument, as in "There is no folder {path}", is about that argument."""
    quoted = set(_params(refusal.sentence.wording)) - {""}
    given = zip(arguments.__struct_encode_fields__, msgspec.structs.astuple(arguments), strict=True)
    return next((name for name, value in given if isinstance(value, str) and {value, repr(value)} & quoted), None)


def _params(wording: Wording) -> Iterator[str]:
    for value in wording["params"].values():
        yield from [value] if isinstance(value, str) else _params(value)


class BridgeError(Record, frozen=True):
    code: str
    message: str
    #: Absent if the message has no parameters: it is then its own id.
    sentence: Wording | None = None
    #: The argument to correct, if that is known.
    field: str | None = None


def failure(refusal: Refusal, status: int = 200) -> web.Response:
    wording = refusal.sentence.wording
    error = BridgeError(refusal.code, encodable(refusal.message), wording if wording["params"] else None, refusal.field)
    return json_response({"ok": False, "error": error}, status)
