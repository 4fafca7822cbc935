"""What the Human can type in place of a message, the same in every client. `app/commands` carries them out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from botharness.bots.identity.store import Slug
from botharness.core.records import Record
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.engine.sessions.store import MAIN_ROOM


class Command(Record, frozen=True):
    #: Without its slash.
    name: str
    description: str
    #: More words may follow its name.
    takes_words: bool = False


class CommandResult(Record, frozen=True):
    """Has one of the two."""

    #: Lines for the Human alone.
    answer: list[str] | None = None
    #: To be sent as a message: the request to use a skill, or the text itself if it is no command.
    message: str | None = None


class Typed(NamedTuple):
    name: str
    words: str


BUILT_IN = (
    Command("new", Sentence("Start a new conversation, keeping Memory")),
    Command("stop", Sentence("Stop what the Bot is doing now")),
    Command("compact", Sentence("Summarise older messages")),
    Command("model", Sentence("Show the model, or name another"), takes_words=True),
    Command("status", Sentence("Show what the Bot is doing and waiting for")),
    Command("usage", Sentence("Show tokens and cost")),
    Command("undo", Sentence("Undo the latest change to your folders")),
    Command("help", Sentence("List commands and skills")),
)
#: Stands for all of a Bot's skills in a menu that anyone can open.
SKILL = Command("skill", Sentence("Use a skill by its name, or list them"), takes_words=True)
PUBLIC_MENU = (*BUILT_IN, SKILL)

#: Telegram puts the bot's name after a command.
_TYPED = lazy_regex(r"/([\w-]+)(?:@\w+)?(?:\s+(.*))?", re.DOTALL)


def key_of(name: str) -> str:
    """Phones capitalise, and Telegram's menu allows no hyphen."""
    return re.sub(r"\W", "_", name.casefold())


def parse(text: str) -> Typed | None:
    """`/skill name` is the skill `/name`, and `/skill` alone is `/help`."""
    found = _TYPED.fullmatch(text.strip())
    if found and key_of(found[1]) == SKILL.name:
        found = _TYPED.fullmatch(f"/{found[2] or 'help'}")
    return Typed(key_of(found[1]), found[2] or "") if found else None


def built_in(text: str) -> Typed | None:
    """With more words than its command takes, as in "/help me write this", text is a message."""
    found = _TYPED.fullmatch(text.strip())
    names_skill = found and key_of(found[1]) == SKILL.name and found[2]
    if not names_skill and (typed := parse(text)):
        for command in BUILT_IN:
            if command.name == typed.name and len(typed.words.split()) <= command.takes_words:
                return typed
    return None


class Commands(ABC):
    @abstractmethod
    async def of(self, slug: Slug) -> list[Command]:
        """The built-in ones, and then one for each of the Bot's skills."""

    @abstractmethod
    async def run(self, slug: Slug, text: str, rooms: Sequence[str] = (MAIN_ROOM,)) -> CommandResult:
        """`rooms` hold the history of the conversation in which it was typed."""
