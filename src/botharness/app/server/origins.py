"""Tells the Host's own pages from other sites', directly and behind a proxy."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web

from botharness.core.endpoints import OwnAddress
from botharness.core.sentences import Sentence


def foreign_reason(request: web.Request, own: OwnAddress, *, extensions: bool) -> str | None:
    """Why the request may have been made by another site's page."""
    host = request.headers.get("Host", "").lower()
    if not _is_ours(_name_in(host), own):
        return Sentence("This Host does not answer to that name. Start it with --public-url URL or --allow-host NAME.")
    origin = request.headers.get("Origin")
    if origin is None or (extensions and origin.startswith("chrome-extension://")):
        return None
    # Anyone on the network can write the plain-HTTP page of the same name.
    plain = None if is_encrypted(request, own) else f"http://{host}"
    return (
        None
        if origin.lower() in (own.public_url, f"https://{host}", plain)
        else Sentence("Requests from other sites are refused.")
    )


def is_encrypted(request: web.Request, own: OwnAddress) -> bool:
    """Whether the browser's end is HTTPS. A false claim only makes the Host stricter, so any sender is believed."""
    if request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip().lower() == "https":
        return True
    public = urlsplit(own.public_url or "")
    return public.scheme == "https" and request.headers.get("Host", "").lower() in (public.netloc, public.hostname)


def _name_in(host: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname or ""
    return ""


def _is_ours(name: str, own: OwnAddress) -> bool:
    """DNS rebinding needs a name that someone else controls, so an address is always safe."""
    with suppress(ValueError):
        return name in ("localhost", own.bound_to, *own.names) or bool(ipaddress.ip_address(name))
    return False
