"""Messages as a few lines each. Blocks."""

import email
import email.policy
from contextlib import suppress
from zoneinfo import ZoneInfo

from botharness.core.text import label, shorten
from botharness.tools.accounts.mail.mailbox import Folder, MailId, Start
from botharness.tools.accounts.store import Account


def entry(account: Account, folder: Folder, start: Start, zone: ZoneInfo) -> str:
    """A sender's words stay on their own lines, so they cannot pass for another message."""
    from botharness.engine.files.converters.mail import header, text_of

    lines = [f"id: {MailId.of(account, folder, start.uid)}"]
    lines += [f"Received: {start.received.astimezone(zone):%a %Y-%m-%d %H:%M}{' (unread)' * start.unread}"]
    # The standard parser raises all kinds of errors on broken mail, and one such message must not hide the others.
    with suppress(Exception):
        message = email.message_from_bytes(start.content, policy=email.policy.default)
        is_own = account.name.lower() in header(message, "From").lower()
        for name in ("To" if is_own else "From", "Subject"):
            lines += [f"{name}: {shorten(label(header(message, name)), 200)}"]
        if body := message.get_body(("plain",)):
            lines += [f"Begins: {shorten(label(text_of(body)), 200)}"]
    return "\n".join(lines)
