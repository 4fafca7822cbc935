from typing import Annotated

from msgspec import Meta

from botharness import __version__
from botharness.app.server.auth import Gate
from botharness.app.server.stream import Streams
from botharness.chat.messaging.records import ChannelId
from botharness.core.database import Database, Recovery
from botharness.core.endpoints import OwnAddress
from botharness.core.method import method
from botharness.core.records import Record


class HostStatus(Record, frozen=True):
    version: str
    recovery: Recovery | None = None
    #: Where a proxy serves the Host, if it was told. Put it before a login link's or a webhook's path.
    public_url: str | None = None


class LoginLink(Record, frozen=True):
    path: str
    #: A `data:` URL of an SVG picture.
    qr_code: str | None = None


class NewToken(Record, frozen=True):
    token: str


@method
def host_status(db: Database, own: OwnAddress, /) -> HostStatus:
    """The Host's version and, in recovery mode, why it is there."""
    return HostStatus(__version__, db.recovery, own.public_url)


@method
def login_link(gate: Gate, /, origin: Annotated[str, Meta(max_length=300)] | None = None) -> LoginLink:
    """A path on this Host that signs one browser in, once, within ten minutes. Given the `origin` at which a phone
    reaches the Host, it comes with a QR code of the whole link.
    """
    path = gate.new_login_path()
    if not origin:
        return LoginLink(path)
    import segno

    return LoginLink(path, segno.make_qr(origin + path).svg_data_uri(light="white", omitsize=True))


@method
async def sign_out(gate: Gate, /) -> None:
    """Signs out the browser that calls it."""
    await gate.sign_out()


@method
async def sign_out_others(gate: Gate, /) -> None:
    """Signs out every browser but the caller, closes their streams, and voids unused login links."""
    await gate.sign_out_others()


@method
async def token_rotate(gate: Gate, /) -> NewToken:
    """Replaces the Profile's token, cuts off whatever used the old one, and does what `signOutOthers` does."""
    return NewToken(await gate.rotate_token())


@method
def stream_follow(
    streams: Streams,
    /,
    name: str,
    follower: Annotated[str, Meta(max_length=100)],
    channel_id: ChannelId | None = None,
    after: Annotated[int, Meta(ge=0)] = 0,
) -> None:
    """Adds a Channel to the stream that was opened with `name`, and replays its messages past the revision `after`.

    Each `follower`, such as a browser tab, has one Channel at a time. Without `channelId`, it has none.
    """
    streams.follow(name, follower, channel_id, after)
