"""What is true of the Human. Every Bot is told, and it is in no Bot's Memory, so it is never exported with one."""

from botharness.core.errors import InvalidInput
from botharness.core.events import Broadcast
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction

#: In characters. It is in every request of every Bot.
LONGEST = 2_000

SETTING = Setting[str]("about-human", str, "")


class AboutHumanChanged(Broadcast, frozen=True):
    """`aboutHumanGet` has a new answer."""

    topic = "about-human/changed"


def get(db: Reader) -> str:
    return SETTING.get(db)


def put(tx: Transaction, text: str) -> None:
    if len(text := text.strip()) > LONGEST:
        raise InvalidInput("The notes about you can be at most {limit:,} characters long.", limit=LONGEST)
    SETTING.set(tx, text)
    tx.emit(AboutHumanChanged())
