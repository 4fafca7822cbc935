"""Sends what is in the mail Outbox, and tries again for as long as that cannot make a second copy."""

import asyncio
import logging
from functools import partial

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.outbox import INTERRUPTED, Accepted, Deferred, Failed, Outcome
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.tools.accounts import store
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.mail import imap, outbox, smtp
from botharness.tools.accounts.mail.mailbox import MailId
from botharness.tools.accounts.mail.outbox import Mail, MailWaiting
from botharness.tools.accounts.store import Account

logger = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 30, 600
#: A send that is under way when the Host stops gets this long, so that it need not end as unknown.
_SECONDS_OF_GRACE = 3


class Sender(Lifecycle):
    def __init__(self, db: Database, logins: Logins, clock: Clock, events: Events) -> None:
        self._db = db
        self._logins = logins
        self._clock = clock
        self._retrying, self._under_way = Tasks(), Tasks()
        self._tries: dict[str, asyncio.Task[None]] = {}
        #: Sends whose outcome a call waits for. Of the others, the Bot is told in its Inbox.
        self._attended: set[str] = set()
        events.subscribe(MailWaiting, lambda event: self._begin(event.send_id))

    async def start(self) -> None:
        for send in [] if self._db.recovery else self._db.read(outbox.unfinished):
            if send.state == "started":
                self._under_way.spawn(self._record(send.id, INTERRUPTED))
            else:
                self._begin(send.id)

    async def close(self) -> None:
        await self._retrying.close()
        await self._under_way.close(grace=_SECONDS_OF_GRACE)

    async def first_try(self, send_id: str) -> None:
        """Waits for it. Cancelling this leaves the email in the Outbox."""
        if under_way := self._tries.get(send_id):
            self._attended.add(send_id)
            try:
                await asyncio.shield(under_way)
            finally:
                self._attended.remove(send_id)

    def _begin(self, send_id: str, wait: float = FIRST_RETRY_SECONDS) -> None:
        self._tries[send_id] = self._under_way.spawn(self._try(send_id, wait))

    async def _try(self, send_id: str, wait: float) -> None:
        try:
            if isinstance(await self._send(send_id), Deferred):
                self._retrying.spawn(self._retry(send_id, wait))
        finally:
            self._tries.pop(send_id, None)

    async def _retry(self, send_id: str, wait: float) -> None:
        await self._clock.sleep(wait)
        self._begin(send_id, min(2 * wait, _LONGEST_RETRY_SECONDS))

    async def _send(self, send_id: str) -> Outcome:
        try:
            send, mail = await self._db.read_on_thread(outbox.waiting, send_id)
            self._db.read(outbox.require_allowed, send, self._clock.now())
            account = self._db.read(store.get, send.account_id)
            begin = partial(self._db.write_when_there_is_room, outbox.start, send_id)
            login, environment = self._logins.of(account), self._logins.environment
            outcome = await smtp.send(login, environment, account.name, send.recipients, mail.content, begin)
        except Refusal as refusal:
            return await self._record(send_id, Failed(refusal.sentence))
        await self._record(send_id, outcome)
        if isinstance(outcome, Accepted):
            await self._file(account, mail)
        return outcome

    async def _record(self, send_id: str, outcome: Outcome) -> Outcome:
        await self._db.write_when_there_is_room(outbox.record, send_id, outcome, tell=send_id not in self._attended)
        return outcome

    async def _file(self, account: Account, mail: Mail) -> None:
        copy = (mail.bcc_header + mail.content).encode()
        try:
            answered = MailId.parse(mail.answers, [account])[0] if mail.answers else None
            await imap.run(
                self._logins.of(account),
                self._logins.environment,
                lambda mailbox: mailbox.file_as_sent(copy, mail.message_id, answered),
            )
        except Refusal as refusal:
            logger.warning("An email was sent, but not filed in its mailbox: %s", refusal.message)
