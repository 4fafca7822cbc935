"""The listening socket."""

import errno
import socket

from botharness.core.errors import Refusal

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(address: str, port: int) -> socket.socket:
    try:
        family, *_, where = socket.getaddrinfo(address, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(where, family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal("port-taken", f"Port {port} on {address} is in use. Choose another with --port.") from error
        cause = getattr(error, "strerror", None) or error
        raise Refusal("bad-address", f"Cannot listen on {address}, port {port}: {cause}.") from error


def url_of(listener: socket.socket) -> str:
    """Where a program on this machine reaches the listener."""
    address, port, *_ = listener.getsockname()
    address = _LOOPBACK_FOR.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
