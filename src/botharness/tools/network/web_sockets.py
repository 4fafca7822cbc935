"""Masks secrets in what a site sends over a WebSocket. The proxy has seen to it that nothing is compressed."""

from collections.abc import Callable
from dataclasses import replace

from wsproto import ConnectionType
from wsproto.connection import Connection
from wsproto.events import BytesMessage, CloseConnection, Event, Ping, Pong, TextMessage
from wsproto.utilities import LocalProtocolError

from botharness.tools.network.swapping import Swap


def masking(swap: Swap) -> Callable[[bytes], bytes]:
    """Returns a function from each piece that the site sends to what the command gets."""
    site, command = Connection(ConnectionType.CLIENT), Connection(ConnectionType.SERVER)

    def masked(event: Event) -> Event:
        match event:
            case TextMessage(data=text):
                piece = swap.mask_piece(text.encode(), is_text=True, is_last=event.message_finished)
                return replace(event, data=piece.decode())
            case BytesMessage(data=data):
                return replace(event, data=swap.mask_piece(bytes(data), is_text=False, is_last=event.message_finished))
            case Ping() | Pong():
                return replace(event, payload=swap.mask(bytes(event.payload)))
            case CloseConnection(reason=str(reason)):
                return replace(event, reason=swap.mask(reason.encode()).decode())
        return event

    def convert(piece: bytes) -> bytes:
        try:
            site.receive_data(piece)
            return b"".join(command.send(masked(event)) for event in site.events())
        except LocalProtocolError as error:  # The site went on after it had closed.
            raise ConnectionResetError from error

    return convert
