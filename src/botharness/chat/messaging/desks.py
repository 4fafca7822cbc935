"""A Turn serves one conversation in a chat app, or else everything but those: its desk.

Otherwise an answer for the Human could default into a work chat, one thread's into another, and a stranger's message
could steer a Turn that is doing the Human's work. For that reason a conversation has a second desk, for what is said
once a guest has written in it.
"""

from abc import ABC, abstractmethod

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import receipts
from botharness.chat.messaging.records import ChannelId
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.log import Note
from botharness.engine.sessions.store import MAIN_ROOM

#: The ids of outside Channels start with this.
OUTSIDE = "im-"
_GUESTS = " among guests"
#: An Admission's desk.
DESK = f"iif(channel_id GLOB '{OUTSIDE}*', channel_id || iif(among_guests, '{_GUESTS}', ''), '')"
_ROOM = "(SELECT room FROM bots b JOIN sessions s ON s.id = b.orchestrator_id WHERE b.slug = admissions.bot_slug)"
#: A note about no conversation that wakes nobody, such as a change to Memory, is read at any desk in the main room.
AT_DESK = f"({DESK} = ? OR (channel_id IS NULL AND NOT wakes AND {_ROOM} = '{MAIN_ROOM}'))"

_BY_STATE = "admissions INDEXED BY admissions_by_state"
_OBSERVED = "state = 'observed' AND bot_slug = ?"


class SideRooms(ABC):
    @abstractmethod
    def room_of(self, db: Reader, desk: str) -> str | None:
        """The side room that a desk stands in, if any."""

    @abstractmethod
    def catch_up(self, tx: Transaction, desk: str) -> Note | None:
        """What was said in the desk's conversation while the Bot was in another room. Each thing is told once."""


def channel_of(desk: str) -> ChannelId:
    return ChannelId(desk.removesuffix(_GUESTS))


def is_among_guests(desk: str | None) -> bool:
    return bool(desk and desk.endswith(_GUESTS))


def in_hand(db: Reader, slug: Slug) -> str | None:
    """None between Turns, when any message may start one."""
    sql = f"SELECT {DESK} FROM {_BY_STATE} WHERE {_OBSERVED} AND wakes AND waits_for IS NOT 'recovery' LIMIT 1"
    desk: str | None = db.value(sql, (slug,))
    return desk


def next_up(db: Reader, slug: Slug) -> str | None:
    sql = f"""
        SELECT {DESK} FROM admissions INDEXED BY admissions_pending
        WHERE state = 'pending' AND bot_slug = ? AND wakes ORDER BY rank, event_seq LIMIT 1"""
    desk: str | None = db.value(sql, (slug,))
    return desk


def take_up(tx: Transaction, slug: Slug) -> tuple[str, bool]:
    """The running Turn's desk, and whether a failed Turn's messages from another were set aside for it just now."""
    if (desk := in_hand(tx, slug)) is not None:
        return desk, False
    if (desk := next_up(tx, slug)) is None:
        desk = str(tx.value(f"SELECT {DESK} FROM {_BY_STATE} WHERE {_OBSERVED} AND wakes LIMIT 1", (slug,)) or "")
    elsewhere = f"state = 'observed' AND wakes AND {DESK} != ?"
    set_aside = receipts.move(tx, slug, "deferred", _BY_STATE, elsewhere, (desk,))
    resume(tx, slug)
    return desk, bool(set_aside)


def strand(tx: Transaction, slug: Slug) -> None:
    """After a failed Turn its messages are still owed an answer, and must not keep other desks waiting for one."""
    tx.execute(f"UPDATE {_BY_STATE} SET waits_for = 'recovery' WHERE {_OBSERVED}", (slug,))


def resume(tx: Transaction, slug: Slug) -> None:
    tx.execute(f"UPDATE {_BY_STATE} SET waits_for = NULL WHERE {_OBSERVED} AND waits_for = 'recovery'", (slug,))


def take_repeats(tx: Transaction, slug: Slug) -> bool:
    """Whether some of the messages just harvested had been set aside."""
    return tx.execute(f"UPDATE {_BY_STATE} SET waits_for = NULL WHERE {_OBSERVED} AND waits_for = 'again'", (slug,)) > 0


def bring_back(tx: Transaction, slug: Slug) -> None:
    """What was set aside comes again once a Turn has ended well. Any sooner, two desks could fail by turns for ever."""
    deferred, waiting = "admissions INDEXED BY admissions_deferred", "state = 'deferred' AND waits_for = 'recovery'"
    tx.execute(
        f"UPDATE {deferred} SET state = 'pending', waits_for = 'again' WHERE bot_slug = ? AND {waiting}", (slug,)
    )
