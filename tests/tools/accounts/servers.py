"""Dovecot and an SMTP server on loopback, with TLS from a private authority."""

import email
import email.policy
import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from email.message import EmailMessage
from pathlib import Path
from secrets import token_hex

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from botharness.testing import wait_for
from tests.support import certify

PASSWORD = "app-password-0123456789"

_DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/bots.crt
ssl_key = <{folder}/bots.key
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 100
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Gesendet {{
    special_use = \\Sent
    auto = create
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


class Dovecot:
    def __init__(self, program, folder):
        self.folder, self.plain, self.tls = folder, free_port(), free_port()
        self.certificate = folder / "bots.crt"
        self._command = [program, "-F", "-c", folder / "conf"]
        certify(folder, "mail")
        user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")  # It keeps no mail as root.
        os.chown(folder, user.pw_uid, user.pw_gid)
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name, "password": PASSWORD}
        (folder / "conf").write_text(_DOVECOT.format(folder=folder, plain=self.plain, tls=self.tls, **names))

    def start(self):
        self._process = subprocess.Popen(self._command)
        wait_for(lambda: is_listening(self.tls))

    def stop(self):
        self._process.terminate()
        self._process.wait(30)


@contextmanager
def running_dovecot():
    if not (program := shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("dovecot is not installed")
    # Not under pytest's folder, which another user cannot enter and whose path is too long for a socket.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        dovecot = Dovecot(program, Path(folder))
        dovecot.start()
        try:
            yield dovecot
        finally:
            dovecot.stop()


class Smtp:
    """It refuses `nobody@`. `before_rcpt` may answer in its place, and `after_data` runs before it says "OK"."""

    def __init__(self):
        self.received, self.after_data, self.port = [], None, free_port()
        self.before_rcpt = lambda server: None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if answer := self.before_rcpt(server):
            return answer
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.received.append((envelope.rcpt_tos, parsed(envelope.content)))
        if self.after_data:
            self.after_data(server)
        return "250 OK"


@contextmanager
def running_smtp(folder):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "bots.crt", folder / "bots.key")
    smtp = Smtp()
    controller = Controller(
        smtp,
        "127.0.0.1",
        smtp.port,
        server_hostname="mail.test",
        ready_timeout=30,
        tls_context=context,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *given: AuthResult(success=given[-1].password == PASSWORD.encode(), handled=False),
    )
    controller.start()
    try:
        yield smtp
    finally:
        controller.stop()


def parsed(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def letter(subject, body="Hello.", sender="Bob <bob@example.org>", **headers):
    message = EmailMessage(email.policy.SMTP)
    usual = {"From": sender, "To": "ada@example.org", "Subject": subject, "Message_ID": f"<{token_hex(4)}@example.org>"}
    for name, value in (usual | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    return message


class Person:
    """Has an empty mailbox, and a mail program of their own to look at it."""

    def __init__(self, dovecot, smtp):
        self.dovecot, self.smtp, self.address = dovecot, smtp, f"ada{token_hex(3)}@example.org"
        self.form = {
            "email": self.address,
            "password": PASSWORD,
            "imapUrl": f"imaps://127.0.0.1:{dovecot.tls}",
            "smtpUrl": f"127.0.0.1:{smtp.port}",
            "senderName": "Ada Müller",
        }

    def give_to(self, chat):
        self.account_id = chat.host.call("mailAccountSave", **self.form)["accountId"]
        chat.host.call("accountEnable", slug=chat.slug, accountId=self.account_id, enabled=True)
        return self

    @contextmanager
    def program(self):
        with IMAPClient("127.0.0.1", self.dovecot.plain, ssl=False) as client:
            client.login(self.address, PASSWORD)
            yield client

    def receive(self, *messages, **options):
        with self.program() as client:
            for each in messages:
                client.append("INBOX", bytes(each), **options)

    def folder(self, name):
        """Each message, with its flags."""
        with self.program() as client:
            client.select_folder(name, readonly=True)
            found = client.fetch(client.search(), ["FLAGS", "BODY.PEEK[]"]).values()
            return [(parsed(each[b"BODY[]"]), set(each[b"FLAGS"]) - {rb"\Recent"}) for each in found]
