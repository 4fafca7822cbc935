"""The Human's names. A name is a label only: it grants nothing, and wakes nobody."""

from typing import Annotated

from msgspec import Meta

from botharness.bots.identity.store import RosterChanged
from botharness.chat.messaging import channels, names
from botharness.chat.messaging.methods import OneChannel
from botharness.chat.messaging.records import HUMAN_ID, ChannelId
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.text import one_line
from botharness.core.transaction import Reader, Transaction

Name = Annotated[str, Meta(max_length=64)]


class HumanIdentity(Record, frozen=True):
    human_id: str
    #: What to show where there is no nickname.
    name: str
    #: Absent until the Human chooses one.
    display_name: str | None = None


@method
def human_identity(db: Reader, /) -> HumanIdentity:
    """The Human's id, for mentions, and their name."""
    return _identity(db)


@method
def human_name_set(tx: Transaction, /, name: Name | None = None) -> HumanIdentity:
    """Sets the Human's display name. Null or blank clears it."""
    names.DISPLAY_NAME.set(tx, one_line(name or "") or None)
    tx.emit(RosterChanged())
    return _identity(tx)


@method
def channel_human_name_set(tx: Transaction, /, channel_id: ChannelId, name: Name | None = None) -> OneChannel:
    """Sets the Human's nickname in one DM or Group. Null or blank goes back to the display name."""
    channels.require_human(channels.head(tx, channel_id))
    tx.execute("UPDATE channels SET human_nickname = ? WHERE id = ?", (one_line(name or "") or None, channel_id))
    tx.emit(RosterChanged())
    return OneChannel(channels.get(tx, channel_id))


def _identity(db: Reader) -> HumanIdentity:
    return HumanIdentity(HUMAN_ID, names.of_human(db), names.DISPLAY_NAME.get(db))
