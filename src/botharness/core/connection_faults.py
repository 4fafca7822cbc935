"""Why a connection failed, in words for a person. Libraries give a class's name, or text that may hold an address."""

import errno
import socket
import ssl

from botharness.core.sentences import Sentence


def known_cause(error: BaseException | None) -> str | None:
    """It fits after a colon. None if neither the error nor what caused it is a usual fault of a network."""
    if error is None:
        return None
    # Each HTTP library has classes of its own for these, and is not imported until it is used.
    name = type(error).__name__
    match error:
        case _ if "Timeout" in name:
            return Sentence("it did not answer in time")
        case ssl.SSLCertVerificationError():
            return known_cause(error.__cause__) or _untrusted(error)
        case socket.gaierror():
            return Sentence("its name was not found")
        case ConnectionRefusedError():
            return Sentence("the connection was refused")
        case OSError(errno=errno.ENETUNREACH | errno.EHOSTUNREACH):
            return Sentence("the network has no route to it")
        case _ if isinstance(error, ConnectionError) or "Disconnected" in name or "Closed" in name:
            return Sentence("the connection was closed")
    return known_cause(error.__cause__)


def cause_without_text(error: BaseException) -> str:
    """For an error whose own text may hold a token."""
    return known_cause(error) or type(error).__name__


def _untrusted(error: ssl.SSLCertVerificationError) -> str:
    return Sentence("its certificate is not trusted ({reason})", reason=getattr(error, "verify_message", "unknown"))
