"""A chat's main timeline, and each thread in it, is a Channel of its own.

So whatever finds its way back to the Channel where work began, as an answer, a report or a schedule does, finds its
way back to the thread.
"""

import msgspec

from botharness.chat.messaging import audiences, channels
from botharness.chat.messaging.admissions import BY_STATE
from botharness.chat.messaging.records import ChannelId
from botharness.core.ids import derived_id
from botharness.core.transaction import Reader, Transaction
from botharness.im import grants
from botharness.im.events import Posted
from botharness.im.grants import ServiceGrant


class Thread(msgspec.Struct, frozen=True):
    channel_id: ChannelId
    grant: ServiceGrant
    #: None is the main timeline.
    thread_id: str | None
    #: A guest has had the last word to the Bot here, so what comes back to this Channel is a guest's business too.
    led_by_guest: bool


def channel_id(grant: ServiceGrant, thread_id: str | None) -> ChannelId:
    return ChannelId(f"{audiences.OUTSIDE}{derived_id(grant.id, thread_id)}")


def answering(message: Posted) -> str | None:
    """The thread in which an answer to it belongs."""
    return message.thread_id or message.opens_thread


def ensure(tx: Transaction, grant: ServiceGrant, thread_id: str | None) -> ChannelId:
    opened = channel_id(grant, thread_id)
    if not tx.value("SELECT 1 FROM im_threads WHERE channel_id = ?", (opened,)):
        channels.open_outside(tx, opened, grant.slug, grant.title)
        sql = "INSERT INTO im_threads (channel_id, grant_id, thread_id) VALUES (?, ?, ?)"
        tx.execute(sql, (opened, grant.id, thread_id))
    return opened


def find(db: Reader, channel_id: ChannelId | None) -> Thread | None:
    sql = "SELECT grant_id, thread_id, led_by_guest FROM im_threads WHERE channel_id = ?"
    if not channel_id or not (row := db.row(sql, (channel_id,))):
        return None
    return Thread(channel_id, grants.get(db, row[0]), row[1], bool(row[2]))


def of(db: Reader, grant: ServiceGrant) -> list[ChannelId]:
    return db.column("SELECT channel_id FROM im_threads WHERE grant_id = ?", (grant.id,))


def is_followed(db: Reader, grant: ServiceGrant, thread_id: str | None) -> bool:
    sql = "SELECT followed FROM im_threads WHERE channel_id = ?"
    return bool(thread_id and db.value(sql, (channel_id(grant, thread_id),)))


def set_followed(tx: Transaction, grant: ServiceGrant, thread_id: str, followed: bool) -> None:
    tx.execute("UPDATE im_threads SET followed = ? WHERE channel_id = ?", (followed, ensure(tx, grant, thread_id)))


def has_guests(db: Reader, channel_id: ChannelId) -> bool:
    """Whether a guest's words are part of this conversation, whoever speaks next."""
    return bool(db.value("SELECT has_guests FROM im_threads WHERE channel_id = ?", (channel_id,)))


def note_guest(tx: Transaction, channel_id: ChannelId) -> None:
    tx.execute("UPDATE im_threads SET has_guests = 1 WHERE channel_id = ?", (channel_id,))


def set_led_by_guest(tx: Transaction, channel_id: ChannelId, led_by_guest: bool) -> None:
    tx.execute("UPDATE im_threads SET led_by_guest = ? WHERE channel_id = ?", (led_by_guest, channel_id))


def has_waiting_message(db: Reader, grant: ServiceGrant, channel_id: ChannelId) -> bool:
    sql = f"SELECT 1 FROM {BY_STATE} WHERE state = 'pending' AND bot_slug = ? AND channel_id = ? AND wakes LIMIT 1"
    return bool(db.value(sql, (grant.slug, channel_id)))
