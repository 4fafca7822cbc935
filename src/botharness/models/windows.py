"""How many tokens each Route's model can read, known without waiting."""

import time
from contextlib import suppress

from botharness.core.database import Database
from botharness.core.errors import StorageUnavailable
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.settings import Setting
from botharness.models import catalogue, faults, ollama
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
        self._copies: dict[str, str | None] = {}
        #: A request that is larger than a minute's allowance is never accepted, so that is a window too.
        self._tokens_a_minute: dict[str, int] = {}

    def size(self, route: Route) -> int:
        known = (self._configured or self._named_in_errors.get(_name(route)), self.told(route))
        provider = PROVIDERS.get(route.provider, PROVIDERS["compatible"])
        assumed = DEFAULT_CONTEXT_TOKENS if provider.kind == "builtin" else provider.context_tokens
        window = min(filter(None, known), default=assumed)
        return min(window, self._tokens_a_minute.get(_name(route), window))

    def told(self, route: Route) -> int | None:
        return self._db.read(_TOLD.get).get(_name(route))

    async def record(self, route: Route, tokens: int | None) -> None:
        if tokens and tokens > 0 and tokens != self.told(route):
            self._named_in_errors.pop(_name(route), None)
            with suppress(StorageUnavailable):
                await self._db.write(lambda tx: _TOLD.set(tx, _TOLD.get(tx) | {_name(route): tokens}))

    def served_as(self, route: Route) -> str | None:
        """The copy of an Ollama model that has the window which was recorded."""
        return self._copies.get(_name(route))

    def learn_from(self, route: Route, request: Request, error: ModelError) -> ModelError:
        """Returns `error`, or an overflow if it is a rate limit that no wait would get this request past."""
        if tokens := faults.window_named_in(error):
            self._named_in_errors[_name(route)] = tokens
        if limit := faults.tokens_a_minute_in(error):
            self._tokens_a_minute[_name(route)] = limit
            if (faults.tokens_requested_in(error) or _tokens_in(request)) > limit:
                message = Sentence(
                    "Your plan allows this model {limit:,} tokens a minute, and one request needs more. {reason}",
                    limit=limit,
                    reason=error.sentence,
                )
                return ModelError("context-overflow", message)
        return error

    async def ask(self, route: Route, provider: Provider, server: Server) -> None:
        """A server that will not tell is no fault. If it is down, the request that follows says so."""
        name, now = _name(route), time.monotonic()
        if now < self._ask_again_at.get(name, 0):
            return
        window, fresh_for = catalogue.Window(None), _FRESH_SECONDS[provider.kind]
        try:
            window = await catalogue.window(provider, server, route.model)
            if window.is_ollama:
                had_copy = bool(self.served_as(route))
                tokens, self._copies[name] = await ollama.load(
                    server, route.model, wanted=self._configured, had_copy=had_copy
                )
                window = catalogue.Window(tokens, is_ollama=True)
        except TimeoutError:
            fresh_for = _AFTER_TIMEOUT_SECONDS
        except ModelError as error:
            if error.transient and provider.id == "ollama":
                raise  # Going ahead without its size could lose part of the prompt.
            fresh_for = _FRESH_SECONDS["server"]
        if window.is_ollama or provider.id == "ollama":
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
