import asyncio
from datetime import timedelta
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, checking
from botharness.core.method import method
from botharness.core.outbox import Verdict
from botharness.core.records import Record
from botharness.core.text import label, require_name
from botharness.core.transaction import Reader, Transaction
from botharness.tools.accounts import providers, store
from botharness.tools.accounts.calendar import remote
from botharness.tools.accounts.logins import Login, Logins
from botharness.tools.accounts.mail import composing, imap, outbox, smtp, watches
from botharness.tools.accounts.mail.servers import SIGN_IN_REFUSED
from botharness.tools.accounts.providers import AccountProvider
from botharness.tools.accounts.store import Kind

Line = Annotated[str, Meta(max_length=2000)]


class AccountSummary(Record, frozen=True):
    id: str
    kind: Kind
    name: str
    enabled_for: list[Slug]
    #: Why its mail cannot be watched.
    problem: str | None = None
    #: Approved emails that may yet be sent. While there are any, the account cannot be removed.
    unsent: list[outbox.MailSend] | None = None


class AccountList(Record, frozen=True):
    accounts: list[AccountSummary]


class AccountProviders(Record, frozen=True):
    providers: list[AccountProvider]


class AccountSaved(Record, frozen=True):
    account_id: str


class MailWatch(Record, frozen=True):
    id: str
    account_id: str
    sender: str
    subject: str
    words: str
    instruction: str


class MailWatches(Record, frozen=True):
    watches: list[MailWatch]


class MailSends(Record, frozen=True):
    sends: list[outbox.MailSend]


@method
def accounts(db: Reader, /) -> AccountList:
    """Every mail and calendar account. Never how to sign in to one."""
    watched, summaries = {each.account_id for each in watches.active(db)}, []
    for each in store.every(db):
        problem = each.problem if each.id in watched else None
        unsent = outbox.unsent(db, each.id) or None
        summaries.append(AccountSummary(each.id, each.kind, each.name, store.bots_with(db, each.id), problem, unsent))
    return AccountList(summaries)


@method
def account_providers() -> AccountProviders:
    """The servers of the large providers, and what each needs first."""
    return AccountProviders(providers.known())


@method
async def mail_account_save(
    logins: Logins,
    /,
    email: Line,
    password: Line,
    imap_url: Line,
    smtp_url: Line,
    username: Line = "",
    sender_name: Line = "",
) -> AccountSaved:
    """Signs in to both servers, and saves the account if that works. It replaces one with the same address.

    A server is `host:port`. Ports 993 and 465 use TLS, as does `imaps://` or `smtps://`. Others use STARTTLS.
    """
    found = composing.addresses([email])
    if len(found) != 1 or not password.strip():
        raise InvalidInput("Give one email address, and its password.")
    address = found[0].addr_spec
    login = Login(
        username=label(username) or address,
        password=password.strip(),
        url=imap_url.strip(),
        smtp_url=smtp_url.strip(),
        sender_name=label(sender_name) or found[0].display_name,
    )
    with checking("imapUrl"), checking("password", SIGN_IN_REFUSED):
        await imap.run(login, logins.environment, lambda mailbox: mailbox.open("INBOX"))
    with checking("smtpUrl"):
        await asyncio.to_thread(smtp.check, login, logins.environment)
    return AccountSaved((await logins.save("mail", address, login)).id)


@method
async def calendar_account_save(
    logins: Logins, clock: Clock, /, name: Line, url: Line, username: Line = "", password: Line = ""
) -> AccountSaved:
    """Reads a CalDAV server's calendars, and saves the account if that works. It replaces one of the same name.

    Without a user name, `url` is a link to an iCalendar file, which can only be read.
    """
    name, url, username = require_name(name, "calendar"), str(remote.parse_url(url)), label(username)
    login = Login(url=url, username=username, password=password.strip() if username else url)
    if username:
        with checking("url"), checking("password", SIGN_IN_REFUSED):
            async with remote.connected(login, logins.environment) as server:
                login = replace(login, url=str(await server.find_home()))
    async with remote.connected(login, logins.environment) as server:
        if not (calendars := await server.calendars(name)):
            raise InvalidInput("That account has no calendar yet. Create one in your calendar app.")
        await server.files(calendars[0], clock.now(), clock.now() + timedelta(days=1))
    return AccountSaved((await logins.save("calendar", name, login)).id)


@method
async def account_remove(db: Database, logins: Logins, /, account_id: str) -> None:
    """Takes an account from every Bot, and deletes its password. Nothing changes on its server.

    It is refused as `unsent-mail` until `mailSendResolve` has settled each of the account's `unsent` emails.
    """

    def remove(tx: Transaction) -> store.Account:
        outbox.require_none_unsent(tx, account_id)
        return store.remove(tx, account_id)

    await logins.forget(await db.write(remove))


@method
def account_enable(tx: Transaction, /, slug: Slug, account_id: str, enabled: bool) -> None:
    """Gives a Bot and its Assignments an account, or takes it away, with the Bot's watches on it."""
    store.set_enabled(tx, slug, account_id, enabled)


@method
def mail_watches(db: Reader, /, slug: Slug) -> MailWatches:
    """The filters by which new mail wakes a Bot."""
    return MailWatches(
        [
            MailWatch(each.id, each.account_id, each.sender, each.subject, each.words, each.instruction)
            for each in watches.of_bot(db, slug)
        ]
    )


@method
def mail_watch_remove(tx: Transaction, /, slug: Slug, watch_id: str) -> None:
    """Ends a watch."""
    watches.remove(tx, slug, watch_id)


@method
def mail_sends(db: Reader, /, slug: Slug) -> MailSends:
    """A Bot's emails in the Outbox, newest first. `accepted` means that the SMTP server took it."""
    return MailSends(outbox.of_bot(db, slug))


@method
def mail_send_resolve(tx: Transaction, /, send_id: str, verdict: Verdict) -> None:
    """Settles an email that failed or whose outcome is unknown. `drop` also takes back one that waits."""
    outbox.resolve(tx, send_id, verdict)
