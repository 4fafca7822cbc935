"""Hands a message to an SMTP server, once. Blocks."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from botharness.core.errors import Refusal
from botharness.engine.sessions.calls import OUTCOME_UNKNOWN
from botharness.tools.accounts.logins import SECONDS, Login, tls_context
from botharness.tools.accounts.mail.servers import Server

if TYPE_CHECKING:
    from smtplib import SMTP

#: A server may scan a large message before it answers.
_SECONDS_FOR_CONTENT = 300


def check(login: Login, environment: Mapping[str, str]) -> None:
    with _signed_in(login, environment):
        pass


def send(login: Login, environment: Mapping[str, str], sender: str, recipients: Sequence[str], content: bytes) -> None:
    """To all of them or to none, so that trying again after a refusal gives nobody a second copy."""
    from smtplib import SMTPDataError

    with _signed_in(login, environment) as client:
        _require_accepted(f"the sender {sender}", *client.mail(sender))
        for recipient in recipients:
            _require_accepted(recipient, *client.rcpt(recipient))
        try:
            assert client.sock
            client.sock.settimeout(_SECONDS_FOR_CONTENT)
            answer = client.data(content)
        except SMTPDataError as error:
            answer = error.smtp_code, str(error.smtp_error).encode()
        except OSError:
            answer = -1, b""
        if answer[0] < 0:  # Also what the library makes of an answer that it cannot read.
            raise Refusal(
                OUTCOME_UNKNOWN.code,
                "The connection broke as the email went out, so it may have been sent. Tell the Human; do not resend.",
            )
        _require_accepted("the email", *answer)


def _require_accepted(what: str, code: int, answer: bytes) -> None:
    if code // 100 != 2:
        raise Refusal("not-sent", f"Nothing was sent. The server refused {what}: {code} {answer.decode('latin-1')}")


@contextmanager
def _signed_in(login: Login, environment: Mapping[str, str]) -> Iterator["SMTP"]:
    from smtplib import SMTP, SMTP_SSL, SMTPAuthenticationError

    server = Server.parse(login.smtp_url, "smtp")
    # Left to itself, the library would look up this machine's name and put it in the message's route.
    place = (server.host, server.port, "[127.0.0.1]")
    try:
        context = tls_context(environment)
        client = SMTP_SSL(*place, timeout=SECONDS, context=context) if server.tls else SMTP(*place, timeout=SECONDS)
        with closing(client):
            client.ehlo()
            if not server.tls and client.has_extn("starttls"):
                client.starttls(context=context)
                client.ehlo()
            elif not server.tls:
                server.allow_unencrypted()
            if client.has_extn("auth"):
                _authenticate(client, login)
            yield client
            with suppress(OSError):
                client.quit()
    except SMTPAuthenticationError as error:
        raise server.refused(login, error.smtp_error) from None
    except OSError as error:
        raise server.failed(login, error) from None


def _authenticate(client: "SMTP", login: Login) -> None:
    from base64 import b64encode
    from smtplib import SMTPAuthenticationError

    if (plain := f"\0{login.username}\0{login.password}").isascii():
        client.login(login.username, login.password)
    elif (answer := client.docmd("AUTH", f"PLAIN {b64encode(plain.encode()).decode()}"))[0] != 235:
        raise SMTPAuthenticationError(*answer)  # The library's own way takes only ASCII.
