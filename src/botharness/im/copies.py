"""A chat's messages in a Group. Each member hears them by its own Wake Policy, and gains no identity by it."""

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, admitting, channels, policies, sending, timeline
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.errors import NotFound
from botharness.core.ids import derived_id
from botharness.core.transaction import Reader, Transaction
from botharness.im import sources
from botharness.im.grants import ServiceGrant
from botharness.im.sources import Source


def place(
    tx: Transaction, grant: ServiceGrant, source: Source, group_id: ChannelId, *, but_for: Slug | None
) -> EventId:
    """Once for each message, however many of the Group's members are in that chat."""
    version = sources.FIRST if source.version == sources.CONTEXT else source.version
    event_id = EventId(derived_id(group_id, grant.identity.platform, grant.chat.id, source.message.message_id, version))
    if timeline.find(tx, group_id, event_id):
        return event_id
    if not source.channel_id:
        raise NotFound("That message was erased.")
    original = timeline.get(tx, source.channel_id, source.event_id)
    labels = {"chat": grant.title, "note": "What you send in this Group stays here. bridge_reply answers in that chat."}
    files = [each.file_id for each in original.attachments]
    sent = sending.send(
        tx, original.author, group_id, original.body, message_id=event_id, attachments=files, labels=labels, admit=False
    )
    tx.execute("INSERT INTO im_copies VALUES (?, ?, ?)", (sent.seq, source.seq, group_id))
    for slug in channels.active_members(tx, group_id):
        if slug != but_for and version != sources.RECALLED:
            wake = policies.effective(tx, slug, "group-ordinary", group_id)
            admitting.admit(tx, slug, sent.seq, "group-ordinary", group_id, wake)
    return event_id


def revise(tx: Transaction, grant: ServiceGrant, before: Source, after: Source) -> None:
    had_it = tx.value("SELECT 1 FROM admissions WHERE bot_slug = ? AND event_seq = ?", (grant.slug, before.event_seq))
    for event_seq, group_id in tx.rows("SELECT event_seq, group_id FROM im_copies WHERE source_seq = ?", (before.seq,)):
        for slug in channels.members(tx, group_id):
            admissions.revoke(tx, slug, event_seq)
        if channels.is_member(tx, group_id, grant.slug) and not channels.head(tx, group_id).disbanded:
            place(tx, grant, after, group_id, but_for=grant.slug if had_it else None)


def channel_of(db: Reader, event_id: str | None) -> ChannelId | None:
    sql = "SELECT channel_id FROM placements WHERE event_seq = (SELECT seq FROM source_events WHERE id = ?)"
    channel_id: ChannelId | None = db.value(sql, (event_id,))
    return channel_id
