"""After the acknowledgement: fetches what a message needs to be understood, then admits it. A fetch that fails
costs only what it would have brought, and the Bot is told what is missing.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from itertools import takewhile
from typing import Any, TypeVar

from msgspec.structs import replace

from botharness.chat.attachments import recordings
from botharness.chat.attachments.intake import Intake, require_within_limit
from botharness.chat.attachments.store import Attachment
from botharness.chat.messaging.attached import MOST_PER_MESSAGE
from botharness.core.clock import Clock
from botharness.core.connection_faults import cause_without_text
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.secrets import Secrets
from botharness.core.services import Services
from botharness.im import admission, controls, grants, sources, threads
from botharness.im.adapter import Adapter, PlatformError
from botharness.im.admission import Prepared
from botharness.im.arrivals import is_addressed
from botharness.im.events import Destination, Edited, Posted, Recalled, RemoteFile
from botharness.im.grants import ServiceGrant, ServiceGrantId
from botharness.im.lanes import Lanes
from botharness.im.platform import Platform
from botharness.im.presence import Presence
from botharness.im.sources import Arrival

logger = logging.getLogger(__name__)

T = TypeVar("T")

_AT_ONCE = 20
_THREAD_MESSAGES = 15
_SECONDS_FOR_A_READ = 10
_SECONDS_FOR_A_FILE = 180
#: The rest of the chat waits meanwhile. The Bot can still fetch a slower file itself.
_SECONDS_FOR_A_MESSAGES_FILES = 15


async def patiently(read: Awaitable[T], seconds: float = _SECONDS_FOR_A_READ) -> T:
    """However a read of the platform goes wrong, it ends in a `Refusal` that names no address."""
    try:
        async with asyncio.timeout(seconds):
            return await read
    except Refusal:
        raise
    except TimeoutError:
        raise PlatformError("The platform did not answer within {seconds} seconds.", seconds=seconds) from None
    except Exception as error:
        logger.error("A read of a chat platform failed with %s", type(error).__name__)
        raise PlatformError("The read failed ({name}).", name=cause_without_text(error)) from None


async def fetch(intake: Intake, adapter: Adapter, file: RemoteFile) -> Attachment:
    require_within_limit(file.name, file.size or 0)
    return await patiently(intake.receive(file.name, adapter.download(file)), _SECONDS_FOR_A_FILE)


class Inbound:
    def __init__(
        self,
        services: Services,
        platform: Platform,
        adapter: Adapter,
        in_background: Callable[[Coroutine[Any, Any, None]], None],
    ) -> None:
        self._db = services[Database]
        self._intake = services[Intake]
        self._secrets = services[Secrets]
        self._platform = platform
        self._adapter = adapter
        self._in_background = in_background
        self._presence = Presence(services, adapter, can_edit=platform.capabilities.buttons)
        self._controls = controls.Controls(services)
        self.lanes = Lanes(services[Clock], self._admit_next)  # type: ignore[type-abstract]

    async def _admit_next(self, grant_id: ServiceGrantId) -> bool:
        if not (arrived := self._db.read(sources.arrived, grant_id, _AT_ONCE)):
            return False
        grant = self._db.read(grants.get, grant_id)
        messages = list(takewhile(lambda each: not self._db.read(controls.is_control, grant, each[1]), arrived.items()))
        if not messages:
            await self._controls.run(grant, *next(iter(arrived.items())))
            return True
        fetched = await asyncio.gather(*(self._prepare(grant, *each) for each in messages))
        batch = [self._secrets.redact_in(each) for each in fetched]
        awaited = await self._db.write_when_there_is_room(admission.admit_all, grant_id, batch)
        if awaited:
            self._in_background(
                self._presence.show(grant, Destination(grant.chat.id, threads.answering(awaited), awaited.message_id))
            )
        return True

    async def _prepare(self, grant: ServiceGrant, seq: int, arrival: Arrival) -> Prepared:
        if isinstance(arrival, Recalled):
            return Prepared(seq, arrival)
        if isinstance(arrival, Edited):
            return Prepared(seq, replace(arrival, message=await self._complete(arrival.message)))
        message = await self._controls.with_skill(grant, await self._complete(arrival))
        missing: list[str] = []
        if not is_addressed(message):  # Other files can wait until the Bot asks, but these are the message's words.
            notes = [each for each in message.files if recordings.is_voice_note(each.name)]
            return Prepared(seq, message, (), await self._files(notes, missing), tuple(missing))
        context, files = await asyncio.gather(
            self._context(grant, message, missing), self._files(admission.files_of(message), missing)
        )
        return Prepared(seq, message, context, files, tuple(missing))

    async def _complete(self, message: Posted) -> Posted:
        try:
            return await patiently(self._adapter.complete(message))
        except Refusal:
            return message

    async def _context(self, grant: ServiceGrant, message: Posted, missing: list[str]) -> tuple[Posted, ...]:
        """A bare "Yes" deep in a thread means nothing without what came before it."""
        if not (message.thread_id and self._platform.capabilities.history) or grant.person_id:
            return ()
        try:
            read = self._adapter.history(message.chat, thread_id=message.thread_id, limit=_THREAD_MESSAGES)
            earlier = (await patiently(read)).messages
        except Refusal as refusal:
            missing.append(f"Earlier messages in this thread could not be read: {refusal.message}")
            return ()
        return tuple(each for each in earlier if each.at <= message.at and each.message_id != message.message_id)

    async def _files(self, wanted: Sequence[RemoteFile], missing: list[str]) -> tuple[Attachment, ...]:
        files: list[Attachment] = []
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_MESSAGES_FILES):
                for file in wanted[:MOST_PER_MESSAGE]:
                    try:
                        files.append(await fetch(self._intake, self._adapter, file))
                    except Refusal as refusal:
                        missing.append(f"{file.name} could not be fetched: {refusal.message}")
        except TimeoutError:
            missing.append("Some files were slow to come. Fetch those that you need with bridge_attachment_save.")
        return tuple(files)
