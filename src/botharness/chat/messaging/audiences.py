"""Who hears what a Turn says. A Turn serves one Audience, and reads only the Inbox items that belong to it.

Otherwise an answer for the Human could default into a work chat, one thread's into another, and a stranger's message
could steer a Turn that is doing the Human's work.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from botharness.chat.messaging.records import ChannelId
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.log import Note

#: The ids of outside Channels start with this.
OUTSIDE = "im-"


class Audience(NamedTuple):
    #: One thread in a chat app. None stands for all the Channels of the Host itself.
    channel_id: ChannelId | None = None
    #: What is said in a thread once a guest has written there is kept apart from what the owner said before.
    has_guests: bool = False
    #: The schedule or webhook, if it runs in a context of its own.
    task: str = ""


_IS_OUTSIDE = f"channel_id GLOB '{OUTSIDE}*'"
#: An Admission's Audience, as three columns.
COLUMNS = f"iif({_IS_OUTSIDE}, channel_id, NULL), iif({_IS_OUTSIDE}, among_guests, 0), task"


class SideRooms(ABC):
    """Keeps an Audience that may have guests out of the main part of the Orchestrator's history."""

    @abstractmethod
    def room_of(self, db: Reader, audience: Audience) -> str | None:
        """None if it is served in the main room."""

    @abstractmethod
    def has_guests(self, side_room: str) -> bool: ...

    @abstractmethod
    def catch_up(self, tx: Transaction, audience: Audience) -> Note | None:
        """What was said in its thread while the Bot was in another room. Each thing is told once."""
