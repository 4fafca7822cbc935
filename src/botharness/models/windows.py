"""How many tokens each Route's model can read, known without waiting."""

import time
from contextlib import suppress

from botharness.core.database import Database
from botharness.core.errors import StorageUnavailable
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.settings import Setting
from botharness.models import catalogue, faults
from botharness.models.interface import ModelError, Reply, Request, Route, ToolMessage
from botharness.models.local.server import DEFAULT_CONTEXT_TOKENS
from botharness.models.providers import PROVIDERS, Provider
from botharness.models.server import Server

#: Kept through restarts: a guess that is too small would compact a long Session for nothing.
_TOLD = Setting[dict[str, int]]("model-windows", dict[str, int], {})
#: People restart their own servers with other sizes.
_FRESH_SECONDS = {"server": 60, "hosted": 86_400}
#: Each such question holds up a reply.
_AFTER_TIMEOUT_SECONDS = 3600
_BYTES_PER_TOKEN = 3.5


class Windows:
    def __init__(self, db: Database, configured: int | None) -> None:
        self._db = db
        self._configured = configured
        self._named_in_errors: dict[str, int] = {}
        self._ask_again_at: dict[str, float] = {}
        self._truncating: set[str] = set()

    def size(self, route: Route) -> int:
        known = (self._configured or self._named_in_errors.get(_name(route)), self.told(route))
        provider = PROVIDERS.get(route.provider, PROVIDERS["compatible"])
        assumed = DEFAULT_CONTEXT_TOKENS if provider.kind == "builtin" else provider.context_tokens
        return min(filter(None, known), default=assumed)

    def told(self, route: Route) -> int | None:
        return self._db.read(_TOLD.get).get(_name(route))

    async def record(self, route: Route, tokens: int | None) -> None:
        if tokens and tokens > 0 and tokens != self.told(route):
            self._named_in_errors.pop(_name(route), None)
            with suppress(StorageUnavailable):
                await self._db.write(lambda tx: _TOLD.set(tx, _TOLD.get(tx) | {_name(route): tokens}))

    def learn_from(self, route: Route, error: ModelError) -> None:
        if tokens := faults.window_named_in(error):
            self._named_in_errors[_name(route)] = tokens

    async def ask(self, route: Route, provider: Provider, server: Server) -> None:
        """A server that will not tell is no fault. If it is down, the request that follows says so."""
        name, now = _name(route), time.monotonic()
        if now < self._ask_again_at.get(name, 0):
            return
        window, fresh_for = catalogue.Window(None), _FRESH_SECONDS[provider.kind]
        try:
            window = await catalogue.window(provider, server, route.model)
        except TimeoutError:
            fresh_for = _AFTER_TIMEOUT_SECONDS
        except ModelError as error:
            if error.transient and provider.id == "ollama":
                raise  # Going ahead without its size could lose part of the prompt.
            fresh_for = _FRESH_SECONDS["server"]
        if window.truncates or provider.id == "ollama":
            self._truncating.add(name)
        await self.record(route, window.tokens)
        self._ask_again_at[name] = now + fresh_for

    def forget_answer(self, route: Route) -> None:
        self._ask_again_at.pop(_name(route), None)

    def refuse_truncation(self, route: Route, request: Request) -> None:
        """Gives the overflow error that Ollama does not, so that the Session is compacted instead of cut."""
        if _name(route) in self._truncating and (window := self.told(route)) and _tokens_in(request) > window:
            advice = Sentence("Start it with OLLAMA_CONTEXT_LENGTH=64000, or as much as fits.")
            raise ModelError(
                "context-overflow",
                Sentence(
                    "Ollama reads only {window:,} tokens, which is too few. {advice}", window=window, advice=advice
                ),
            )


def _name(route: Route) -> str:
    return f"{route.provider}:{route.model}@{route.base_url or ''}"


def _tokens_in(request: Request) -> float:
    texts = [request.system, to_json(request.tools)]
    for message in request.messages:
        texts.append(message.content if isinstance(message, ToolMessage) else message.text)
        if isinstance(message, Reply):
            texts += (call.arguments for call in message.calls)
    return len("".join(texts).encode()) / _BYTES_PER_TOKEN
