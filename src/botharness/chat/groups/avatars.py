"""A Group's picture: small, and never a format that can hold a script."""

import base64
import binascii
import re

from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import InvalidInput
from botharness.core.ids import derived_id
from botharness.core.transaction import Reader, Transaction

_MOST_BYTES = 128 * 1024
_SIGNATURES = {
    "data:image/png;base64": rb"\x89PNG\r\n\x1a\n",
    "data:image/jpeg;base64": rb"\xff\xd8\xff",
    "data:image/webp;base64": rb"RIFF....WEBP",
}


def get(db: Reader, channel_id: ChannelId) -> str | None:
    data_url: str | None = db.value("SELECT data_url FROM group_avatars WHERE channel_id = ?", (channel_id,))
    return data_url


def replace(tx: Transaction, channel_id: ChannelId, data_url: str | None) -> None:
    tx.execute("DELETE FROM group_avatars WHERE channel_id = ?", (channel_id,))
    if data_url is not None:
        _check(data_url)
        tx.execute("INSERT INTO group_avatars VALUES (?, ?)", (channel_id, data_url))
    channels.set_avatar(tx, channel_id, data_url and derived_id(data_url))


def _check(data_url: str) -> None:
    head, _, encoded = data_url.partition(",")
    not_a_picture = InvalidInput("A Group's picture must be a PNG, JPEG or WebP, as a base64 data URL.")
    try:
        content = base64.b64decode(encoded.encode(), validate=True)
    except binascii.Error as error:
        raise not_a_picture from error
    if head not in _SIGNATURES or not re.match(_SIGNATURES[head], content, re.DOTALL):
        raise not_a_picture
    if len(content) > _MOST_BYTES:
        raise InvalidInput("That picture is over the limit of 128 KiB. Make it smaller.")
