"""What is done on a signed-in IMAP connection. All of it blocks, and none of it marks a message as read."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from botharness.core.errors import NotFound, Refusal
from botharness.core.ids import derived_id
from botharness.core.regex import lazy_regex
from botharness.core.text import label, shorten
from botharness.tools.accounts.store import Account

MAX_MESSAGE_BYTES = 50 * 1024 * 1024

#: Their real names differ by provider and language. Gmail archives a message by leaving it only in All Mail.
_SPECIAL = {
    "archive": (rb"\Archive", rb"\All"),
    "all": (rb"\All",),
    "drafts": (rb"\Drafts",),
    "junk": (rb"\Junk",),
    "spam": (rb"\Junk",),
    "sent": (rb"\Sent",),
    "trash": (rb"\Trash",),
}
_START = ("FLAGS", "INTERNALDATE", "BODY.PEEK[HEADER]", "BODY.PEEK[TEXT]<0.4096>")
_ID = lazy_regex(r"(.+)/([0-9]{1,10})-([a-z2-7]{4})([a-z2-7]{3})")


class MailId(NamedTuple):
    """One word for a model to copy. It stops working if the server renumbers the folder."""

    folder: str
    uid: int
    account_mark: str
    validity_mark: str

    @classmethod
    def of(cls, account: Account, folder: "Folder", uid: int) -> "MailId":
        return cls(folder.name, uid, account.id[:4], folder.mark)

    @classmethod
    def parse(cls, text: str, accounts: Sequence[Account]) -> tuple["MailId", Account]:
        if found := _ID.fullmatch(text.strip()):
            for account in accounts:
                if account.id.startswith(found[3]):
                    return cls(found[1], int(found[2]), found[3], found[4]), account
        raise NotFound(f"There is no email {shorten(text, 100)!r}. Use an id from mail_search.")

    def __str__(self) -> str:
        return f"{self.folder}/{self.uid}-{self.account_mark}{self.validity_mark}"


class Folder(NamedTuple):
    name: str
    validity: int
    size: int

    @property
    def mark(self) -> str:
        return derived_id(self.validity)[:3]


class Filter(NamedTuple):
    sender: str = ""
    subject: str = ""
    words: str = ""
    unread: bool = False
    since: date | None = None
    before: date | None = None
    after_uid: int | None = None


class Start(NamedTuple):
    """A message's headers and first lines."""

    uid: int
    content: bytes
    received: datetime
    unread: bool


class Mailbox:
    def __init__(self, client: Any) -> None:
        self.client = client

    def open(self, name: str, *, writable: bool = False) -> Folder:
        name = self._real_name(name)
        state = self.client.select_folder(name, readonly=not writable)
        return Folder(name, state[b"UIDVALIDITY"], state[b"EXISTS"])

    def last_uid(self, folder: Folder) -> int:
        return max(self.client.search("UID *"), default=0) if folder.size else 0

    def search(self, wanted: Filter) -> list[int]:
        """In the open folder, oldest first."""
        terms = [("FROM", wanted.sender), ("SUBJECT", wanted.subject), *(("TEXT", w) for w in wanted.words.split())]
        terms = [(key, text) for key, typed in terms if (text := label(typed))]
        # IMAPClient leaves a word with brackets or wildcards unquoted, so ASCII is quoted here. The rest are literals.
        criteria = ["UNDELETED", *(f"{key} {_quoted(text)}" for key, text in terms if text.isascii())]
        criteria += ["UNSEEN"] * wanted.unread
        criteria += [f"UID {wanted.after_uid + 1}:*"] if wanted.after_uid is not None else []
        found = set(self.client.search(" ".join(criteria)))
        others: list[object] = [part for term in terms if not term[1].isascii() for part in term]
        others += [part for term in (("SINCE", wanted.since), ("BEFORE", wanted.before)) if term[1] for part in term]
        if found and others:
            found &= set(self.client.search(others, None if all(text.isascii() for _, text in terms) else "UTF-8"))
        # A range that ends in * always holds the last message.
        return sorted(uid for uid in found if uid > (wanted.after_uid or 0))

    def starts(self, uids: Sequence[int]) -> list[Start]:
        return [
            Start(
                uid,
                (parts[b"BODY[HEADER]"] or b"") + (parts.get(b"BODY[TEXT]<0>") or b""),
                parts[b"INTERNALDATE"],
                rb"\Seen" not in parts[b"FLAGS"],
            )
            for uid, parts in sorted(self.client.fetch(uids, _START).items())
            if b"BODY[HEADER]" in parts
        ]

    def whole(self, mail: MailId) -> bytes:
        if self._size_of(mail) > MAX_MESSAGE_BYTES:
            raise Refusal("too-large", f"That email is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB.")
        return self._fetch(mail, "")

    def headers(self, mail: MailId) -> bytes:
        self._size_of(mail)
        return self._fetch(mail, "HEADER")

    def archive(self, mail: MailId) -> None:
        self._size_of(mail, writable=True)
        if (target := self._made("archive")) == mail.folder:
            return
        if self.client.has_capability("MOVE"):
            self.client.move([mail.uid], target)
            return
        self.client.copy([mail.uid], target)
        self.client.delete_messages([mail.uid])
        if self.client.has_capability("UIDPLUS"):  # A plain EXPUNGE would also erase what others have marked.
            self.client.uid_expunge([mail.uid])

    def save_draft(self, content: bytes) -> None:
        self.client.append(self._made("drafts"), content, [rb"\Draft", rb"\Seen"])

    def file_as_sent(self, content: bytes, message_id: str, answered: MailId | None) -> None:
        if not self.client.has_capability("X-GM-EXT-1"):  # Gmail always keeps a copy. Some others do.
            sent = self.open(self._made("sent"))
            if not self.client.search(f"HEADER Message-ID {_quoted(message_id)}"):
                self.client.append(sent.name, content, [rb"\Seen"])
        if answered:
            self._size_of(answered, writable=True)
            self.client.add_flags([answered.uid], [rb"\Answered"])

    def _size_of(self, mail: MailId, *, writable: bool = False) -> int:
        """Also opens its folder, and makes sure that it is there."""
        is_current = self.open(mail.folder, writable=writable).mark == mail.validity_mark and 0 < mail.uid < 2**32
        if not (is_current and (found := self.client.fetch([mail.uid], ["RFC822.SIZE"]).get(mail.uid))):
            raise _gone(mail)
        return int(found[b"RFC822.SIZE"])

    def _fetch(self, mail: MailId, section: str) -> bytes:
        found = self.client.fetch([mail.uid], [f"BODY.PEEK[{section}]"]).get(mail.uid, {})
        if not (content := found.get(f"BODY[{section}]".encode())):
            raise _gone(mail)
        return bytes(content)

    def _real_name(self, name: str) -> str:
        if (key := name.strip().casefold()) == "inbox":
            return "INBOX"
        names: list[str] = [each for flags, _, each in self.client.list_folders() if rb"\Noselect" not in flags]
        alike = (each for each in names if each.casefold() == key)
        if found := (name if name in names else self._special(key) or next(alike, None)):
            return found
        raise NotFound(f"There is no folder {shorten(name, 100)!r}. There are: {', '.join(names)}.")

    def _special(self, key: str) -> str | None:
        return next(filter(None, map(self.client.find_special_folder, _SPECIAL.get(key, ()))), None)

    def _made(self, key: str) -> str:
        if found := self._special(key):
            return found
        personal = self.client.namespace().personal if self.client.has_capability("NAMESPACE") else None
        name = f"{personal[0][0] if personal else ''}{key.title()}"
        if not self.client.folder_exists(name):
            self.client.create_folder(name)
        return name


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _gone(mail: MailId) -> Refusal:
    return NotFound(f"The email {mail} has been moved or deleted. Search for it again.")
