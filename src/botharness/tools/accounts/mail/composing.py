"""An email that is about to be sent or saved: as a person is shown it, and as a server takes it."""

import email
import email.policy
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, getaddresses
from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from botharness.chat.attachments.names import mime_of
from botharness.core.errors import InvalidInput
from botharness.core.text import label, shorten

_ADDRESS = re.compile(r"([A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]{1,64})@([\w.-]{1,253})")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_MOST_REFERENCES = 20
#: Seven-bit content passes every server, and a long Message-ID is not to be folded into encoded words.
_POLICY = email.policy.SMTP.clone(cte_type="7bit", refold_source="none")


class File(NamedTuple):
    name: str
    content: bytes


class Letter(Struct, frozen=True, kw_only=True):
    sender: Address
    to: Sequence[Address]
    cc: Sequence[Address]
    bcc: Sequence[Address]
    subject: str
    body: str
    files: Sequence[File]
    #: The thread so far, ending in the message that this answers.
    references: Sequence[str] = ()

    @property
    def recipients(self) -> list[str]:
        return list(dict.fromkeys(each.addr_spec for each in (*self.to, *self.cc, *self.bcc)))

    def answering(self, headers: bytes, *, everyone: bool) -> "Letter":
        """Fills in what was left empty."""
        from botharness.engine.files.converters.mail import header

        original = email.message_from_bytes(headers, policy=email.policy.default)

        def raw(name: str) -> list[str]:
            return [value for key, value in original.raw_items() if key.lower() == name]

        def others(*names: str) -> list[Address]:
            found = []
            for _, address in (pair for name in names for each in raw(name) for pair in getaddresses([label(each)])):
                with suppress(InvalidInput):
                    found += addresses([address])
            return [each for each in found if each.addr_spec.lower() != self.sender.addr_spec.lower()]

        to = self.to or others("reply-to") or others("from") or others("to") or [self.sender]
        copied = {each.addr_spec.lower(): each for each in (*(others("to", "cc") if everyone else ()), *self.cc)}
        subject = label(header(original, "Subject"))
        thread = _MESSAGE_ID.findall(" ".join((raw("references") or raw("in-reply-to")) + raw("message-id")))
        return replace(
            self,
            to=to,
            cc=[each for key, each in copied.items() if key not in {one.addr_spec.lower() for one in to}],
            subject=self.subject or (subject if subject.lower().startswith("re:") else f"Re: {subject}"),
            references=thread[-_MOST_REFERENCES:],
        )

    def shown(self) -> str:
        """All of it. A file's digest is there so that an approval does not cover a file that has changed since."""
        people = {"From": [self.sender], "To": self.to, "Cc": self.cc, "Bcc": self.bcc}
        lines = [f"{name}: {', '.join(map(str, each))}" for name, each in people.items() if each]
        lines += [f"Subject: {self.subject}"]
        lines += [
            f"Attachment: {name} ({len(content):,} bytes, SHA-256 {sha256(content).hexdigest()[:16]})"
            for name, content in self.files
        ]
        return "\n".join([*lines, "", self.body])

    def bcc_header(self) -> str:
        """Put before `encoded`, it makes the Human's own copy."""
        return _POLICY.fold("Bcc", _POLICY.header_factory("Bcc", self.bcc)) if self.bcc else ""

    def encoded(self, message_id: str, now: datetime) -> str:
        message = EmailMessage(_POLICY)
        people = {"From": [self.sender], "To": self.to, "Cc": self.cc}
        for name, each in people.items():
            if each:
                message[name] = each
        message["Subject"], message["Date"], message["Message-ID"] = self.subject, format_datetime(now), message_id
        if self.references:
            message.set_raw("In-Reply-To", self.references[-1])
            message.set_raw("References", "\n ".join(self.references))
        message.set_content(self.body)
        for name, content in self.files:
            # A message/ part may not be encoded, so such a file goes as plain bytes.
            main, sub = re.sub("^message/.*", "application/octet-stream", mime_of(name)).split("/")
            message.add_attachment(content, maintype=main, subtype=sub, filename=name)
        return message.as_string()


def addresses(typed: Sequence[str]) -> list[Address]:
    """Each text may hold several, with or without names."""
    found = []
    for text in filter(None, map(label, typed)):
        for name, address in getaddresses([re.sub("[;，；]", ",", text).strip(", ")]):
            try:
                if not (parts := _ADDRESS.fullmatch(address)) or re.search(r"=\?|:", text):  # Encoded words, groups.
                    raise ValueError
                found.append(Address(name, parts[1], parts[2].encode("idna").decode().lower()))
            except ValueError as error:
                raise InvalidInput("{text!r} is not an email address.", text=shorten(text, 200)) from error
    return found
