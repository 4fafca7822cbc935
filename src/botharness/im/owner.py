"""What chat apps add to a restore, and to erasing a message: its other copies here, and its unsent parts."""

from datetime import datetime

from botharness.bots.identity import store as bots
from botharness.core.owner import Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader, Transaction
from botharness.im import closing, identities, outbox

_SOURCES = f"""
    SELECT * FROM im_sources
    WHERE event_seq {AMONG} OR seq IN (SELECT source_seq FROM im_copies WHERE event_seq {AMONG})"""
_SENDS = f"SELECT * FROM im_intents WHERE event_id IN (SELECT id FROM source_events WHERE seq {AMONG})"


def with_twins(db: Reader, seqs: list[int]) -> list[int]:
    """One message in a chat is a Source Event for each edit, each Bot that heard it, and each Group that shows it."""
    sql = f"""
        WITH twins AS (
            SELECT seq, event_seq FROM im_sources
            WHERE (chat_id, message_id) IN (SELECT chat_id, message_id FROM ({_SOURCES})))
        SELECT event_seq FROM twins WHERE event_seq IS NOT NULL
        UNION SELECT event_seq FROM im_copies WHERE source_seq IN (SELECT seq FROM twins)"""
    return sorted({*seqs, *db.column(sql, (to_json(seqs),))})


def chats_holding(db: Reader, seqs: list[int]) -> list[str]:
    sql = f"""
        SELECT DISTINCT platform, name FROM im_grants g JOIN im_identities i ON i.id = identity_id
        WHERE g.id IN (SELECT grant_id FROM ({_SOURCES}) UNION SELECT grant_id FROM ({_SENDS})) ORDER BY 1, 2"""
    return [f"{name} ({platform.title()})" for platform, name in db.rows(sql, (to_json(seqs),))]


def _let_go(tx: Transaction, seqs: list[int]) -> None:
    for intent_id in tx.column(f"SELECT id FROM ({_SENDS}) WHERE state = 'pending'", (to_json(seqs),)):
        outbox.withdraw(tx, outbox.get(tx, intent_id), "The Human erased the message.")
    tx.execute(
        f"UPDATE im_sources SET envelope = json_remove(envelope, '$.files') WHERE event_seq {AMONG}", (to_json(seqs),)
    )


class ChatApps(Permission):
    kind = "chat-app"

    def suspend(self, tx: Transaction) -> list[Held]:
        """Closing their Bot pauses them."""
        bound = (identity for bot in bots.every(tx) for identity in identities.bound(tx, bot.slug))
        return [Held(each.slug, f"{each.platform.title()} ({each.account.name})") for each in bound]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "missing"


OWNER = Owner(
    permissions=[ChatApps()],
    export=lambda tx: tx.execute("DELETE FROM im_pairing_codes"),
    large_tables={"im_sources": "identity_id IN (SELECT id FROM im_identities WHERE bot_slug = ?1)"},
    delete_bot=lambda tx, _, slug: closing.orphan_credentials(tx, slug),
    erase_messages=_let_go,
)
