from typing import Annotated

from msgspec import Meta

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.ids import new_id
from botharness.core.text import label
from botharness.core.tool import described, tool
from botharness.core.transaction import Transaction
from botharness.engine.sessions.toolbox import ToolCall
from botharness.tools.accounts import store
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.mail import imap, watches
from botharness.tools.accounts.mail.mailbox import Mailbox
from botharness.tools.accounts.mail.tools import Words


@tool(family="mail", listed=False)
async def mail_watch(
    call: ToolCall,
    db: Database,
    logins: Logins,
    /,
    instruction: Annotated[str, Meta(max_length=4000), described("What you are to do then.")] = "",
    sender: Words = "",
    subject: Words = "",
    words: Words = "",
    account: str | None = None,
) -> str:
    """Be woken whenever new email arrives that matches. With no sender, subject or words, all new email does."""

    def place(mailbox: Mailbox) -> tuple[int, int]:
        folder = mailbox.open("INBOX")
        return folder.validity, mailbox.last_uid(folder)

    slug, made = Slug(call.session.owner), []
    texts = (label(sender), label(subject), label(words), instruction.strip() or "Tell the Human of this new email.")
    for each in db.read(store.chosen, slug, "mail", account):
        validity, last_uid = await imap.run(logins.of(each), logins.environment, place)
        watch = watches.Watch(new_id(), slug, each.id, *texts, validity, last_uid)
        made.append(f"Watching {each.name} for {watch.filter}, as watch {await db.write(watches.add, watch)}.")
    return "\n".join(made)


@tool(family="mail", listed=False)
def mail_unwatch(tx: Transaction, call: ToolCall, /, watch_id: str) -> str:
    """End one of your mail watches."""
    watches.remove(tx, Slug(call.session.owner), watch_id)
    return "Ended."
