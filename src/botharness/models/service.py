"""Which model answers, with which key, and the connections to it."""

import asyncio
from contextlib import suppress
from functools import cached_property

import aiohttp

from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.events import Broadcast, Event, Events
from botharness.core.profile import Profile
from botharness.core.proxies import proxy_for
from botharness.core.secrets import Secrets
from botharness.core.services import Environment, Lifecycle
from botharness.core.settings import Setting
from botharness.core.tasks import Tasks
from botharness.core.text import shorten
from botharness.core.transaction import Transaction
from botharness.models import catalogue, history, markup, routes
from botharness.models.chat_completions import ChatCompletions, Dialects
from botharness.models.credentials import Credentials
from botharness.models.interface import Model, ModelError, OnProgress, Reply, Request, Route
from botharness.models.local import LocalServer
from botharness.models.providers import CHATGPT, PROVIDERS, Provider, add_from_plugins, provider_named
from botharness.models.server import Server, is_local
from botharness.models.vendors import CHATGPT_TOKENS, Vendors
from botharness.models.windows import Windows

_SAVED_ROUTE = Setting[Route | None]("model", Route, None)
#: By provider: the address of a person's own server, as last saved with a model or a key.
_SAVED_ADDRESSES = Setting[dict[str, str]]("model-addresses", dict[str, str], {})
_LONGEST_ERROR = 700

_WORKING_TOKENS = 128_000
#: An import holds the interpreter, so the rest of the start and the clients that were waiting for it go first.
_SECONDS_BEFORE_LOADING = 0.5


class ModelsChanged(Broadcast, frozen=True):
    """`modelSettings` has a new answer."""

    topic = "models/changed"


class RouteChosen(Event, frozen=True):
    """A model or a key was saved, so what had failed or was waiting may work now."""


class Models(Lifecycle):
    def __init__(
        self, db: Database, events: Events, secrets: Secrets, environment: Environment, profile: Profile
    ) -> None:
        add_from_plugins()
        context_tokens = routes.tokens_in(environment, "BOTHARNESS_CONTEXT_TOKENS")
        self._working_tokens = context_tokens or _WORKING_TOKENS
        self.fixed_route = routes.route_in(environment)
        self.credentials = Credentials(secrets, environment, self.fixed_route)
        self.local = LocalServer(
            lambda: events.publish(ModelsChanged()),
            context_tokens=context_tokens,
            cache_folder=str(profile.prompt_cache),
        )
        self.windows = Windows(db, context_tokens)
        self._db = db
        self._profile = profile
        self._secrets = secrets
        self._environment = environment
        self._implied_route = routes.route_implied_by(environment)
        self.vendors = Vendors(secrets)
        self._dialects: Dialects = {}
        self._refused: dict[str, set[int]] = {}
        #: Models whose unfinished text may be reasoning, which only a later tag gives away.
        self._think_unmarked: set[str] = set()
        self._tasks = Tasks()

    async def start(self) -> None:
        self._tasks.spawn(self._load_ahead())

    @property
    def route(self) -> Route | None:
        return self.fixed_route or self._db.read(_SAVED_ROUTE.get) or self._implied_route

    def context_window(self, route: Route) -> int:
        """In tokens, as well as is known without waiting. Any `respond` may teach better."""
        return self.windows.size(route)

    def working_window(self, route: Route) -> int:
        """As much of the window as a conversation fills. Every request pays for all that it holds."""
        return min(self.context_window(route), self._working_tokens)

    def usual_address(self, provider: Provider) -> str | None:
        if (route := self.route) and route.provider == provider.id:
            return self.credentials.address(provider, route.base_url)
        return self.credentials.address(provider, self._db.read(_SAVED_ADDRESSES.get).get(provider.id))

    def problem_with(self, route: Route) -> str | None:
        """Why `route` cannot be used, as far as is known without asking anyone."""
        try:
            self.credentials.require(provider_named(route.provider), route.base_url, None)
        except Refusal as refusal:
            return refusal.sentence
        return None

    async def choose(self, route: Route, api_key: str | None) -> None:
        if self.fixed_route:
            raise InvalidInput("BOTHARNESS_MODEL sets the model. Change it, or unset it, and restart the Host.")
        provider = provider_named(route.provider)
        self.credentials.require(provider, route.base_url, api_key)
        if api_key:
            await self.credentials.save(provider, route.base_url, api_key)
        await self._db.write(_save, provider, route.base_url, route)

    async def save_key(self, provider: Provider, address: str | None, api_key: str) -> None:
        await self.credentials.save(provider, address, api_key)
        await self._db.write(_save, provider, address, None)

    async def remove_key(self, provider: Provider, address: str | None) -> None:
        await self.credentials.remove(provider, address)
        if provider.id == CHATGPT:
            await self._secrets.remove_under(CHATGPT_TOKENS)
        await self._db.write(lambda tx: tx.emit(ModelsChanged()))

    async def respond(
        self, route: Route, request: Request, on_progress: OnProgress, api_key: str | None = None
    ) -> Reply:
        """One attempt. `api_key` stands in for the stored key."""
        try:
            model = await self._model(route, api_key)
            self.windows.refuse_truncation(route, request)
            watcher = _calls_only(on_progress) if route.author in self._think_unmarked else on_progress
            reply = await self._respond_fitted(model, route, request, watcher)
            if markup.unopened_thought(reply.text):
                self._think_unmarked.add(route.author)
            return markup.separated(reply, [tool.name for tool in request.tools])
        except Refusal as refusal:
            error = self.windows.learn_from(route, request, refusal) if isinstance(refusal, ModelError) else refusal
            raise self._presentable(error) from None

    def is_built_in(self, route: Route | None) -> bool:
        return bool(route and route.provider in PROVIDERS and PROVIDERS[route.provider].kind == "builtin")

    def is_local(self, route: Route) -> bool:
        """Whether the model seems to run on the Human's own machines. Ollama also relays to its cloud."""
        provider = provider_named(route.provider)
        if provider.kind != "server":
            return provider.kind == "builtin"
        address = self.credentials.address(provider, route.base_url)
        return bool(address and is_local(address)) and not route.model.endswith("cloud")

    async def read_ahead(self, route: Route, request: Request) -> None:
        """Starts the built-in model, and has it read what the next request will begin with."""
        from botharness.models import prefill

        dialect, server = provider_named(route.provider).dialect, await self._built_in_server(route)
        fitted = history.fitted(request, route.author, short_ids=dialect.short_ids, refused=frozenset())
        await prefill.read(server, route, dialect, fitted, self._profile.prompt_cache)

    async def offered_by(self, provider: Provider, address: str | None, api_key: str | None) -> list[str]:
        listing = provider.protocol.listing
        if provider.kind == "builtin" or provider.open or provider.id == CHATGPT or not listing:
            return [provider.default_model] if provider.default_model else []
        try:
            return await catalogue.names(self._server(provider, address, api_key), listing)
        except Refusal as refusal:
            raise self._presentable(refusal) from None

    async def close(self) -> None:
        await self._tasks.close()
        await self.local.close()
        if "http" in vars(self):
            await self.http.close()

    async def _load_ahead(self) -> None:
        """Has the default route's SDK ready for the first message. Without a key it would ask the network for one."""
        await asyncio.sleep(_SECONDS_BEFORE_LOADING)
        with suppress(Refusal):  # That message will tell what is wrong.
            if route := self.route:
                provider = provider_named(route.provider)
                if provider.protocol.connect and self.credentials.require(provider, route.base_url, None):
                    await self._model(route, None)

    async def _model(self, route: Route, api_key: str | None) -> Model:
        provider = provider_named(route.provider)
        if provider.kind == "builtin":
            return ChatCompletions(await self._built_in_server(route), route, provider.dialect, self._dialects)
        server = self._server(provider, route.base_url, api_key)
        if provider.open:
            return provider.open(server, route)
        if not (connect := provider.protocol.connect):
            await self.windows.ask(route, provider, server)
            return ChatCompletions(server, route, provider.dialect, self._dialects, self.windows.served_as(route))
        model = await self.vendors.model(
            self.vendors.connect_chatgpt if provider.id == CHATGPT else connect, server, route
        )
        await self.windows.record(route, model.context_tokens)
        return model

    async def _built_in_server(self, route: Route) -> Server:
        endpoint = await self.local.endpoint(route.model)
        await self.windows.record(route, endpoint.context_tokens)
        return Server(http=self.http, base_url=endpoint.base_url, api_key=endpoint.api_key, keeps_alive=False)

    async def _respond_fitted(self, model: Model, route: Route, request: Request, on_progress: OnProgress) -> Reply:
        """An image, signature or schema that the model refuses would fail every later request, so it is left out."""
        short_ids = provider_named(route.provider).dialect.short_ids
        refused = self._refused.get(route.author, set())
        while True:
            fitted = history.fitted(request, route.author, short_ids=short_ids, refused=frozenset(refused))
            try:
                reply = await model.respond(fitted, on_progress)
            except ModelError as error:
                if error.usage or not (suspects := history.suspects(fitted, error, refused)):
                    raise
                refused = refused | suspects
            else:
                self._refused.setdefault(route.author, set()).update(refused)
                return reply

    @cached_property
    def http(self) -> aiohttp.ClientSession:
        """A connection outlasts the time that a person takes to answer, which saves their next message a handshake."""
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=60)
        return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())

    def _server(self, provider: Provider, address: str | None, api_key: str | None) -> Server:
        key = self.credentials.require(provider, address, api_key)
        source = provider.base_url_variable or "The server's address"
        base_url = routes.checked_address(self.credentials.address(provider, address) or "", source)
        headers, proxy = provider.protocol.key_headers, proxy_for(base_url, self._environment)
        return Server(http=self.http, base_url=base_url, api_key=key, key_headers=headers, proxy=proxy)

    def _presentable(self, refusal: Refusal) -> ModelError:
        cause = refusal if isinstance(refusal, ModelError) else ModelError(refusal.code, refusal.sentence)
        message = shorten(self._secrets.redact(cause.sentence), _LONGEST_ERROR)
        error = ModelError(cause.code, message, transient=cause.transient, retry_after=cause.retry_after)
        error.usage = cause.usage
        return error


def _save(tx: Transaction, provider: Provider, address: str | None, route: Route | None) -> None:
    if route:
        _SAVED_ROUTE.set(tx, route)
    if address:
        _SAVED_ADDRESSES.set(tx, _SAVED_ADDRESSES.get(tx) | {provider.id: address})
    tx.emit(RouteChosen())
    tx.emit(ModelsChanged())


def _calls_only(on_progress: OnProgress) -> OnProgress:
    return lambda calls, _=(): on_progress(calls)
