from typing import Annotated, Literal

from msgspec import Meta

from botharness.app.push.devices import Device, Devices
from botharness.app.push.notices import SUBSCRIBED
from botharness.app.push.pusher import Pusher
from botharness.app.server.auth import Gate
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.method import method
from botharness.core.records import Record

_Key = Annotated[str, Meta(min_length=22, max_length=100)]


class PushKey(Record, frozen=True):
    public_key: str


@method
async def push_key(devices: Devices, /) -> PushKey:
    """The `applicationServerKey` with which a browser subscribes to this Host's pushes."""
    return PushKey(await devices.public_key())


@method
async def push_subscribe(
    gate: Gate,
    devices: Devices,
    pusher: Pusher,
    /,
    url: str,
    p256dh: _Key,
    auth: _Key,
    language: Literal["en", "zh-CN"] = "en",
    confirm: bool = False,
) -> None:
    """Pushes answers and actions to the calling browser, until it is signed out. `url` is its subscription's endpoint,
    which must be public or among the private hosts of `webSettings`. With `confirm`, a first push must be accepted.
    """
    device = Device(url, p256dh, auth, language, _cookie(gate))
    await devices.add(device)
    pusher.watch()
    if confirm:
        try:
            await devices.send(device, SUBSCRIBED)
        except Refusal:
            await devices.remove(device.cookie)
            raise


@method
async def push_unsubscribe(gate: Gate, devices: Devices, /) -> None:
    """Stops pushes to the calling browser."""
    await devices.remove(_cookie(gate))


@method
def push_skip(pusher: Pusher, /, item_ids: list[str]) -> None:
    """Says that these items of the Human Inbox are on the Human's screen, so that they are not pushed."""
    pusher.note_shown(item_ids)


def _cookie(gate: Gate) -> str:
    if not (cookie := gate.callers_cookie()):
        raise InvalidInput("Only a signed-in browser can get notifications.")
    return cookie
