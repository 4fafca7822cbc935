"""A feature's part in backup, restore, deletion and purge. Only it writes its tables, so each of these asks it.

Most features need no `Owner`. A row that refers to a Bot, Channel, Session, message or attachment by a foreign key goes
with that, and a purge masks every TEXT column. To end pending work when a Bot is archived or restored, add a reaction
to `BotClosed` in `app/reactions.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

import msgspec

from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction

#: Takes the place of each character that a purge blacks out, so that offsets into a message hold. It means nothing to a
#: shell, to JSON or to Markdown.
MASK = "█"
#: The usual condition in `Owner.large_tables`.
BY_SLUG = "bot_slug = ?1"

#: `suspended` can be given back as it was. `missing` needs a key, a folder or a new time first.
State = Literal["suspended", "missing", "resolved"]


class Held(NamedTuple):
    """A permission that a Bot had before a restore."""

    slug: str
    #: The folder, server or title that the Human is shown.
    subject: str = ""
    #: What it takes to give it back: an id, or a record.
    detail: str = ""


class Permission(ABC):
    """Something that a restore takes away, since consent to it was given on another machine."""

    #: One of `Kind` in `data/backup/readiness.py`, by which the web app labels it.
    kind: ClassVar[str]

    @abstractmethod
    def suspend(self, tx: Transaction) -> Iterable[Held]:
        """Takes it from every Bot, and returns what they had."""

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        """May block. `resolved` if the Human has set it up again by hand. Raising a `Refusal` means `missing`."""
        return "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        """Only for one that is `suspended`."""
        raise NotImplementedError


def _nothing(*_: object) -> None:
    pass


class Owner(msgspec.Struct, frozen=True, kw_only=True):
    """Each runs inside a transaction, in the order of the features. A large deletion may run one more than once."""

    permissions: Sequence[Permission] = ()
    #: Removes credentials from a backup's copy of the database.
    export: Callable[[Transaction], object] = _nothing
    #: Drops what must not come back. Gets the new start of each path in the Profile, by the old, as JSON spells them.
    restore: Callable[[Transaction, Mapping[str, str]], object] = _nothing
    #: Before the Bot with this slug goes. May return files and folders of the Profile that go with it.
    delete_bot: Callable[[Transaction, Profile, Any], Iterable[Path] | None] = _nothing
    #: Tables of which a Bot may have too many rows to delete at once, each with the SQL condition for the slug `?1`.
    large_tables: Mapping[str, str] = {}
    #: Before the Channel with this id goes, and with it the Bot with this slug, if any.
    delete_channel: Callable[[Transaction, Any, Any], object] = _nothing
    #: Before the Source Events with these seqs are purged or deleted. A purged one keeps its row, so nothing cascades.
    erase_messages: Callable[[Transaction, list[int]], object] = _nothing
    #: Text was masked in the row of this table with this key.
    row_masked: Callable[[Transaction, str, Any], object] = _nothing
    #: For an index: the rows with these keys were deleted from this table, which is one that others refer to.
    rows_deleted: Callable[[Transaction, str, list[Any]], object] = _nothing


class Owners(tuple[Owner, ...]):
    """That of every feature."""

    @property
    def permissions(self) -> dict[str, Permission]:
        return {each.kind: each for owner in self for each in owner.permissions}

    @property
    def large_tables(self) -> dict[str, str]:
        return {table: condition for owner in self for table, condition in owner.large_tables.items()}
