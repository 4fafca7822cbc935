"""`GET /v1/models` and `POST /v1/chat/completions`."""

import asyncio
import logging
from datetime import datetime
from itertools import count

from aiohttp import web

from botharness.app.completions import reading
from botharness.app.completions.exchanging import Exchanges
from botharness.app.completions.replies import StreamedReply, WholeReply, error_response
from botharness.app.server.auth import Gate
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import StoredBot
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.endpoints import json_response
from botharness.core.errors import NotFound, Refusal
from botharness.core.services import Services
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.core.transfers import body_of

logger = logging.getLogger(__name__)

#: Every picture of a conversation comes again with each request.
MAX_BYTES = 32 * 1024 * 1024

#: aiohttp does not tell a handler that its client has gone, so a waiting one looks.
_LOOK_SECONDS = 0.25
_LOOKS_PER_KEEP_ALIVE = 40


class Routes:
    def __init__(self, services: Services) -> None:
        self._db = services[Database]
        self._gate = services[Gate]
        self._clock = services[Clock]  # type: ignore[type-abstract]
        self._exchanges = Exchanges(services)

    async def handle(self, request: web.Request) -> web.StreamResponse:
        try:
            if not self._gate.is_signed_in(request):
                raise Refusal("invalid_api_key", "The API key is the Profile's token, in its file `token`.")
            match request.method, list(request.rel_url.parts[2:]):
                case "GET", ["models"]:
                    models = [_model(bot) for bot in self._db.read(bots.every) if not bot.closed]
                    return json_response({"object": "list", "data": models})
                case "GET", ["models", name]:
                    return json_response(_model(self._db.read(_bot_called, name)))
                case "POST", ["chat", "completions"]:
                    return await self._complete(request)
            raise NotFound("This Host serves GET /v1/models and POST /v1/chat/completions.")
        except Exception as error:
            return error_response(_as_refusal(error))

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        chat = await asyncio.to_thread(reading.parse, await body_of(request, MAX_BYTES, "Start a new chat."))
        slug, key = self._db.read(_bot_called, chat.model).slug, request.headers.get("Idempotency-Key", "")
        asked = await asyncio.to_thread(reading.read, chat, f"{slug} {key}")
        is_retry = bool(key) or request.headers.get("X-Stainless-Retry-Count", "0") != "0"
        reply = (StreamedReply if chat.stream else WholeReply)(request, slug, int(self._clock.now().timestamp()))
        exchange = asyncio.create_task(
            self._exchanges.run(slug, asked, is_retry=is_retry, say=reply.say, is_heard=reply.is_heard)
        )
        try:
            for looks in count(1):
                await asyncio.wait([exchange], timeout=_LOOK_SECONDS)
                if exchange.done():
                    exchange.result()
                if exchange.done() or not reply.is_heard():
                    break
                if looks % _LOOKS_PER_KEEP_ALIVE == 0:
                    await reply.keep_alive()
        except Exception as error:
            return await reply.fail(_as_refusal(error))
        finally:
            exchange.cancel()
        return await reply.end()


def _bot_called(db: Reader, name: str) -> StoredBot:
    every, wanted = bots.every(db), name.strip().casefold()
    found = [bot for bot in every if bot.slug == wanted]
    found = found or [bot for bot in every if bot.identity.display_name.casefold() == wanted]
    if len(found) != 1:
        problem = "Several Bots are" if found else "No Bot is"
        raise Refusal("model_not_found", f"{problem} called {shorten(name, 80)!r}. Use an id from /v1/models.")
    return found[0]


def _model(bot: StoredBot) -> object:
    created, name = int(datetime.fromisoformat(bot.created_at).timestamp()), bot.identity.display_name
    return {"id": bot.slug, "object": "model", "created": created, "owned_by": "botharness", "name": name}


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    logger.error("A request to /v1 failed", exc_info=error)
    return Refusal("internal-error", "BotHarness hit a bug. The Host's log has the details.")
