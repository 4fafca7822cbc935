"""Writing mail."""

import asyncio
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta

from botharness.bots.identity.store import Slug
from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import derived_id, new_id
from botharness.core.sentences import Sentence
from botharness.core.text import label, require_body
from botharness.core.tool import described, tool
from botharness.engine.files import files
from botharness.engine.files.naming import existing
from botharness.engine.files.roots import Authority
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval
from botharness.tools.accounts import store
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.mail import imap, outbox
from botharness.tools.accounts.mail.mailbox import MailId
from botharness.tools.accounts.mail.sender import Sender
from botharness.tools.accounts.store import Account

if TYPE_CHECKING:
    from botharness.tools.accounts.mail.composing import Letter

_MOST_ATTACHED_BYTES = 25 * 1024 * 1024

People = Annotated[tuple[Annotated[str, Meta(max_length=2000)], ...], Meta(max_length=100)]
Subject = Annotated[str, Meta(max_length=500)]
Paths = Annotated[tuple[str, ...], Meta(max_length=20), described("Paths of files.")]
ReplyTo = Annotated[str, described("The id of the email that this answers. It gives `to` and `subject`.")]


class _Written(NamedTuple):
    """As the model gave it."""

    body: str
    to: People
    subject: str
    reply_to: str
    reply_all: bool
    cc: People
    bcc: People
    attachments: Paths
    account: str | None


class Composer:
    def __init__(self, db: Database, logins: Logins, authority: Authority, clock: Clock) -> None:
        self._db = db
        self._logins = logins
        self._authority = authority
        self._clock = clock

    async def compose(self, call: ToolCall, written: _Written) -> tuple[Account, "Letter", MailId | None]:
        from email.headerregistry import Address

        from botharness.tools.accounts.mail.composing import File, Letter, addresses

        require_body(written.body, "The body")
        accounts = self._db.read(store.chosen, call.session.owner, "mail", written.account)
        answered, account = (
            MailId.parse(written.reply_to, accounts) if written.reply_to else (None, store.only(accounts))
        )
        login, roots = self._logins.of(account), self._authority.roots(call.session)

        def load() -> list[File]:
            loaded: list[File] = []
            for place in (roots.locate(existing(roots, path)) for path in written.attachments):
                loaded.append(File(label(place.path.name), files.load(place, _MOST_ATTACHED_BYTES)))
                if sum(len(each.content) for each in loaded) > _MOST_ATTACHED_BYTES:
                    raise Refusal("too-large", f"The attachments are over {_MOST_ATTACHED_BYTES >> 20} MiB together.")
            return loaded

        letter = Letter(
            sender=Address(login.sender_name, *account.name.rsplit("@", 1)),
            to=addresses(written.to),
            cc=addresses(written.cc),
            bcc=addresses(written.bcc),
            subject=label(written.subject),
            body=written.body,
            files=await asyncio.to_thread(load),
        )
        if answered:
            letter = await imap.run(
                login,
                self._logins.environment,
                lambda mailbox: letter.answering(mailbox.headers(answered), everyone=written.reply_all),
            )
        return account, letter, answered

    async def encode(self, letter: "Letter", message_id: str) -> str:
        now = self._clock.now().astimezone(self._db.read(time_zone.of_human))
        return await asyncio.to_thread(letter.encoded, message_id, now)


@tool(family="mail", listed=False, effects=True)
async def mail_send(
    call: ToolCall,
    composer: Composer,
    db: Database,
    sender: Sender,
    approver: Approver,
    /,
    body: str,
    to: People = (),
    subject: Subject = "",
    reply_to: ReplyTo = "",
    reply_all: bool = False,
    cc: People = (),
    bcc: People = (),
    attachments: Paths = (),
    account: str | None = None,
) -> str:
    """Send an email as the Human, in plain text, or reply to one. They are first shown all of it, to allow it."""
    written = _Written(body, to, subject, reply_to, reply_all, cc, bcc, attachments, account)
    account_used, letter, answered = await composer.compose(call, written)
    if not letter.recipients:
        raise InvalidInput("Give `to`, or the id of an email in `reply_to`.")
    detail = await asyncio.to_thread(letter.shown)
    digest = derived_id(detail)
    before = db.read(outbox.states_of_same, digest)
    if before & {"pending", "started"}:
        return "This very email is already in the Outbox. It goes out by itself."
    action = Sentence("send this email a second time") if before - {"failed"} else Sentence("send this email")
    approver.require(call, Approval(action, detail, "text", f"mail:{account_used.id}", "", once_only=True))

    message_id = _new_message_id(letter)
    mail = outbox.Mail(message_id, await composer.encode(letter, message_id), letter.bcc_header(), str(answered or ""))
    slug = Slug(call.session.owner)
    send_id = await db.write(outbox.accept, slug, account_used.id, letter.recipients, letter.subject, digest, mail)
    await sender.first_try(send_id)
    return db.read(outbox.for_bot, send_id)


@tool(family="mail", listed=False, effects=True)
async def mail_draft(
    call: ToolCall,
    composer: Composer,
    logins: Logins,
    /,
    body: str,
    to: People = (),
    subject: Subject = "",
    reply_to: ReplyTo = "",
    reply_all: bool = False,
    cc: People = (),
    bcc: People = (),
    attachments: Paths = (),
    account: str | None = None,
) -> str:
    """Save an email or a reply in the Human's Drafts folder, for them to edit and send. Nothing is sent."""
    written = _Written(body, to, subject, reply_to, reply_all, cc, bcc, attachments, account)
    sender, letter, _ = await composer.compose(call, written)
    content = (letter.bcc_header() + await composer.encode(letter, _new_message_id(letter))).encode()
    await imap.run(logins.of(sender), logins.environment, lambda mailbox: mailbox.save_draft(content))
    return f"Saved in the Drafts of {sender.name}. It was not sent."


def _new_message_id(letter: "Letter") -> str:
    return f"<{new_id()}@{letter.sender.domain}>"
