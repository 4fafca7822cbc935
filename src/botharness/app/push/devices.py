"""The browsers that asked for pushes, and the sending of one.

They are kept with the secrets, and so are in no backup. Each lasts as long as the sign-in that made it.
"""

import asyncio

import aiohttp
import msgspec
from yarl import URL

from botharness.app.push.notices import Notice
from botharness.app.server.auth import Gate
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.endpoints import OwnAddress
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import derived_id
from botharness.core.records import Record, to_json
from botharness.core.secrets import Secrets
from botharness.core.sentences import Sentence
from botharness.tools.web import transfer
from botharness.tools.web.addresses import known_addresses, parse_url, require_reachable
from botharness.tools.web.fetching import Fetcher
from botharness.tools.web.store import PRIVATE_HOSTS

_KEY, _DEVICE = "push:key", "push:device:"
#: A push service wants a way to reach the sender. Apple's refuses a name such as `localhost`.
_NO_CONTACT = "mailto:botharness@example.com"
_HEADERS = {
    "Content-Encoding": "aes128gcm",
    "Content-Type": "application/octet-stream",
    "TTL": "86400",
    "Urgency": "high",
}


class Device(Record, frozen=True):
    url: str
    p256dh: str
    auth: str
    language: str
    cookie: str


class Devices:
    def __init__(
        self, db: Database, clock: Clock, secrets: Secrets, gate: Gate, fetcher: Fetcher, own: OwnAddress
    ) -> None:
        self._db = db
        self._clock = clock
        self._secrets = secrets
        self._gate = gate
        self._fetcher = fetcher
        self._contact = own.public_url if (own.public_url or "").startswith("https://") else _NO_CONTACT
        self._making_key = asyncio.Lock()

    def signed_in(self) -> list[Device]:
        return [each for each in self._stored() if self._gate.accepts(each.cookie)]

    async def public_key(self) -> str:
        from botharness.app.push import protocol

        return protocol.public_half(await self._key())

    async def add(self, device: Device) -> None:
        """In place of whatever this browser had before."""
        from botharness.app.push import protocol

        url = _exactly(device.url)
        require_reachable(url, known_addresses(url), self._db.read(PRIVATE_HOSTS.get))
        try:
            protocol.encrypted(b"", device.p256dh, device.auth)
        except ValueError as error:
            raise InvalidInput("These are not the keys of a push subscription.") from error
        if device not in self._stored():
            await self.remove(device.cookie)
            await self._secrets.save(_name(device), to_json(device))

    async def remove(self, cookie: str) -> None:
        """Those that were signed out go too."""
        for each in self._stored():
            if each.cookie == cookie or not self._gate.accepts(each.cookie):
                await self._secrets.remove(_name(each))

    async def send(self, device: Device, notice: Notice) -> None:
        """Refuses with `push-failed` if a later try may work."""
        from botharness.app.push import protocol

        url, hour = _exactly(device.url), int(self._clock.now().timestamp() // 3600)
        headers = _HEADERS | {
            "Authorization": protocol.authorization(await self._key(), str(url.origin()), self._contact, hour)
        }
        message = to_json({"notice": notice, "language": device.language}).encode()
        body = protocol.encrypted(message, device.p256dh, device.auth)
        try:
            async with (
                asyncio.timeout(transfer.SECONDS),
                self._fetcher.request("POST", url, self._db.read(PRIVATE_HOSTS.get), headers, body) as response,
            ):
                status = response.status
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise Refusal("push-failed", _not_taken(url, transfer.cause_of(error))) from error
        if status in (404, 410):  # The browser has withdrawn it.
            await self._secrets.remove(_name(device))
        if status >= 300:
            code = "push-failed" if status == 429 or status >= 500 else "push-refused"
            raise Refusal(code, _not_taken(url, f"HTTP {status}"))

    def _stored(self) -> list[Device]:
        names = sorted(name for name in self._secrets.names if name.startswith(_DEVICE))
        return [msgspec.json.decode(self._secrets.get(name) or "", type=Device) for name in names]

    async def _key(self) -> str:
        from botharness.app.push import protocol

        async with self._making_key:
            if not (key := self._secrets.get(_KEY)):
                await self._secrets.save(_KEY, key := protocol.new_key())
        return key


def _name(device: Device) -> str:
    return _DEVICE + derived_id(device.url)


def _exactly(text: str) -> URL:
    """Its path and query are a token, which must not be respelled."""
    return URL(f"{parse_url(text).origin()}{URL(text, encoded=True).raw_path_qs}", encoded=True)


def _not_taken(url: URL, cause: str) -> str:
    return Sentence("The push service at {host} did not take the notification: {cause}.", host=url.host, cause=cause)
