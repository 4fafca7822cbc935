"""Signs in to a subscription with a code that the Human enters in any browser, so the Host needs none."""

import asyncio
from typing import TYPE_CHECKING

from botharness.core.connection_faults import known_cause
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.events import Events
from botharness.core.ids import new_id
from botharness.core.proxies import proxy_for
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.core.tasks import cancel_and_wait
from botharness.core.text import shorten
from botharness.models.providers import CHATGPT, Provider
from botharness.models.service import Models, ModelsChanged
from botharness.models.vendors import CHATGPT_TOKENS, clients

if TYPE_CHECKING:
    from botharness.models.vendors.subscriptions import DeviceCode


class SignIn(Record, frozen=True):
    provider: str
    #: Where to enter `code`.
    url: str
    code: str
    waiting: bool
    problem: str | None = None


class SignIns(Lifecycle):
    """One at a time: beginning another gives up the last."""

    def __init__(self, models: Models, secrets: Secrets, events: Events, environment: Environment) -> None:
        self.latest: SignIn | None = None
        self._models = models
        self._secrets = secrets
        self._events = events
        self._environment = environment
        self._beginning = asyncio.Lock()
        self._waiting: asyncio.Task[None] | None = None

    async def close(self) -> None:
        await cancel_and_wait(self._waiting)
        self.latest = None

    async def begin(self, provider: Provider, client_id: str) -> SignIn:
        if provider.kind != "subscription":
            raise InvalidInput("{name} has no sign-in. Give it an API key.", name=provider.name)
        if provider.id != CHATGPT and not client_id:
            raise InvalidInput("Give the client ID of a GitHub OAuth app of yours that has device flow turned on.")
        async with self._beginning:
            await self.close()
            flows = await asyncio.to_thread(self._models.vendors.subscriptions)
            proxy = proxy_for(
                "https://auth.openai.com" if provider.id == CHATGPT else "https://github.com", self._environment
            )
            http = clients.http_client(self._models.http, proxy)
            try:
                begun = await (
                    flows.begin_chatgpt(http) if provider.id == CHATGPT else flows.begin_copilot(http, client_id)
                )
            except flows.FAILURES as error:
                raise Refusal("sign-in-failed", self._explain(error)) from error
            self._waiting = asyncio.create_task(self._finish(provider, begun, (Refusal, *flows.FAILURES)))
            return self._tell(SignIn(provider.id, begun.url, begun.code, waiting=True))

    async def _finish(self, provider: Provider, begun: "DeviceCode", failures: tuple[type[Exception], ...]) -> None:
        problem = None
        try:
            key = await begun.approved()
            if provider.id == CHATGPT:  # Its tokens keep changing, so its key only tells one sign-in from the next.
                await self._secrets.remove_under(CHATGPT_TOKENS)
                tokens, key = key, new_id()
                await self._secrets.save(CHATGPT_TOKENS + key, tokens)
            await self._models.save_key(provider, None, key)
        except failures as error:
            problem = self._explain(error)
        self._tell(SignIn(provider.id, begun.url, begun.code, waiting=False, problem=problem))

    def _explain(self, error: Exception) -> str:
        said = (str(error) or type(error).__name__).partition(" Call `start()`")[0].rstrip(".")
        cause = known_cause(error) or said
        return Sentence("The sign-in failed: {cause}.", cause=shorten(self._secrets.redact(cause), 400))

    def _tell(self, sign_in: SignIn) -> SignIn:
        self.latest = sign_in
        self._events.publish(ModelsChanged())
        return sign_in
