"""Service Grants: the Human's permission for one identity to listen and to speak in one chat."""

from typing import Any, Literal, NamedTuple, NewType

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Timestamp
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.events import Event
from botharness.core.ids import new_id
from botharness.core.records import to_json
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.im import identities, policy
from botharness.im.events import Chat
from botharness.im.identities import ChatAppsChanged, Identity, IdentityId
from botharness.im.policy import ChatPolicy, PolicyChoices

ServiceGrantId = NewType("ServiceGrantId", str)
#: Ends the name of the side room in which no guest writes.
OWNERS_ROOM = " owner"
#: Who is heard in a group chat: only the owner, everyone as a guest, or everyone with the use of the Bot's tools.
#: In a direct chat, which of those the paired person is.
Access = Literal["owner", "guests", "trusted"]
Editor = Literal["human", "bot"]

_SELECT = "SELECT id, identity_id, chat_id, name, person_id, access, policy, group_id, since, revoked FROM im_grants"
_decode_choices = msgspec.json.Decoder(PolicyChoices).decode


class Rooms(NamedTuple):
    owner: str
    guests: str


class ServiceGrant(msgspec.Struct, frozen=True):
    id: ServiceGrantId
    identity: Identity
    chat: Chat
    #: The paired person, in a direct chat.
    person_id: str | None
    access: Access
    choices: PolicyChoices
    #: The Group that what is collected is also placed in.
    group_id: ChannelId | None
    since: Timestamp
    revoked: bool

    @property
    def slug(self) -> Slug:
        return self.identity.slug

    @property
    def is_owners_own(self) -> bool:
        """Nobody but the owner reads what is sent here."""
        return self.person_id is not None and self.access == "owner"

    @property
    def side_rooms(self) -> Rooms | None:
        """Those of a chat with guests. The Session log stores these names."""
        return Rooms(owner=self.id + OWNERS_ROOM, guests=self.id) if self.access == "guests" else None

    @property
    def title(self) -> str:
        return f"{self.chat.name} ({self.identity.platform.title()})"


class GrantRevoked(Event, frozen=True):
    grant: ServiceGrant


def create(
    tx: Transaction, identity: Identity, chat: Chat, access: Access, person_id: str | None = None
) -> ServiceGrant:
    grant_id = ServiceGrantId(new_id())
    sql = (
        "INSERT INTO im_grants (id, identity_id, chat_id, name, person_id, access, since) VALUES (?, ?, ?, ?, ?, ?, ?)"
    )
    tx.execute(sql, (grant_id, identity.id, chat.id, tidy(chat.name) or chat.id, person_id, access, tx.now))
    _keep_edit(tx, grant_id, "human")
    tx.emit(ChatAppsChanged(identity.slug))
    return get(tx, grant_id)


def rename(tx: Transaction, grant: ServiceGrant, name: str) -> ServiceGrant:
    if tidy(name) in ("", grant.chat.name):
        return grant
    tx.execute("UPDATE im_grants SET name = ? WHERE id = ?", (tidy(name), grant.id))
    tx.emit(ChatAppsChanged(grant.slug))
    return get(tx, grant.id)


def move(tx: Transaction, grant: ServiceGrant, chat_id: str) -> None:
    tx.execute("UPDATE im_grants SET chat_id = ? WHERE id = ?", (chat_id, grant.id))
    tx.emit(ChatAppsChanged(grant.slug))


def configure(
    tx: Transaction, grant: ServiceGrant, access: Access, choices: PolicyChoices, group_id: ChannelId | None, by: Editor
) -> None:
    if grant.person_id and (group_id or choices.given()):
        raise InvalidInput("A direct chat has no policy and no Group: each message in it goes to its Bot.")
    if grant.person_id and access != grant.access and "owner" in (access, grant.access):
        raise InvalidInput("Only a pairing code makes someone the owner. Unpair this person, and pair them again.")
    if group_id and group_id != grant.group_id and not is_in_group(tx, grant.slug, group_id):
        raise InvalidInput("Choose a Group that this Bot is a member of.")
    if (access, choices, group_id) == (grant.access, grant.choices, grant.group_id):
        return
    sql = "UPDATE im_grants SET access = ?, policy = ?, group_id = ? WHERE id = ?"
    tx.execute(sql, (access, to_json(choices), group_id, grant.id))
    _keep_edit(tx, grant.id, by)
    if (policy_of(tx, grant).collect, grant.access) != (policy_of(tx, get(tx, grant.id)).collect, access):
        start_afresh(tx, grant)
    tx.emit(ChatAppsChanged(grant.slug))


def start_afresh(tx: Transaction, grant: ServiceGrant) -> None:
    """What was passed over under the old settings is not taken in when a connection catches up."""
    tx.execute("UPDATE im_grants SET since = ? WHERE id = ?", (tx.now, grant.id))


def revoke(tx: Transaction, grant: ServiceGrant) -> None:
    if tx.execute("UPDATE im_grants SET revoked = 1 WHERE id = ? AND NOT revoked", (grant.id,)):
        tx.emit(GrantRevoked(grant))
        tx.emit(ChatAppsChanged(grant.slug))


def obstacle(db: Reader, grant: ServiceGrant) -> str | None:
    """Why nothing may be done in this chat now. It is asked when an intent is accepted, and again before it is sent."""
    if grant.revoked:
        return Sentence("The Human ended the authorisation for {title}.", title=grant.title)
    if bots.get(db, grant.slug).closed:
        return Sentence("The Bot was archived.")
    if grant.identity.state != "active":
        return f"The Human paused the identity {grant.identity.account.name}."
    return None


def require_in_force(db: Reader, grant: ServiceGrant) -> ServiceGrant:
    if why := obstacle(db, grant):
        advice = f"If it matters, tell the Human in {channels.dm_id(grant.slug)}."
        raise Refusal("chat-not-authorised", "{why} {advice}", why=why, advice=advice)
    return grant


def policy_of(db: Reader, grant: ServiceGrant) -> ChatPolicy:
    return policy.effective(db, grant.identity.platform, grant.choices)


def revision(db: Reader, grant_id: ServiceGrantId) -> int:
    """Grows with each change to the chat's own settings."""
    return int(db.value("SELECT coalesce(max(revision), 0) FROM im_grant_edits WHERE grant_id = ?", (grant_id,)))


def is_in_group(db: Reader, slug: Slug, channel_id: ChannelId) -> bool:
    return slug in channels.members(db, channel_id) and channels.get(db, channel_id).type == "group"


def is_owner(db: Reader, identity: Identity, person_id: str) -> bool:
    sql = "SELECT 1 FROM im_grants WHERE identity_id = ? AND NOT revoked AND person_id = ? AND access = 'owner'"
    return bool(db.value(sql, (identity.id, person_id)))


def owners_own(db: Reader, identity: Identity) -> ServiceGrant | None:
    return next((grant for grant in of(db, identity) if grant.is_owners_own), None)


def get(db: Reader, grant_id: ServiceGrantId) -> ServiceGrant:
    if row := db.row(f"{_SELECT} WHERE id = ?", (grant_id,)):
        return _from_row(row, identities.get(db, IdentityId(row[1])))
    raise NotFound("There is no authorised chat {grant_id!r}.", grant_id=grant_id)


def for_chat(db: Reader, identity: Identity, chat_id: str) -> ServiceGrant | None:
    row = db.row(f"{_SELECT} WHERE identity_id = ? AND chat_id = ? AND NOT revoked", (identity.id, chat_id))
    return _from_row(row, identity) if row else None


def of(db: Reader, identity: Identity) -> list[ServiceGrant]:
    rows = db.rows(f"{_SELECT} WHERE identity_id = ? AND NOT revoked ORDER BY rowid", (identity.id,))
    return [_from_row(row, identity) for row in rows]


def of_bot(db: Reader, slug: Slug) -> list[ServiceGrant]:
    return [grant for identity in identities.bound(db, slug) for grant in of(db, identity)]


def tidy(name: str) -> str:
    """People choose their own names, and those of their chats."""
    return shorten(one_line(name), 80)


def _keep_edit(tx: Transaction, grant_id: ServiceGrantId, by: Editor) -> None:
    sql = "INSERT INTO im_grant_edits SELECT id, ?, ?, ?, access, policy, group_id FROM im_grants WHERE id = ?"
    tx.execute(sql, (revision(tx, grant_id) + 1, tx.now, by, grant_id))


def _from_row(row: Any, identity: Identity) -> ServiceGrant:
    grant_id, _, chat_id, name, person_id, access, choices, group_id, since, revoked = row
    chat = Chat(chat_id, "direct" if person_id else "group", name)
    own = _decode_choices(choices)
    return ServiceGrant(grant_id, identity, chat, person_id, access, own, group_id, since, bool(revoked))
