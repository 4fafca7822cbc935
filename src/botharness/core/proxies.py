"""The usual proxy variables. The HTTP libraries' own reading of them would send loopback through the proxy too."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

from botharness.core.errors import InvalidInput

_LOOPBACK = ("localhost", "127.0.0.0/8", "::1", "0.0.0.0")


def proxy_for(url: str, environment: Mapping[str, str]) -> str | None:
    def variable(prefix: str) -> str:
        return (environment.get(f"{prefix}_proxy") or environment.get(f"{prefix.upper()}_PROXY", "")).strip()

    parts = urlsplit(url)
    scheme = parts.scheme.replace("ws", "http")
    proxy = variable(scheme) or variable("all")
    if not proxy or _is_exempt(parts.hostname or "", parts.port, variable("no").lower().replace(",", " ").split()):
        return None
    with suppress(ValueError):
        address = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address.geturl()
    raise InvalidInput("Set {scheme}_PROXY to an HTTP proxy, such as http://127.0.0.1:3128.", scheme=scheme.upper())


def _is_exempt(host: str, port: int | None, exemptions: list[str]) -> bool:
    for exemption in (*_LOOPBACK, *exemptions):
        domain = exemption.lstrip("*.")
        if exemption == "*" or any(f".{name}".endswith(f".{domain}") for name in (host, f"{host}:{port}")):
            return True
        with suppress(ValueError):
            if ip_address(host) in ip_network(exemption, strict=False):
                return True
    return False
