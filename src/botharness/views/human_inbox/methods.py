from typing import Annotated, Literal, assert_never

from msgspec import Meta

from botharness.agent.decisions.actions import ActionsChanged
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId
from botharness.core.database import Database
from botharness.core.errors import NotFound
from botharness.core.method import method
from botharness.core.records import Empty, Record
from botharness.core.transaction import Transaction
from botharness.views.human_inbox import history, items, news
from botharness.views.human_inbox.items import AttentionPage, Wanted
from botharness.views.human_inbox.waiting import HumanInboxChanged, Waiting


class AttentionStatus(Record, frozen=True):
    actions: int
    #: Unread mentions and replies, counted up to 100.
    mentions: int
    #: Channels with other unread messages.
    unread: int


@method
async def human_attention(
    db: Database,
    waiting: Waiting,
    /,
    view: Literal["actions", "mentions", "unread", "handled"] = "actions",
    slug: Slug | None = None,
    channel_id: ChannelId | None = None,
    order: Literal["oldest", "newest"] | None = None,
    cursor: str | None = None,
    limit: Annotated[int, Meta(ge=1, le=100)] = 30,
) -> AttentionPage:
    """A page of the Human Inbox: all of it, or what concerns one Bot or Channel. Without an `order`, actions come
    oldest first, and the rest newest first.
    """
    if slug is not None:
        db.read(bots.get, slug)
    if channel_id is not None:
        db.read(channels.get, channel_id)
    wanted = Wanted(slug, channel_id, order == "newest" if order else view != "actions", cursor, limit)
    match view:
        case "actions":
            return db.read(items.of_actions, items.among(waiting.actions(), wanted), limit)
        case "handled":
            # For one Bot or Channel, it passes over the answers to all the others.
            return db.read(items.of_actions, await db.read_on_thread(history.handled, wanted), limit)
        case "mentions":
            return db.read(news.mentions, wanted)
        case "unread":
            return db.read(news.other_unread, wanted)
        case _:
            assert_never(view)


@method
def human_attention_status(db: Database, waiting: Waiting, /) -> AttentionStatus:
    """How much each view of the Human Inbox holds that is new."""
    return AttentionStatus(len(waiting.actions()), db.read(news.count_mentions), db.read(news.count_channels))


@method
async def human_attention_dismiss(db: Database, waiting: Waiting, /, item_id: str, dismissed: bool = True) -> Empty:
    """Takes an item out of the Human Inbox, or puts it back. This answers nothing and marks nothing as read."""
    is_waiting = any(action.id == item_id for action in waiting.actions())

    def dismiss(tx: Transaction) -> None:
        if not dismissed:
            tx.execute("DELETE FROM inbox_dismissals WHERE item_id = ?", (item_id,))
        elif is_waiting or news.is_item(tx, item_id):
            tx.execute("INSERT OR IGNORE INTO inbox_dismissals VALUES (?)", (item_id,))
        elif not tx.value("SELECT 1 FROM inbox_dismissals WHERE item_id = ?", (item_id,)):
            raise NotFound("That is not in the Human Inbox. It may have been settled meanwhile.")
        tx.emit(ActionsChanged())
        tx.emit(HumanInboxChanged())

    await db.write(dismiss)
    return Empty()


@method
def channel_mark_all_read(tx: Transaction, /) -> Empty:
    """Marks every DM and Group as read up to now. Actions go on waiting."""
    news.mark_all_read(tx)
    return Empty()
