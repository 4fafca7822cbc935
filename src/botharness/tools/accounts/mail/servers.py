"""What IMAP and SMTP share: a server's address, and the words for not reaching it."""

import ssl
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from botharness.core.connection_faults import known_cause
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.sentences import Sentence
from botharness.core.text import label, shorten
from botharness.tools.accounts.logins import Login, is_loopback

SIGN_IN_REFUSED = "sign-in-refused"
SERVER_FAILED = "mail-failed"

_TLS_PORTS = {"imap": 993, "smtp": 465}
_STARTTLS_PORTS = {"imap": 143, "smtp": 587}


class Server(NamedTuple):
    host: str
    port: int
    #: From the first byte, as against after STARTTLS.
    tls: bool

    @classmethod
    def parse(cls, text: str, protocol: str) -> "Server":
        with suppress(ValueError):
            url = urlsplit(text if "://" in text else f"//{text}")
            if url.hostname and url.scheme in ("", protocol, f"{protocol}s") and not url.username:
                port = url.port or (_STARTTLS_PORTS if url.scheme == protocol else _TLS_PORTS)[protocol]
                tls = url.scheme == f"{protocol}s" or port == _TLS_PORTS[protocol]
                return cls(url.hostname.encode("idna").decode(), port, tls)
        example = f"{protocol}.example.com:{_TLS_PORTS[protocol]}"
        raise InvalidInput("Write the {protocol} server as {example}.", protocol=protocol.upper(), example=example)

    def allow_unencrypted(self) -> None:
        if not is_loopback(self.host):
            raise Refusal("not-encrypted", "{host} offers no encryption, so the password was not sent.", host=self.host)

    def refused(self, login: Login, answer: object) -> Refusal:
        return Refusal(
            SIGN_IN_REFUSED,
            "{host} did not accept the password ({answer}). Many providers need an app password.",
            host=self.host,
            answer=_said(answer, login),
        )

    def failed(self, login: Login, error: object) -> Refusal:
        cause = (isinstance(error, OSError) and known_cause(error)) or _said(error, login)
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = Sentence(
                "its certificate is not trusted ({reason}). Name a private authority's file in SSL_CERT_FILE",
                reason=error.verify_message,
            )
        return Refusal(SERVER_FAILED, "{host}:{port} failed: {cause}.", host=self.host, port=self.port, cause=cause)


def _said(answer: object, login: Login) -> str:
    text = answer.decode(errors="replace") if isinstance(answer, bytes) else str(answer)
    return shorten(label(text.replace(login.password, "[redacted]")), 300).rstrip(".") or type(answer).__name__
