"""The arrangement is one setting, fitted to the Channels as it is read, so no other feature has to keep it current."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from botharness.bots.identity.store import RosterChanged
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId
from botharness.chat.roster.arrangement import Arrangement
from botharness.core.errors import NotFound
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction

_SAVED: Setting[Arrangement | None] = Setting("roster", Arrangement, None)


def get(db: Reader) -> Arrangement:
    return _fitted(db, _listed(db))


@contextmanager
def editing(tx: Transaction, required: Sequence[ChannelId] = ()) -> Iterator[Arrangement]:
    """Saves what the block does to the arrangement, and tells every window."""
    listed = _listed(tx)
    if unknown := set(required).difference(listed):
        raise NotFound("The roster has no Channel {unknown!r}. Nothing was changed.", unknown=min(unknown))
    arrangement = _fitted(tx, listed)
    yield arrangement
    _SAVED.set(tx, arrangement)
    tx.emit(RosterChanged())


def _fitted(db: Reader, listed: Sequence[ChannelId]) -> Arrangement:
    arrangement = _SAVED.get(db) or Arrangement.empty()
    arrangement.fit(listed)
    return arrangement


def _listed(db: Reader) -> list[ChannelId]:
    """Newest first. A Bot has its row before its DM is first opened."""
    sql = """
        SELECT slug, NULL, created_at, rowid FROM bots
        UNION ALL SELECT NULL, id, created_at, rowid FROM channels WHERE type = 'group' AND disbanded_at IS NULL
        ORDER BY 3 DESC, 4 DESC"""
    return [group_id or channels.dm_id(slug) for slug, group_id, *_ in db.rows(sql)]
