"""Which addresses a fetch may connect to. Nothing here touches the network."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from yarl import URL

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.text import shorten

Address = IPv4Address | IPv6Address

_LONGEST_URL = 8000
_GLOBAL_UNICAST = ip_network("2000::/3")
#: These stand for the IPv4 address in their last 32 bits: mapped, and NAT64.
_WRAPPERS = [ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96")]
#: What `is_global` lets through on some Python versions: protocol assignments, 6to4, and Azure's host agent.
_NOT_PUBLIC = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "168.63.129.16/32")]


def parse_url(text: str) -> URL:
    """Gives each host one spelling, so that what is checked, shown and connected to is the same."""
    text = text.strip()
    if len(text) > _LONGEST_URL:
        raise InvalidInput("The URL is over the limit of {limit:,} characters.", limit=_LONGEST_URL)
    try:
        url = URL(text if "://" in text else f"https://{text}")
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise ValueError("it must start with http:// or https:// and name a host")
        if url.raw_user or url.raw_password:
            raise ValueError("it must not hold a user name or password")
        host = url.raw_host.rstrip(".")
        return url.with_host(str(literal(host) or host)).with_fragment(None)
    except (ValueError, IndexError) as error:  # yarl raises the second for `[::1]@`.
        raise InvalidInput("{text!r} is not a web address: {cause}.", text=shorten(text, 200), cause=error) from error


def literal(host: str) -> Address | None:
    """The address that a host spells out, if it does. The system also reads `0x7f.1` and `2130706433` as one."""
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))
    return None


def site_of(url: URL) -> str:
    """What one approval covers. A subdomain is another site, since on many domains anyone can have one."""
    host = url.host_port_subcomponent or ""
    return host.removeprefix("www.") if host.count(".") > 1 else host


def is_public(address: Address) -> bool:
    if any(address in network for network in _WRAPPERS):
        address = IPv4Address(address.packed[-4:])
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _NOT_PUBLIC)


def parse_allowance(text: str) -> str:
    """A host, a host and port, or a range of addresses, from what a person types or pastes."""
    with suppress(ValueError):
        return str(ip_network(text.strip(), strict=False))
    url = parse_url(text)
    if "*" in (host := url.host_subcomponent or ""):
        raise InvalidInput(
            "{text!r} has a wildcard. Name each host, or give a range such as 192.168.1.0/24.", text=text
        )
    return f"{host}:{url.explicit_port}" if url.explicit_port else host


def require_reachable(url: URL, addresses: Sequence[Address], allowances: Sequence[str]) -> None:
    """One private address among a name's public ones refuses them all."""
    if {url.host_subcomponent, f"{url.host_subcomponent}:{url.port}"} & set(allowances):
        return
    ranges = [ip_network(each) for each in allowances if "/" in each]
    for address in addresses:
        if not is_public(address) and not any(address in each for each in ranges):
            raise Refusal(
                "private-address",
                "{host_port_subcomponent} leads to {address}, which is not on the public internet. The Human can "
                "allow it in Settings, under Web.",
                host_port_subcomponent=url.host_port_subcomponent,
                address=address,
            )


def known_addresses(url: URL) -> list[Address]:
    """Those that need no DNS query. Empty for any other name."""
    host = url.raw_host or ""
    if f".{host}".endswith(".localhost"):
        return [IPv4Address("127.0.0.1"), IPv6Address("::1")]
    return [address] if (address := literal(host)) else []
