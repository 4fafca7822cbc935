"""Which Temporal server to use. The Host and each worker describe it in the same way."""

import ssl
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from botharness.core.errors import InvalidInput
from botharness.core.extras import require_extra
from botharness.core.records import Record
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence

Patience = Annotated[int, Meta(ge=3, le=600)]
PATIENCE = 20

_ADDRESS = lazy_regex(r"(?:(https?)://)?([a-z0-9._-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")
_LOOPBACK = lazy_regex(r"localhost|127(\.[0-9]+){3}|\[::1\]")
_USUAL_PORT = 7233


class Server(Record, frozen=True):
    address: str
    namespace: str
    tls: bool
    #: How long a worker may be silent before it counts as lost.
    patience_seconds: int
    #: In PEM. Without the first, the system's authorities are trusted.
    ca_certificate: str = ""
    client_certificate: str = ""


@dataclass(frozen=True)
class Login:
    server: Server
    api_key: str = field(default="", repr=False)
    client_key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        server = self.server
        if not (self.api_key.isascii() and self.api_key.isprintable()):
            raise InvalidInput("Give the API key exactly as Temporal shows it.")
        if bool(server.client_certificate) != bool(self.client_key):
            raise InvalidInput("A client certificate and its private key go together. Give both, or neither.")
        if not server.tls and (self.api_key or server.ca_certificate or server.client_certificate):
            raise InvalidInput("An API key or a certificate needs TLS. Turn it on.")


def described(
    address: str, namespace: str, tls: bool | None, ca: str, certificate: str, patience: int = PATIENCE
) -> Server:
    """From what a person typed. Unless `tls` says otherwise, it is on for all but this machine."""
    found = _ADDRESS.fullmatch(address.strip().lower())
    if not found or not 0 < (port := int(found[3] or _USUAL_PORT)) < 65536:
        raise InvalidInput("Give the Temporal server's address as host:port, such as temporal.example.com:7233.")
    if tls is None:
        tls = found[1] == "https" or bool(ca or certificate) or not _LOOPBACK.fullmatch(found[2])
    pems = [each.removeprefix("\ufeff").strip() for each in (ca, certificate)]
    for pem in filter(None, pems):
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
        except (ssl.SSLError, TypeError) as error:
            raise InvalidInput("A certificate must be in PEM, which starts -----BEGIN CERTIFICATE-----.") from error
    return Server(f"{found[2]}:{port}", namespace.strip() or "default", tls, patience, *pems)


def require_temporal() -> None:
    require_extra("workers", "temporalio", Sentence("Support for workers"))
