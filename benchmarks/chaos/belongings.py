"""What the Human has outside the Host, and gives a Bot: a folder, a site with a secret, and a mail account."""

import logging
from contextlib import ExitStack
from typing import NamedTuple

from botharness.core.background import in_background
from botharness.testing import call
from tests.tools.accounts.servers import Person, running_dovecot, running_smtp
from tests.tools.web.site import Site

KINDS = ("edit", "fetch", "mail")
SECRET = "made-up-7d02c41be95f"


class Traces(NamedTuple):
    #: The edits that are in the folder once every change to it is undone.
    files_left: list[str]
    #: The tag and the credential of each request to the site.
    fetches: list[tuple[str, str]]
    #: The tag of each email that the SMTP server took, and each email in the Outbox.
    delivered: list[str]
    outbox: list[dict]


class Belongings(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def __enter__(self):
        self._site = self.enter_context(in_background(Site().serving()))
        self._site.page("/")
        self._dovecot = self.enter_context(running_dovecot())
        logging.getLogger("mail.log").disabled = True  # aiosmtpd reports each connection that a kill cuts.
        self._smtp = self.enter_context(running_smtp(self._dovecot.folder))
        self.environment = {"SSL_CERT_FILE": str(self._dovecot.certificate)}
        return self

    def give_to(self, chat):
        self._chat = chat
        chat.grant(self.folder)
        chat.host.call("webPrivateHostsSet", hosts=[self._site.address])
        chat.host.call("secretSet", slug=chat.slug, name="TOKEN", value=SECRET, sites=[self._site.address])
        Person(self._dovecot, self._smtp).give_to(chat)

    def call_for(self, tag):
        login = '--noproxy "" -H "Authorization: $TOKEN"'
        return {
            "edit": call("write", path=str(self.folder / tag), content=tag),
            "fetch": call("bash", command=f"curl -sS {login} '{self._site.url}/?{tag}'"),
            "mail": call("mail_send", to=["bob@example.org"], subject=tag, body="Hello."),
        }[tag.partition("-")[0]]

    def undo_changes(self):
        """Returns how many it undid. One that a kill cuts off is left for the next time."""
        host, slug = self._chat.host, self._chat.slug
        standing = [each["id"] for each in host.call("folderChanges", slug=slug)["changes"] if not each["undone"]]
        return sum(bool(host.attempt("folderChangeUndo", slug=slug, changeId=each)) for each in standing)

    def traces(self):
        return Traces(
            files_left=sorted(file.name for file in self.folder.glob("edit-*")),
            fetches=[(each.query_string, each.headers.get("Authorization")) for each, _ in self._site.requests],
            delivered=[message["Subject"] for _, message in self._smtp.received],
            outbox=self._chat.host.call("mailSends", slug=self._chat.slug)["sends"],
        )
