"""Proves who someone is on a platform: they send the Bot, in private, a code that the Human was shown."""

import secrets
from datetime import timedelta
from typing import Literal

from botharness.core.clock import Timestamp, timestamp
from botharness.core.records import Record
from botharness.core.regex import lazy_regex
from botharness.core.transaction import Reader, Transaction
from botharness.im import grants
from botharness.im.events import Chat, Posted
from botharness.im.grants import ServiceGrant
from botharness.im.identities import ChatAppsChanged, Identity

PairAs = Literal["owner", "guests"]

_LIFE = timedelta(minutes=15)
#: Without the characters that are read as one another. Ten of them make 49 bits.
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE = lazy_regex(f"[{_ALPHABET}]{{5}}-?[{_ALPHABET}]{{5}}(?![A-Z0-9])")
_LONGEST_MESSAGE = 100


class PairingCode(Record, frozen=True):
    code: str
    access: PairAs
    expires_at: Timestamp


def issue(tx: Transaction, identity: Identity, access: PairAs) -> PairingCode:
    """Ends the identity's earlier code of the same kind."""
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(5)) for _ in range(2))
    issued = PairingCode(code, access, timestamp(tx.moment + _LIFE))
    tx.execute("DELETE FROM im_pairing_codes WHERE identity_id = ? AND access = ?", (identity.id, access))
    tx.execute("INSERT INTO im_pairing_codes VALUES (?, ?, ?, ?)", (code, identity.id, access, issued.expires_at))
    tx.emit(ChatAppsChanged(identity.slug))
    return issued


def open_codes(db: Reader, identity: Identity, now: Timestamp) -> list[PairingCode]:
    sql = "SELECT code, access, expires_at FROM im_pairing_codes WHERE identity_id = ? AND expires_at > ?"
    return [PairingCode(*row) for row in db.rows(sql, (identity.id, now))]


def withdraw(tx: Transaction, identity: Identity) -> None:
    tx.execute("DELETE FROM im_pairing_codes WHERE identity_id = ?", (identity.id,))


def redeem(tx: Transaction, identity: Identity, message: Posted) -> ServiceGrant | None:
    """A code works once, and only in a direct chat. One that was posted where others can read it is ended."""
    if len(message.text) > _LONGEST_MESSAGE or not (typed := _CODE.search(message.text.upper().replace("\\", ""))):
        return None
    access = tx.value(
        """DELETE FROM im_pairing_codes WHERE identity_id = ? AND replace(code, '-', '') = ? AND expires_at > ?
           RETURNING access""",
        (identity.id, typed[0].replace("-", ""), tx.now),
    )
    if not access:
        return None
    tx.emit(ChatAppsChanged(identity.slug))
    if message.chat.kind != "direct":
        return None
    earlier = grants.for_chat(tx, identity, message.chat.id)
    if earlier and (earlier.access == access or earlier.is_owners_own):  # The owner, trying out a guest's code.
        return earlier
    for replaced in (earlier, grants.owners_own(tx, identity) if access == "owner" else None):
        if replaced:
            grants.revoke(tx, replaced)
    chat = Chat(message.chat.id, "direct", message.sender.name or message.sender.id)
    return grants.create(tx, identity, chat, access, message.sender.id)
