"""Sends a connected identity's intents: in order within a chat, one part at a time, and no faster than is allowed."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from botharness.agent.decisions import store as decisions
from botharness.chat.attachments import store as attachments
from botharness.chat.attachments.store import Attachment
from botharness.core.clock import Clock
from botharness.core.connection_faults import cause_without_text
from botharness.core.database import Database
from botharness.core.endpoints import OwnAddress
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.core.tasks import Tasks
from botharness.core.text import fence_for
from botharness.core.transaction import Reader
from botharness.im import cards, outbox
from botharness.im.adapter import Accepted, Adapter, Deferred, Failed, Outcome, Unknown
from botharness.im.grants import ServiceGrantId
from botharness.im.lanes import Lanes
from botharness.im.outbox import Intent
from botharness.im.platform import Platform

logger = logging.getLogger(__name__)

#: Takes the part's idempotency key.
Part = Callable[[str], Awaitable[Outcome]]

_SECONDS_FOR_A_SEND = 300
#: A send that is under way when its connection ends gets this long, so that it need not end as unknown.
_SECONDS_OF_GRACE = 3
_LONGEST_BACKOFF = 60


class Dispatcher:
    def __init__(self, services: Services, platform: Platform, adapter: Adapter, online: asyncio.Event) -> None:
        self._db = services[Database]
        self._clock: Clock = services[Clock]  # type: ignore[type-abstract]
        self._secrets = services[Secrets]
        self._profile = services[Profile]
        self._public_url = services[OwnAddress].public_url
        self._platform = platform
        self._adapter = adapter
        self._online = online
        self._free_at: dict[ServiceGrantId, datetime] = {}
        self._under_way = Tasks()
        self.lanes = Lanes(self._clock, self._send_next)

    async def close(self) -> None:
        await self.lanes.close()
        await self._under_way.close(grace=_SECONDS_OF_GRACE)

    async def _send_next(self, grant_id: ServiceGrantId) -> bool:
        if not (intent := self._db.read(outbox.next_for, grant_id)):
            return False
        if intent.state == "started":  # Only after a fault in recording what came of it.
            await self._db.write(outbox.record, intent.id, Unknown(Sentence("The outcome could not be recorded.")))
            return True
        parts = await self._parts(intent)
        for number in range(min(intent.parts_sent, len(parts) - 1), len(parts)):
            if not isinstance(await self._send_part(intent, parts, number), Accepted):
                break
        return True

    async def _send_part(self, intent: Intent, parts: list[Part], number: int) -> Outcome | None:
        backoff = 1
        while True:
            await self._pace(intent.grant_id)
            await self._online.wait()
            attempt = self._under_way.spawn(self._attempt(intent, parts, number))
            if not isinstance(outcome := await asyncio.shield(attempt), Deferred):
                return outcome
            await self._clock.sleep(outcome.seconds or backoff)
            backoff = min(2 * backoff, _LONGEST_BACKOFF)

    async def _attempt(self, intent: Intent, parts: list[Part], number: int) -> Outcome | None:
        if not await self._db.write_when_there_is_room(outbox.start, intent.id, len(parts)):
            return None
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_SEND):
                outcome = await parts[number](f"{intent.id}-{number}")
        except Exception as error:
            logger.error("A send to %s broke off: %s", self._platform.name, type(error).__name__)
            outcome = Unknown(f"The send broke off ({cause_without_text(error)}).")
        if not isinstance(outcome, Accepted):
            outcome = replace(outcome, reason=self._secrets.redact(outcome.reason))
        await self._db.write_when_there_is_room(outbox.record, intent.id, outcome)
        return outcome

    async def _pace(self, grant_id: ServiceGrantId) -> None:
        limits, now = self._platform.capabilities, self._clock.now()
        gap = timedelta(seconds=limits.seconds_between_sends)
        # Further ahead than a whole burst, it was counted from a clock that has since gone back.
        busy_until = min(self._free_at.get(grant_id, now), now + limits.burst * gap)
        self._free_at[grant_id] = free_at = max(busy_until, now) + gap
        if (wait := (free_at - limits.burst * gap - now).total_seconds()) > 0:
            await self._clock.sleep(wait)

    async def _parts(self, intent: Intent) -> list[Part]:
        """What cannot be sent at all becomes one part that fails, and so takes the same path as any refusal."""
        try:
            if intent.kind == "file":
                return [await self._file(intent)]
            if intent.kind == "card":
                return await self._card(intent)
            return await self._text(intent, intent.notice or self._db.read(_body_of, intent))
        except Refusal as refusal:
            return [partial(_fail, refusal.sentence)]
        except Exception as error:
            logger.exception("A message could not be put in the form of %s", self._platform.name)
            return [partial(_fail, f"It could not be formatted ({type(error).__name__}).")]

    async def _text(self, intent: Intent, markdown: str) -> list[Part]:
        if not (rendered := await asyncio.to_thread(self._adapter.render, self._secrets.redact(markdown))):
            raise Refusal("empty", "There is nothing in it to show.")
        return [partial(self._adapter.send, intent.route, part) for part in rendered]

    async def _card(self, intent: Intent) -> list[Part]:
        assert intent.event_id
        decision = self._db.read(decisions.get, intent.event_id)
        link = cards.link_to(decision, self._public_url)
        # Beside buttons, text is literal, and so can have no link.
        text, buttons, whole = cards.shown(
            intent, decision, with_buttons=self._platform.capabilities.buttons and not link
        )
        text = self._secrets.redact("\n".join(filter(None, (intent.notice, text))))
        if buttons:
            return [partial(self._adapter.send_buttons, intent.route, text, buttons)]
        fence = fence_for(text)
        parts = await self._text(intent, f"{fence}\n{text}\n{fence}\n\n{link or ''}")
        # The file goes first, so that the code to answer with comes only if all of the card did.
        return [partial(self._send_as_file, intent, whole), *parts] if whole else parts

    async def _send_as_file(self, intent: Intent, text: str, key: str) -> Outcome:
        with TemporaryDirectory() as folder:
            path = Path(folder, cards.FILE_NAME)
            await asyncio.to_thread(path.write_text, self._secrets.redact(text), "utf-8")
            return await self._adapter.send_file(intent.route, path, path.name, "text/plain", key)

    async def _file(self, intent: Intent) -> Part:
        if not (attachment := intent.file_id and self._db.read(attachments.find, intent.file_id)):
            raise Refusal("not-found", "The file was erased before it was sent.")
        await asyncio.to_thread(self._inspect, attachment)
        path = attachments.path_of(self._profile, attachment)
        return partial(self._adapter.send_file, intent.route, path, attachment.name, attachment.mime)

    def _inspect(self, attachment: Attachment) -> None:
        limit = self._platform.capabilities.file_bytes
        with attachments.open_file(self._profile, attachment) as file:
            if os.fstat(file.fileno()).st_size > limit:
                too_large = f"{attachment.name} is over {self._platform.name}'s limit of {limit / 1e6:.0f} MB."
                raise Refusal("too-large", too_large)
            content = attachment.name.encode() + file.read()
        if any(key.encode() in content for key in self._secrets.guarded):
            raise Refusal("secret", "The file holds one of this Host's keys, so it was not sent.")


async def _fail(reason: str, _: str) -> Outcome:
    return Failed(reason)


def _body_of(db: Reader, intent: Intent) -> str:
    return str(db.value("SELECT body FROM source_events WHERE id = ?", (intent.event_id,)))
