"""Hands a message to an SMTP server, and says honestly what came of it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING

from botharness.core.errors import Refusal
from botharness.core.outbox import INTERRUPTED, Accepted, Deferred, Failed, Outcome
from botharness.core.sentences import Sentence
from botharness.core.text import label, shorten
from botharness.tools.accounts.logins import SECONDS, Login, tls_context
from botharness.tools.accounts.mail.servers import SERVER_FAILED, Server

if TYPE_CHECKING:
    from smtplib import SMTP

#: A server may scan a large message before it answers.
_SECONDS_FOR_CONTENT = 300


def check(login: Login, environment: Mapping[str, str]) -> None:
    """Blocks."""
    with closing(_signed_in(login, environment)) as client, suppress(OSError):
        client.quit()


async def send(
    login: Login,
    environment: Mapping[str, str],
    sender: str,
    recipients: Sequence[str],
    content: str,
    begin: Callable[[], Awaitable[object]],
) -> Outcome:
    """To all of them or to none, so that another try gives nobody a second copy. Nothing is sent before `begin`."""
    try:
        client = await asyncio.to_thread(_signed_in, login, environment)
    except Refusal as refusal:
        return (Deferred if refusal.code == SERVER_FAILED else Failed)(refusal.sentence)
    try:
        if refused := await asyncio.to_thread(_address, client, login, sender, recipients):
            return refused
        await begin()
        return await asyncio.to_thread(_hand_over, client, content)
    finally:
        asyncio.get_running_loop().run_in_executor(None, client.close)


def _address(client: "SMTP", login: Login, sender: str, recipients: Sequence[str]) -> Outcome | None:
    try:
        for address, name in [(sender, client.mail), *((each, client.rcpt) for each in recipients)]:
            if refused := _refusal(address, *name(address)):
                return refused
    except OSError as error:
        return Deferred(Server.parse(login.smtp_url, "smtp").failed(login, error).sentence)
    return None


def _hand_over(client: "SMTP", content: str) -> Outcome:
    from smtplib import SMTPDataError

    try:
        assert client.sock
        client.sock.settimeout(_SECONDS_FOR_CONTENT)
        code, answer = client.data(content.encode())
    except SMTPDataError as error:
        code, answer = error.smtp_code, str(error.smtp_error).encode()
    except OSError:
        return INTERRUPTED
    if code < 0:  # What the library makes of an answer that it cannot read.
        return INTERRUPTED
    with suppress(OSError):
        client.putcmd("quit")  # Its answer is not worth a wait, with the outcome still unrecorded.
    return _refusal(Sentence("the email"), code, answer) or Accepted(None)


def _refusal(what: str, code: int, answer: bytes) -> Outcome | None:
    if code // 100 == 2:
        return None
    said = shorten(label(f"{code} {answer.decode('latin-1')}"), 300)
    reason = Sentence("The server refused {what}: {answer}", what=what, answer=said)
    return Failed(reason) if code // 100 == 5 else Deferred(reason)


def _signed_in(login: Login, environment: Mapping[str, str]) -> "SMTP":
    from smtplib import SMTP, SMTP_SSL, SMTPAuthenticationError

    server = Server.parse(login.smtp_url, "smtp")
    # Left to itself, the library would look up this machine's name and put it in the message's route.
    place = (server.host, server.port, "[127.0.0.1]")
    try:
        context = tls_context(environment)
        client = SMTP_SSL(*place, timeout=SECONDS, context=context) if server.tls else SMTP(*place, timeout=SECONDS)
        with ExitStack() as unless_it_works:
            unless_it_works.callback(client.close)
            client.ehlo()
            if not server.tls and client.has_extn("starttls"):
                client.starttls(context=context)
                client.ehlo()
            elif not server.tls:
                server.allow_unencrypted()
            if client.has_extn("auth"):
                _authenticate(client, login)
            unless_it_works.pop_all()
            return client
    except SMTPAuthenticationError as error:
        is_passing = error.smtp_code // 100 == 4
        raise (server.failed if is_passing else server.refused)(login, error.smtp_error) from None
    except OSError as error:
        raise server.failed(login, error) from None


def _authenticate(client: "SMTP", login: Login) -> None:
    from base64 import b64encode
    from smtplib import SMTPAuthenticationError

    if (plain := f"\0{login.username}\0{login.password}").isascii():
        client.login(login.username, login.password)
    elif (answer := client.docmd("AUTH", f"PLAIN {b64encode(plain.encode()).decode()}"))[0] != 235:
        raise SMTPAuthenticationError(*answer)  # The library's own way takes only ASCII.
