"""The group chats from which the Human can choose. Seeing one grants nothing."""

from botharness.core.clock import Timestamp
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction
from botharness.im import grants
from botharness.im.events import Chat
from botharness.im.identities import ChatAppsChanged, Identity

#: Anyone can add a public bot to any number of chats.
_MOST = 500


class SeenChat(Record, frozen=True):
    chat_id: str
    name: str
    #: When someone last mentioned the Bot there, unheard.
    mentioned_at: Timestamp | None = None


def note(tx: Transaction, identity: Identity, chat: Chat, mention_id: str | None = None) -> None:
    sql = """
        INSERT INTO im_seen_chats VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE
        SET name = iif(?3 = '', name, ?3), mentioned_at = coalesce(?4, mentioned_at),
            mention_id = coalesce(?5, mention_id)
        WHERE ?4 IS NOT NULL OR ?3 NOT IN ('', name)"""
    if tx.execute(sql, (identity.id, chat.id, grants.tidy(chat.name), tx.now if mention_id else None, mention_id)):
        rest = "SELECT chat_id FROM im_seen_chats WHERE identity_id = ?1 ORDER BY mentioned_at DESC LIMIT -1 OFFSET ?2"
        tx.execute(f"DELETE FROM im_seen_chats WHERE identity_id = ?1 AND chat_id IN ({rest})", (identity.id, _MOST))
        tx.emit(ChatAppsChanged(identity.slug))


def forget(tx: Transaction, identity: Identity, chat_id: str) -> None:
    tx.execute("DELETE FROM im_seen_chats WHERE identity_id = ? AND chat_id = ?", (identity.id, chat_id))


def last_unheard(db: Reader, identity: Identity, chat_id: str) -> str:
    """The mention by which a chat was found. Catching up starts after it, or it would be answered hours late."""
    sql = "SELECT mention_id FROM im_seen_chats WHERE identity_id = ? AND chat_id = ?"
    return db.value(sql, (identity.id, chat_id)) or ""


def unauthorised(db: Reader, identity: Identity) -> list[SeenChat]:
    sql = """
        SELECT chat_id, iif(name = '', chat_id, name), mentioned_at FROM im_seen_chats WHERE identity_id = ?1
        AND chat_id NOT IN (SELECT chat_id FROM im_grants WHERE identity_id = ?1 AND NOT revoked)
        ORDER BY mentioned_at DESC, name"""
    return [SeenChat(*row) for row in db.rows(sql, (identity.id,))]
