"""Waits on each watched inbox by IDLE. The server does the filtering, so other mail costs no tokens."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from zoneinfo import ZoneInfo

from botharness.bots.identity.store import RosterChanged
from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.tools.accounts import store
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.mail import imap, watches
from botharness.tools.accounts.mail.mailbox import Filter, Mailbox
from botharness.tools.accounts.mail.servers import SIGN_IN_REFUSED
from botharness.tools.accounts.mail.watches import Watch
from botharness.tools.accounts.store import Account, AccountsChanged

logger = logging.getLogger(__name__)

#: Routers drop a silent connection long before IMAP's 29 minutes. A server without IDLE is asked this often.
RENEW_SECONDS = 240
#: After a wake, so that a flood of mail is told in batches.
REST_SECONDS = 60
#: The wait doubles after each failure. Providers lock an account whose wrong password is tried often.
FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS, _SIGN_IN_RETRY_SECONDS = 5, 300, 1800
_MOST_LISTED = 10


class Watcher(Lifecycle):
    def __init__(self, db: Database, logins: Logins, clock: Clock, events: Events) -> None:
        self._db = db
        self._logins = logins
        self._clock = clock
        self._events = events
        self._tasks = Tasks()
        #: By the account's revision.
        self._running: dict[str, asyncio.Task[None]] = {}

    async def start(self) -> None:
        self._events.subscribe(AccountsChanged, self._follow)
        self._events.subscribe(RosterChanged, self._follow)
        self._follow()

    async def close(self) -> None:
        await self._tasks.close()

    def _follow(self, _: object = None) -> None:
        accounts = self._db.read(lambda db: [store.get(db, each.account_id) for each in watches.active(db)])
        wanted = {each.revision: each for each in accounts}
        for revision in self._running.keys() - wanted.keys():
            self._running.pop(revision).cancel()
        for revision in wanted.keys() - self._running.keys():
            self._running[revision] = self._tasks.spawn(self._keep_watching(wanted[revision]))

    async def _keep_watching(self, account: Account) -> None:
        wait = FIRST_RETRY_SECONDS
        while True:
            began = self._clock.now()
            try:
                await self._watch(account)
            except Refusal as refusal:
                if (self._clock.now() - began).total_seconds() > RENEW_SECONDS:
                    wait = FIRST_RETRY_SECONDS
                wait = _SIGN_IN_RETRY_SECONDS if refusal.code == SIGN_IN_REFUSED else wait
                await self._db.write_when_there_is_room(store.set_problem, account, refusal.message)
            except Exception:
                logger.exception("Watching an inbox failed")
            await self._clock.sleep(wait)
            wait = min(2 * wait, _LONGEST_RETRY_SECONDS)

    async def _watch(self, account: Account) -> None:
        """One connection is listening before the other looks, so no message can arrive unnoticed between the two."""
        connect = partial(imap.connected, self._logins.of(account), self._logins.environment)
        async with connect() as listener, connect() as reader:
            await listener.do(lambda mailbox: mailbox.open("INBOX"))
            can_idle = await listener.do(lambda mailbox: mailbox.client.has_capability("IDLE"))
            while True:
                if can_idle:
                    await listener.do(lambda mailbox: mailbox.client.idle())
                if await self._look(account, reader):
                    await self._clock.sleep(REST_SECONDS)
                with suppress(TimeoutError):
                    async with deadline(self._clock, RENEW_SECONDS):
                        await listener.heard()
                await listener.do(lambda mailbox: mailbox.client.idle_done() if can_idle else mailbox.client.noop())

    async def _look(self, account: Account, reader: imap.Connection) -> bool:
        """Whether it woke a Bot."""
        woke, zone = False, self._db.read(time_zone.of_human)
        for watch in (each for each in self._db.read(watches.active) if each.account_id == account.id):
            validity, last_uid, news = await reader.do(partial(_news, account, watch, zone))
            if (validity, last_uid) != (watch.uid_validity, watch.last_uid):
                await self._db.write_when_there_is_room(watches.advance, watch, validity, last_uid, news)
                woke = woke or bool(news)
        await self._db.write_when_there_is_room(store.set_problem, account, None)
        return woke


def _news(account: Account, watch: Watch, zone: ZoneInfo, mailbox: Mailbox) -> tuple[int, int, list[str]]:
    from botharness.tools.accounts.mail import listing

    folder = mailbox.open("INBOX")
    last_uid = mailbox.last_uid(folder)
    if watch.last_uid is None or watch.uid_validity != folder.validity:  # In a renumbered inbox, all would look new.
        return folder.validity, last_uid, []
    if last_uid <= watch.last_uid:
        return folder.validity, watch.last_uid, []
    found = mailbox.search(Filter(watch.sender, watch.subject, watch.words, after_uid=watch.last_uid))
    uids = [uid for uid in found if uid <= last_uid]
    news = [listing.entry(account, folder, start, zone) for start in mailbox.starts(uids[-_MOST_LISTED:])]
    more = [f"And {len(uids) - _MOST_LISTED} more, which mail_search finds."] * (len(uids) > _MOST_LISTED)
    return folder.validity, last_uid, news + more
