"""Finding, reading and filing mail."""

import asyncio
import email
import email.policy
from datetime import date
from functools import partial
from io import BytesIO
from typing import Annotated

from msgspec import Meta

from botharness.chat.attachments import names
from botharness.core import time_zone
from botharness.core.database import Database
from botharness.core.errors import NotFound, Refusal
from botharness.core.tool import described, tool
from botharness.engine.files import documents, files, uploads
from botharness.engine.files.roots import Authority
from botharness.engine.sessions.toolbox import ToolCall, WithImages
from botharness.tools.accounts import store
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.mail import imap
from botharness.tools.accounts.mail.mailbox import Filter, Mailbox, MailId
from botharness.tools.accounts.store import Account
from botharness.tools.web.tools import untrusted

Words = Annotated[str, Meta(max_length=200)]
Count = Annotated[int, Meta(ge=1)]


@tool(family="mail", listed=False)
async def mail_search(
    call: ToolCall,
    db: Database,
    logins: Logins,
    /,
    words: Annotated[Words, described("Leave out to list the newest.")] = "",
    sender: Words = "",
    unread: bool = False,
    since: date | None = None,
    before: date | None = None,
    folder: Annotated[str, described("Or sent, drafts, archive, or a name.")] = "inbox",
    account: str | None = None,
    count: Annotated[int, Meta(ge=1, le=100)] = 15,
) -> str:
    """List or search the Human's email, newest first."""
    from botharness.tools.accounts.mail import listing

    accounts, zone = db.read(store.chosen, call.session.owner, "mail", account), db.read(time_zone.of_human)
    wanted = Filter(sender, "", words, unread, since, before)

    async def look_in(each: Account) -> str:
        def look(mailbox: Mailbox) -> str:
            opened = mailbox.open(folder)
            uids = mailbox.search(wanted)
            entries = [listing.entry(each, opened, start, zone) for start in reversed(mailbox.starts(uids[-count:]))]
            return "\n\n".join([f"{each.name}, {opened.name}: {len(uids)} found, {len(entries)} shown.", *entries])

        try:
            return await imap.run(logins.of(each), logins.environment, look)
        except Refusal as refusal:
            if len(accounts) == 1:
                raise
            return f"{each.name} could not be searched. {refusal.message}"

    return untrusted("email", "\n\n".join(await asyncio.gather(*map(look_in, accounts))))


@tool(family="mail", listed=False)
async def mail_read(
    call: ToolCall, db: Database, logins: Logins, /, id: str, offset: Count = 1, column: Count = 1
) -> WithImages:
    """Read an email with its attachments. It stays unread for the Human."""
    room = min(call.room, files.PAGE_CHARACTERS)
    seen = await documents.read("The email.eml", await _whole(call, db, logins, id), documents.window_for(room, offset))
    return WithImages(untrusted("an email", files.page(seen.text, offset, column, seen.lines, room)), seen.pictures)


@tool(family="mail", listed=False, effects=True)
async def mail_save_attachment(
    call: ToolCall, db: Database, logins: Logins, authority: Authority, /, id: str, name: str, path: str = "."
) -> str:
    """Save an email's attachment, by its file name, in a folder that you may write to. Nothing is overwritten."""
    content, roots = await _whole(call, db, logins, id), authority.roots(call.session)

    def save() -> str:
        parts = email.message_from_bytes(content, policy=email.policy.default).walk()
        attached = {" ".join(found.split()): part for part in parts if (found := part.get_filename())}
        if name not in attached:
            raise NotFound(f"It has no attachment {name!r}. It has: {', '.join(attached) or 'none'}.")
        data = attached[name].get_payload(decode=True)
        place = uploads.destination(roots, path, names.on_disk(names.cleaned(name)))
        uploads.save(BytesIO(data if isinstance(data, bytes) else bytes(next(attached[name].iter_parts()))), place)
        return f"Saved as {place.path}"

    return await asyncio.to_thread(save)


@tool(family="mail", listed=False, effects=True)
async def mail_archive(
    call: ToolCall, db: Database, logins: Logins, /, ids: Annotated[list[str], Meta(max_length=100)]
) -> str:
    """Move emails to the archive folder. Nothing is deleted."""
    accounts, outcomes = db.read(store.chosen, call.session.owner, "mail"), []
    wanted = [MailId.parse(each, accounts) for each in ids]
    for account in dict.fromkeys(account for _, account in wanted):
        async with imap.connected(logins.of(account), logins.environment) as connection:
            for mail in (mail for mail, holder in wanted if holder == account):
                try:
                    await connection.do(partial(Mailbox.archive, mail=mail))
                    outcomes.append(f"Archived {mail}.")
                except Refusal as refusal:
                    outcomes.append(f"Not archived: {mail}. {refusal.message}")
    return "\n".join(outcomes) or "No id was given."


async def _whole(call: ToolCall, db: Database, logins: Logins, mail_id: str) -> bytes:
    mail, account = MailId.parse(mail_id, db.read(store.chosen, call.session.owner, "mail"))
    return await imap.run(logins.of(account), logins.environment, lambda mailbox: mailbox.whole(mail))
