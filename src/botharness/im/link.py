"""Keeps one identity connected, and runs its inbound and outbound work for as long as it is."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from datetime import datetime, timedelta
from typing import Any, assert_never

from botharness.chat.commands import PUBLIC_MENU, Command, Commands
from botharness.core.clock import Clock
from botharness.core.connection_faults import cause_without_text
from botharness.core.database import Database
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.events import Events
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.im import arrivals, grants, identities, outbox, platforms, positions, seen
from botharness.im.adapter import Account, Adapter, Backlog, BadCredentials, PlatformError
from botharness.im.arrivals import Arrived, ChatUnnamed
from botharness.im.dispatch import Dispatcher
from botharness.im.events import Chat, ChatEvent, Posted
from botharness.im.grants import ServiceGrantId
from botharness.im.identities import ChatAppsChanged, Health, Identity
from botharness.im.inbound import Inbound
from botharness.im.outbox import IntentWaiting
from botharness.im.platform import Platform
from botharness.im.relay import CardSettled

logger = logging.getLogger(__name__)

_SECONDS_TO_IDENTIFY = 30
_LONGEST_BACKOFF = 60
#: A connection that has lasted this long was a good one, so its end is not the latest of a series of failures.
_SECONDS_TO_PROVE = 30
_SECONDS_BETWEEN_MARKS = 3600
#: A message that comes later than this has the Host look for new skills.
_MENU_LASTS = timedelta(minutes=1)


def credentials_of(secrets: Secrets, platform: Platform, identity: Identity) -> dict[str, str]:
    values = {}
    for field in platform.fields:
        secret = secrets.get(identities.secret_name(identity.id, field.name))
        if (value := secret or identity.settings.get(field.name, field.default)) is None:
            raise BadCredentials("The {en} is not on this Host. Enter the credentials again.", en=field.label.en)
        values[field.name] = value
    return values


async def whose(platform: Platform, credentials: Mapping[str, str]) -> Account:
    adapter = await _open(platform, credentials)
    try:
        return await _identify(platform, adapter)
    finally:
        await adapter.close()


async def _open(platform: Platform, credentials: Mapping[str, str]) -> Adapter:
    platform.require_sdk()
    return await asyncio.to_thread(platform.open, credentials)


async def _identify(platform: Platform, adapter: Adapter) -> Account:
    try:
        async with asyncio.timeout(_SECONDS_TO_IDENTIFY):
            return await adapter.identify()
    except TimeoutError:
        raise PlatformError(
            "{name} did not answer within {seconds_to_identify} seconds.",
            name=platform.name,
            seconds_to_identify=_SECONDS_TO_IDENTIFY,
        ) from None


class Link:
    """It is also the `Sink` that its adapter reports to."""

    def __init__(self, services: Services, identity: Identity) -> None:
        self._services = services
        self._db = services[Database]
        self._secrets = services[Secrets]
        self._clock: Clock = services[Clock]  # type: ignore[type-abstract]
        self._identity = identity
        self._online = asyncio.Event()
        self._background = Tasks()
        self._named: set[str] = set()
        #: What this connection has put in each chat's menu, and when it last checked that for the chat's Grant.
        self._menus: dict[str | None, Sequence[Command]] = {}
        self._menu_checked: dict[ServiceGrantId, datetime] = {}
        #: The chats that this connection has yet to catch up on. None where the platform keeps events itself.
        self._behind: set[str] | None = None
        self.health = Health("connecting")
        self.adapter: Adapter | None = None
        self._inbound: Inbound | None = None
        self._dispatcher: Dispatcher | None = None

    async def run(self) -> None:
        backoff = 1
        while True:
            began, asked_to_wait = self._clock.now(), None
            try:
                await self._connect()
                reason = Sentence("The platform closed the connection.")
            except (PlatformError, StorageUnavailable) as error:
                reason, asked_to_wait = error.sentence, getattr(error, "retry_after", None)
            except Refusal as refusal:
                self._report(Health("stopped", problem := self._secrets.redact(refusal.sentence)))
                return await self._db.write_when_there_is_room(identities.record_problem, self._identity, problem)
            except Exception as error:
                # No traceback: an error may quote a message, or an address with the token in it.
                logger.error("A %s connection failed: %s", self._identity.platform, type(error).__name__)
                reason = Sentence("The connection failed ({name}).", name=cause_without_text(error))
            if (self._clock.now() - began).total_seconds() > _SECONDS_TO_PROVE:
                backoff = 1
            self.reconnecting(reason)
            await self._clock.sleep(asked_to_wait or backoff)
            backoff = min(2 * backoff, _LONGEST_BACKOFF)

    async def commit(self, event: ChatEvent) -> None:
        event = self._secrets.redact_in(event)
        if isinstance(event, Posted) and self._behind is not None and event.chat.id not in self._behind:
            await self._db.write(positions.commit_next, self._identity.id, event)
        else:
            await self._db.write(arrivals.commit, self._identity.id, event)

    async def commit_backlog(self, chat_id: str, backlog: Backlog) -> None:
        await self._db.write(positions.commit_backlog, self._identity.id, chat_id, self._secrets.redact_in(backlog))
        if self._behind:
            self._behind.discard(chat_id)

    async def count_events(self, first: int, last: int) -> None:
        await self._db.write(positions.count_events, self._identity.id, first, last)

    def connected(self) -> None:
        self._report(Health("connected"))

    def reconnecting(self, reason: str) -> None:
        self._report(Health("reconnecting", self._secrets.redact(reason)))

    def last_seen(self) -> dict[str, str]:
        return self._db.read(positions.last_seen, self._identity)

    def threads_in(self, chat_id: str) -> list[str]:
        return self._db.read(positions.latest_threads, self._identity, chat_id)

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Something that is nice to have. It is not waited for, and its failure changes nothing."""

        def done(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and task.exception():
                logger.debug("A background task failed: %s", type(task.exception()).__name__)

        self._background.spawn(work).add_done_callback(done)

    def hear(self, event: Arrived | ChatUnnamed | IntentWaiting | CardSettled) -> None:
        """Without a connection there is nothing to do: the next one looks for what has waited."""
        if not (self.adapter and self._inbound and self._dispatcher):
            return
        match event:
            case Arrived():
                self._inbound.lanes.nudge(event.grant_id)
                # A new chat may be that of the owner, who has a menu of their own.
                checked = self._menu_checked.get(event.grant_id)
                if not checked or self._clock.now() - checked > _MENU_LASTS:
                    self._menu_checked[event.grant_id] = self._clock.now()
                    self._in_background(self._show_commands(self.adapter))
            case IntentWaiting():
                self._dispatcher.lanes.nudge(event.grant_id)
            case CardSettled():
                self._in_background(self.adapter.retire_buttons(event.chat_id, event.message_id, event.text))
            case ChatUnnamed():
                if event.chat_id not in self._named:
                    self._named.add(event.chat_id)
                    self._in_background(self.list_chats(self.adapter))
            case _:
                assert_never(event)

    async def list_chats(self, adapter: Adapter) -> None:
        chats = await adapter.chats()
        self._named.update(chat.id for chat in chats)
        await self._db.write(_note_chats, self._identity, chats)

    async def _show_commands(self, adapter: Adapter) -> None:
        """Anyone can open a bot's menu, so skills are only in the owner's."""
        menus: dict[str | None, Sequence[Command]] = {None: PUBLIC_MENU}
        if own := self._db.read(grants.owners_own, self._identity):
            commands: Commands = self._services[Commands]  # type: ignore[type-abstract]
            menus[own.chat.id] = await commands.of(own.slug)
        for chat_id, menu in menus.items():
            if self._menus.get(chat_id) != menu:
                self._menus[chat_id] = menu
                await adapter.show_commands(menu, chat_id)

    async def _mark_online(self, platform: Platform) -> None:
        while True:
            await self._online.wait()
            await self._db.write_when_there_is_room(positions.mark_online, self._identity.id, platform)
            await asyncio.sleep(_SECONDS_BETWEEN_MARKS)  # Unlike the Clock's, it stands still while the machine sleeps.

    async def _connect(self) -> None:
        platform = platforms.get(self._identity.platform)
        async with AsyncExitStack() as stack:
            adapter = await _open(platform, credentials_of(self._secrets, platform, self._identity))
            stack.push_async_callback(adapter.close)
            account = await _identify(platform, adapter)
            if account.fingerprint != self._identity.account.fingerprint:
                raise BadCredentials("These credentials now belong to another account, {name}.", name=account.name)
            await self._db.write(identities.record_account, self._identity, account)
            if platform.capabilities.history:
                self._behind = await self._db.write(positions.hold, self._identity)

            self.adapter, self._background, self._menus = adapter, Tasks(), {}
            self._inbound = Inbound(self._services, platform, adapter, self._in_background)
            self._dispatcher = Dispatcher(self._services, platform, adapter, self._online)
            stack.push_async_callback(self._wind_down, self._inbound, self._dispatcher)
            for grant in self._db.read(grants.of, self._identity):
                self._menu_checked[grant.id] = self._clock.now()
                self._inbound.lanes.nudge(grant.id)
                self._dispatcher.lanes.nudge(grant.id)
            self._in_background(self.list_chats(adapter))
            self._in_background(self._show_commands(adapter))
            self._in_background(self._mark_online(platform))
            await adapter.listen(self)

    async def _wind_down(self, inbound: Inbound, dispatcher: Dispatcher) -> None:
        self.adapter = self._inbound = self._dispatcher = None
        self._online.clear()
        await asyncio.gather(inbound.lanes.close(), dispatcher.close(), self._background.close())
        with suppress(StorageUnavailable):
            await self._db.write(outbox.give_up_on_interrupted, self._identity.id)

    def _report(self, health: Health) -> None:
        (self._online.set if health.status == "connected" else self._online.clear)()
        if health != self.health:
            self.health = health
            self._services[Events].publish(ChatAppsChanged(self._identity.slug))


def _note_chats(tx: Transaction, identity: Identity, chats: list[Chat]) -> None:
    for chat in chats:
        seen.note(tx, identity, chat)
        if grant := grants.for_chat(tx, identity, chat.id):
            grants.rename(tx, grant, chat.name)
